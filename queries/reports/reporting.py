"""Makes the report that was asked for: of one subject, or a ranking of all."""

from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.reports.figures import Ranking, Report
from relgraph.queries.reports.impact import impact_report
from relgraph.queries.reports.periods import find_period
from relgraph.queries.reports.ranking import rank_all
from relgraph.queries.store.labels import KINDS
from relgraph.queries.store.names import find
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import find_project


def make_report(
    session: Session,
    kind: str,
    name: str | None,
    since: str | None,
    until: str | None,
    year: int | None,
    project: str | None,
) -> Report | Ranking:
    if kind not in KINDS:
        raise RelgraphError(f"A report is of one of: {', '.join(KINDS)}.")
    subject = find(session, name, [KINDS[kind]], project) if name else None
    project = (subject and subject.project) or find_project(session, project)
    period = find_period(session, since, until, year, project)
    if subject:
        return impact_report(session, kind, subject, period, project)
    return rank_all(session, kind, period, project)
