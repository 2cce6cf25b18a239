"""What a user's own query may cost, and what comes of it."""

import io
import weakref
from collections.abc import Iterable
from typing import IO, NamedTuple

import pyoxigraph

from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.store.backends.rows import Row, json_table, row_of, triple_rows
from relgraph.queries.store.limits import DEFAULT_MB, DEFAULT_SECONDS


class QueryError(RelgraphError):
    """A query that cannot run. `line` and `column` are in the user's own text, where known."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line, self.column = line, column


class Limits(NamedTuple):
    seconds: float = DEFAULT_SECONDS
    memory_mb: int = 2048
    result_mb: int = DEFAULT_MB
    allow_service: bool = False
    # Whether its process may stay for the next query, as it should in a server.
    keeps_worker: bool = False


class Result:
    """`form` is "select", "ask" or "graph". The file has W3C JSON, or N-Triples for a graph."""

    def __init__(self, form: str, content: bytes | IO[bytes]) -> None:
        self.form = form
        self._file = io.BytesIO(content) if isinstance(content, bytes) else content
        weakref.finalize(self, self._file.close)

    def rewound(self) -> IO[bytes]:
        self._file.seek(0)
        return self._file

    @property
    def data(self) -> bytes:
        return self.rewound().read()

    def solutions(self) -> pyoxigraph.QuerySolutions | pyoxigraph.QueryBoolean:
        return pyoxigraph.parse_query_results(self.rewound(), pyoxigraph.QueryResultsFormat.JSON)

    def triples(self) -> list[pyoxigraph.Triple]:
        quads = pyoxigraph.parse(self.rewound(), pyoxigraph.RdfFormat.N_TRIPLES)
        return sorted({quad.triple for quad in quads}, key=str)

    def table(self) -> tuple[list[str], list[Row]]:
        """Column names and rows of Python values, whatever the form."""
        if self.form == "graph":
            return ["subject", "predicate", "object"], triple_rows(self.triples())
        return json_table(self.data)

    def stream(self) -> tuple[list[str], Iterable[Row]]:
        """Like `table`, but the rows of a SELECT are read one at a time."""
        solutions = self.solutions() if self.form == "select" else None
        if not isinstance(solutions, pyoxigraph.QuerySolutions):
            return self.table()
        return [name.value for name in solutions.variables], map(row_of, solutions)
