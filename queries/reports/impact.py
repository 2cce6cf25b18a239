"""Puts together an author's, SIG's or component's report."""

from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.reports.figures import NOTHING, Report, counting_rules
from relgraph.queries.reports.keps import kep_steps
from relgraph.queries.reports.periods import Period
from relgraph.queries.reports.sections import sections_for
from relgraph.queries.reports.subject import Subject
from relgraph.queries.store.changes import load_changes
from relgraph.queries.store.names import Entity
from relgraph.queries.store.session import Session


def impact_report(
    session: Session, kind: str, entity: Entity, period: Period, project: str | None
) -> Report:
    subject = Subject(session, kind, entity, project)
    if subject.changes and all(change.project in period.undated for change in subject.changes):
        raise RelgraphError(
            f"A year needs release dates, and the releases of {entity.label} have none. "
            "Build the graph with release-dates.json."
        )
    sections = [
        section for make in sections_for(subject) if (section := make(subject, period)).figures
    ]
    counted = {
        node
        for section in sections
        for figure in section.figures
        for node in (*figure.now.changes, *(figure.previous or NOTHING).changes)
    }
    changes = [
        c for c in reversed([*subject.picked_for_others, *subject.changes]) if c.iri in counted
    ]
    changes.sort(key=lambda change: not period.has(change.iri))
    rules = counting_rules(period, kind)
    others = load_changes(session, counted - {change.iri for change in changes})[::-1]
    changes += [change for change in others if not change.unlisted]
    return Report(
        kind,
        entity.label,
        period,
        sections,
        changes,
        rules,
        session.notes,
        session.is_sample,
        [change for change in others if change.unlisted],
        kep_steps(subject, period),
    )
