"""Release notes as a knowledge graph.

>>> for row in relgraph.open(folder).backports(126044)[-1:]:
...     print(row.release, row.pr, row.evidence)
v1.30.3 126043 same text as #125767 (same author)
"""

from relgraph.api.building import build
from relgraph.api.graph import Graph, open
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.answers.answer import Answer

__all__ = ["Answer", "Graph", "RelgraphError", "build", "open"]
