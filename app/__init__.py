"""Release notes as a knowledge graph.

graph = relgraph.open("graph")
for row in graph.backports(126044):
    print(row.release, row.pr, row.evidence)
"""

from relgraph.api import Graph, build, open
from relgraph.graph.errors import RelgraphError
from relgraph.queries.question import Answer

__all__ = ["Answer", "Graph", "RelgraphError", "build", "open"]
