"""Runs queries on the index of a stored graph."""

from pathlib import Path

from pyoxigraph import QueryResultsFormat, QuerySolutions

from relgraph.graph.rdf.vocabulary import GRAPH, PREFIXES
from relgraph.graph.storage.database import Database
from relgraph.graph.storage.index import Index
from relgraph.graph.storage.store import open_stored
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.store.backends.rows import Row, json_table


class LocalBackend:
    batch_size = 1_000_000
    named_graph = GRAPH

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index = Index(folder)
        self._caches: dict[str, dict[object, object]] = {}

    @property
    def database(self) -> Database:
        return self.index.database

    def cache(self) -> dict[object, object]:
        return self._caches.setdefault(self.index.stored.sha256, {})

    def is_current(self) -> bool:
        return open_stored(self.folder) == self.index.stored and self.index.is_untouched()

    def repair(self) -> None:
        self.index = Index(self.folder, damaged=self.is_current())

    def select(self, query: str) -> list[Row]:
        try:
            return self._select(query)
        except (OSError, RuntimeError):
            self.repair()
        try:
            return self._select(query)
        except (OSError, RuntimeError) as error:
            raise RelgraphError(f"The index in {self.folder} cannot be read: {error}") from error

    def _select(self, query: str) -> list[Row]:
        solutions = self.index.store.query(query, prefixes=PREFIXES)
        assert isinstance(solutions, QuerySolutions)
        # Row by row, pyoxigraph gives up the interpreter's lock each time, and in a busy server
        # waits milliseconds to get it back.
        return json_table(solutions.serialize(format=QueryResultsFormat.JSON) or b"")[1]
