"""The side table of what stops working, by name. `audit` looks for the same in a cluster."""

from collections.abc import Sequence
from dataclasses import dataclass

from relgraph.graph.model.lifecycles import ABSENT, API, FIELD, HIDDEN, STOPPING
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Version, line_name, parse_line
from relgraph.queries.answers.answer import Table
from relgraph.queries.evidence.lifecycles.judge import Judge
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS
from relgraph.queries.questions.upgrade.rows import UpgradeRow
from relgraph.queries.store.filters import Filters, alternatives_in, by_label
from relgraph.queries.store.lifecycles import FIRST_FORMAT_WITH_PHASES, things_entering
from relgraph.queries.store.session import Session

_SHOWN = ("since", "verdict", "kind", "component", "name", "event", "replacement", "prs")


@dataclass(frozen=True, kw_only=True)
class BreakRow:
    since: str
    # breaks or review, as in an audit.
    verdict: str
    kind: str
    component: str | None
    # A gate that is locked has the setting that is refused, as in `Name=false`.
    name: str
    event: str
    replacement: str | None
    prs: list[int]
    evidence: str
    project: str


def breaks_between(session: Session, project: str, start: Version, end: Version) -> list[BreakRow]:
    if project != KUBERNETES or start.line >= end.line:
        return []
    return _rows(Judge(UpgradeContext(session, start, end)))


def breaks_table(session: Session, rows: list[BreakRow], is_looked_for: bool) -> Table:
    unknown = (
        session.lacks(FIRST_FORMAT_WITH_PHASES, "what stops working, by name")
        if is_looked_for
        else None
    )
    if unknown:
        session.note(unknown)
    return Table(BreakRow, rows, "What stops working", _SHOWN, urgent=True, unknown=unknown)


def that_fit(breaks: list[BreakRow], filters: Filters, rows: list[UpgradeRow]) -> list[BreakRow]:
    """With a filter on labels, those of the changes or the component that are shown."""
    if not by_label(filters):
        return breaks
    prs = {pr for row in rows for pr in row.prs}
    components = {one for own in alternatives_in(filters.get("component")) for one in own}
    return [one for one in breaks if prs & {*one.prs} or one.component in components]


def _rows(judge: Judge) -> list[BreakRow]:
    context = judge.context
    entering = things_entering(context.session, sorted(set(STOPPING) - {ABSENT}), context.hops)
    rows = [
        BreakRow(
            since=line_name(ruling.since or context.end.line),
            verdict=ruling.verdict,
            kind=thing.kind,
            component=thing.component,
            name=f"{thing.name}={setting}" if setting else thing.name,
            event=ruling.state,
            replacement=ruling.replacement,
            prs=list(ruling.prs),
            evidence=ruling.evidence,
            project=KUBERNETES,
        )
        for thing, setting, ruling in judge.stopped_by_upgrade(entering)
        # A reference that only stops listing something is worth a look only to those who use it.
        if ruling.verdict == BREAKS or ruling.prs or ruling.state == HIDDEN
    ]
    # A field of a Pod is also in every template of one.
    paths = {row.name.rpartition(" ")[2] for row in rows if row.kind == FIELD}
    rows = [
        row
        for row in rows
        if not row.name.endswith(tuple(f".{path}" for path in paths if "." in path))
    ]
    return sorted(
        rows, key=lambda r: (r.verdict, parse_line(r.since), r.kind, r.name, r.component or "")
    )


def no_longer_served(rows: Sequence[BreakRow]) -> str:
    versions = {row.name.split()[0] for row in rows if row.kind == API and row.verdict == BREAKS}
    return (
        f"API versions that are removed, or lose a kind: {', '.join(sorted(versions))}."
        if versions
        else ""
    )
