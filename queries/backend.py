"""Where queries run: on the local index, or (in endpoint.py) on a triple store."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

from pyoxigraph import Literal, NamedNode, QuerySolutions

from relgraph.graph.errors import RelgraphError
from relgraph.graph.index import Index
from relgraph.graph.store import open_stored
from relgraph.graph.vocabulary import PREFIXES, XSD, Iri

Row = tuple[Any, ...]

_NUMBERS = {XSD + "integer": int, XSD + "int": int, XSD + "decimal": float, XSD + "double": float}


class Backend(Protocol):
    # The most values that one VALUES block may hold.
    batch_size: int

    def select(self, query: str) -> list[Row]:
        """Run one of relgraph's own queries. Each row has the SELECT's columns, in order."""


def python_value(term: object) -> Any:
    if type(term) is NamedNode:
        return Iri(term.value)
    if type(term) is not Literal:
        return term and str(term)
    datatype = term.datatype.value
    if datatype == XSD + "boolean":
        return term.value in ("true", "1")
    try:
        return _NUMBERS[datatype](term.value) if datatype in _NUMBERS else term.value
    except ValueError:
        return term.value


def python_rows(solutions: Iterable[Iterable[object]]) -> list[Row]:
    return [tuple(map(python_value, solution)) for solution in solutions]


class LocalBackend:
    batch_size = 1_000_000

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index = Index(folder)

    def is_current(self) -> bool:
        return open_stored(self.folder) == self.index.stored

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
        return python_rows(solutions)
