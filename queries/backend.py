"""Where queries run: on the local index, or (in endpoint.py) on a triple store."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

from pyoxigraph import Literal, NamedNode, QueryResultsFormat, QuerySolutions, Triple

from relgraph.graph.errors import RelgraphError
from relgraph.graph.index import Index
from relgraph.graph.store import open_stored
from relgraph.graph.vocabulary import PREFIXES, XSD, Iri

Row = tuple[Any, ...]

_NUMBERS = {XSD + "integer": int, XSD + "int": int, XSD + "decimal": float, XSD + "double": float}


class Backend(Protocol):
    # The most values that one VALUES block may hold.
    batch_size: int

    def memory(self) -> dict[object, Any]:
        """Where to keep what has been worked out from this graph, for as long as it holds."""

    def select(self, query: str) -> list[Row]:
        """Run one of relgraph's own queries. Each row has the SELECT's columns, in order."""


def _python_value(text: str, datatype: str | None) -> Any:
    if datatype == XSD + "boolean":
        return text in ("true", "1")
    try:
        return _NUMBERS[datatype](text) if datatype in _NUMBERS else text
    except ValueError:
        return text


def _json_value(term: dict[str, Any] | None) -> Any:
    if term is None:
        return None
    if term["type"] == "uri":
        return Iri(term["value"])
    return _python_value(str(term["value"]), term.get("datatype"))


def json_table(data: bytes) -> tuple[list[str], list[Row]]:
    """The column names and rows of W3C JSON results."""
    reply = json.loads(data)
    if "boolean" in reply:
        return ["answer"], [(reply["boolean"],)]
    names = reply["head"]["vars"]
    return names, [
        tuple(map(_json_value, map(row.get, names))) for row in reply["results"]["bindings"]
    ]


def _term_value(term: object) -> Any:
    if isinstance(term, Literal):
        return _python_value(term.value, term.datatype.value)
    return Iri(term.value) if isinstance(term, NamedNode) else str(term)


def triple_rows(triples: Iterable[Triple]) -> list[Row]:
    return [tuple(map(_term_value, triple)) for triple in triples]


class LocalBackend:
    batch_size = 1_000_000

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index = Index(folder)
        self._memories: dict[str, dict[object, Any]] = {}

    def memory(self) -> dict[object, Any]:
        return self._memories.setdefault(self.index.stored.sha256, {})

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
        # Row by row, pyoxigraph gives up the interpreter's lock each time, and in a busy server
        # waits milliseconds to get it back.
        return json_table(solutions.serialize(format=QueryResultsFormat.JSON) or b"")[1]
