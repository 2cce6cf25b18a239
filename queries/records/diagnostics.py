"""What was odd in the input of a stored graph."""

from relgraph.graph.model import Diagnostic
from relgraph.queries.engine.session import Query, Session

_DIAGNOSTICS = Query[tuple[str, int, str, str]](__file__, "diagnostics")


def load_diagnostics(session: Session) -> set[Diagnostic]:
    return {Diagnostic(*row) for row in session.run(_DIAGNOSTICS)}
