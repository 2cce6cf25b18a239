"""What was odd in the input of a stored graph."""

from relgraph.graph.model.records import Diagnostic
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session

_DIAGNOSTICS = Query[tuple[str, int, str, str]]("diagnostics")


def load_diagnostics(session: Session) -> set[Diagnostic]:
    return {Diagnostic(*row) for row in session.run(_DIAGNOSTICS)}
