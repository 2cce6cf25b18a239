"""What the local index and a triple store have in common."""

from typing import Protocol

from relgraph.graph.storage.database import Database
from relgraph.queries.engine.dataset import AS_WRITTEN, Dataset
from relgraph.queries.engine.results import Limits, Result
from relgraph.queries.engine.rows import Row


class Backend(Protocol):
    # The most values that one VALUES block may hold.
    batch_size: int
    named_graph: str

    @property
    def database(self) -> Database | None:
        """The lookup tables and the word index, which only a stored graph has."""

    def memory(self) -> dict[object, object]:
        """Where to keep what has been worked out from this graph, for as long as it holds."""

    def select(self, query: str) -> list[Row]:
        """Run one of relgraph's own queries. Each row has the SELECT's columns, in order."""

    def run(self, query: str, limits: Limits, dataset: Dataset = AS_WRITTEN) -> Result:
        """Run a user's query, which may be anything."""
