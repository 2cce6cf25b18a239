"""What stops work on the graph: a limit, or a client that has left."""

from collections.abc import Callable
from contextvars import ContextVar

from relgraph.graph.support.errors import RelgraphError

# For one query, unless the user sets another.
DEFAULT_SECONDS, DEFAULT_MB = 120, 256


class LimitError(RelgraphError):
    """A query that was stopped for taking too much time or memory, or giving too much."""


# Tells whether the one who asked has gone. A server sets it for each request.
has_left: ContextVar[Callable[[], bool]] = ContextVar("has_left", default=bool)


def stop_if_abandoned() -> None:
    if has_left.get()():
        raise LimitError("The work was stopped, as its client has left.")
