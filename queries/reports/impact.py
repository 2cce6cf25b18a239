"""Puts together an author's, team's, SIG's or component's report."""

from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.reports.figures import NOTHING, Report, counting_rules
from relgraph.queries.reports.periods import Period
from relgraph.queries.reports.sections import sections_for
from relgraph.queries.reports.story import with_story
from relgraph.queries.reports.subject import Subject
from relgraph.queries.store.changes import load_changes


def impact_report(subject: Subject, period: Period, is_whole: bool) -> Report:
    session, kind = subject.session, subject.kind
    if subject.changes and all(change.project in period.undated for change in subject.changes):
        raise RelgraphError(
            f"A year needs release dates, and the releases of {subject.label} have none. "
            "Build the graph with release-dates.json."
        )
    sections = [
        section
        for make in sections_for(subject, is_whole)
        if (section := make(subject, period)).figures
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
    report = Report(
        kind,
        subject.label,
        period,
        sections,
        changes,
        rules,
        session.notes,
        session.is_sample,
        [change for change in others if change.unlisted],
    )
    return with_story(report, subject)
