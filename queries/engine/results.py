"""What a user's own query may cost, and what comes of it."""

from typing import NamedTuple

import pyoxigraph

from relgraph.graph.errors import RelgraphError
from relgraph.queries.engine.rows import Row, json_table, triple_rows


class QueryError(RelgraphError):
    """A query that cannot run. `line` and `column` are in the user's own text, where known."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line, self.column = line, column


class LimitError(QueryError):
    """A query that was stopped for taking too much time, memory or room."""


class Limits(NamedTuple):
    seconds: float = 120
    memory_mb: int = 2048
    result_mb: int = 256
    allow_service: bool = False


class Result(NamedTuple):
    """`form` is "select", "ask" or "graph". `data` is W3C JSON, or N-Triples for a graph."""

    form: str
    data: bytes

    def solutions(self) -> pyoxigraph.QuerySolutions | pyoxigraph.QueryBoolean:
        return pyoxigraph.parse_query_results(self.data, pyoxigraph.QueryResultsFormat.JSON)

    def triples(self) -> list[pyoxigraph.Triple]:
        quads = pyoxigraph.parse(self.data, pyoxigraph.RdfFormat.N_TRIPLES)
        return sorted({quad.triple for quad in quads}, key=str)

    def table(self) -> tuple[list[str], list[Row]]:
        """Column names and rows of Python values, whatever the form."""
        if self.form == "graph":
            return ["subject", "predicate", "object"], triple_rows(self.triples())
        return json_table(self.data)
