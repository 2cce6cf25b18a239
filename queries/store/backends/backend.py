"""What the local index and a triple store have in common."""

import re
from typing import Protocol

from relgraph.graph.rdf.vocabulary import PREFIXES
from relgraph.graph.storage.database import Database
from relgraph.queries.store.backends.rows import Row


class Backend(Protocol):
    # The most values that one VALUES block may hold.
    batch_size: int
    named_graph: str

    @property
    def database(self) -> Database | None:
        """The lookup tables and the word index, which only a stored graph has."""

    def cache(self) -> dict[object, object]:
        """Where to keep what has been worked out from this graph, for as long as it holds."""

    def select(self, query: str) -> list[Row]:
        """Run one of relgraph's own queries. Each row has the SELECT's columns, in order."""


def with_prefixes(query: str) -> str:
    """The query with the predeclared prefixes written out, for a store that lacks them."""
    missing = [name for name in PREFIXES if not re.search(rf"(?i:PREFIX)\s*{name}:", query)]
    used = [name for name in missing if f"{name}:" in query]
    return "".join(f"PREFIX {name}: <{PREFIXES[name]}>\n" for name in used) + query
