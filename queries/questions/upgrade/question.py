"""The question itself: the decision on top, then the rows and side tables behind it."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Unpack

from relgraph.graph.lexicon.kinds import DEFAULT_CHANGE, REMOVAL
from relgraph.graph.model.versions import Version
from relgraph.graph.support.text import counted
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, Answer, Table
from relgraph.queries.answers.declaration import question
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.claim import AFFECTED, FIXED, UNKNOWN
from relgraph.queries.evidence.target import Targets
from relgraph.queries.questions.upgrade.advice import advice, target_of
from relgraph.queries.questions.upgrade.breaks import breaks_table, no_longer_served
from relgraph.queries.questions.upgrade.rows import (
    DEFAULTS,
    REMOVALS,
    UNCONFIRMED,
    Comparison,
    UpgradeRow,
)
from relgraph.queries.questions.upgrade.tables import (
    CveChangeRow,
    cves_that_fit,
    mark_unfiltered,
    side_tables,
)
from relgraph.queries.store.end_of_life import note_support
from relgraph.queries.store.filters import Filters, Unlisted, by_label, note_unlisted, select
from relgraph.queries.store.matching import LISTED
from relgraph.queries.store.regressions import load_regressions
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline
from relgraph.queries.store.typed_versions import one_version, require_version, timeline_for

_MOST_QUOTED = 5


@question(
    UpgradeRow,
    "prs release back_in affects text",
    group_by="group",
    tables=("hops", "breaks", "cves", "dependencies", "known-issues", "regressions"),
    explain=(LISTED,),
)
def upgrade(
    session: Session,
    from_version: Annotated[str, "The version that runs now."],
    to_version: Annotated[str, "The version to move to."],
    *,
    unlisted: Unlisted = False,
    **filters: Unpack[Filters],
) -> Answer[UpgradeRow]:
    """Show what an upgrade breaks, what to do, which patch to go to, and all it gains and loses.

    Exits with 2, after what it does know, if the graph lacks notes that the answer needs.

    >>> rows = graph.upgrade("v1.28.15", "v1.29.7", sig="network")
    >>> [(row.prs[0], row.back_in) for row in rows if row.certain]
    [(127417, 'v1.29.10')]
    """
    return compare(session, (from_version, to_version), filters, unlisted)


def compare(
    session: Session,
    versions: Sequence[str],
    filters: Filters,
    unlisted: bool = False,
    has_table: bool = True,
) -> Answer[UpgradeRow]:
    typed = list(map(require_version, versions))
    timeline = timeline_for(session, typed, filters.get("project"))
    start, end = (one_version(session, version, timeline) for version in typed)
    selection = select(session, filters, timeline.project)
    evidence = Evidence(session, timeline.project)
    targets = Targets(evidence)
    rows = Comparison(evidence, start, end).rows(selection, targets.known.cves)
    if not unlisted:
        note_unlisted(session, sum(row.unlisted for row in rows))
        rows = [row for row in rows if not row.unlisted]
    untagged = [version for version in (start, end) if version not in timeline.tags]
    if timeline.tags and untagged:
        session.note(f"This rests on the notes alone: git has no tag for {untagged[0]}.")
    # With no notes at all, the merged PRs are the whole of what can be asked for.
    is_git_alone = unlisted and not (timeline.releases or untagged or timeline.tags.is_shallow)
    complete = is_git_alone or _note_limits(session, timeline, start, end)
    own = [cve for cve in targets.known.cves if not cve.is_only_of_a_dependency]
    cves = cves_that_fit(session, own, filters, timeline.project)
    fixes = load_regressions(session, timeline.project, selection)
    tables = side_tables(evidence, start, end, rows, cves, fixes, targets.known.issues(end.line))
    breaks = breaks_table(evidence, start, end, filters, rows)
    tables = {"hops": tables["hops"], "breaks": breaks} | tables
    if by_label(filters):
        mark_unfiltered(session, tables, filters)
    gained = [row for row in rows if row.effect == "gained"]
    actions = sum(row.action_required for row in gained)
    required = f" ({actions} with action required)" if timeline.releases else ""
    too_old = session.lacks(
        2, "removals, changed defaults, regressions, known issues and most reverts"
    )
    lines = [
        f"{start} → {end}{selection.aside}: {len(gained):,} gained{required}, "
        f"{sum(row.certain for row in rows):,} lost.",
        f"Cannot tell what may break. {too_old}" if too_old else _breaks(rows, tables),
        _cve_fixes_at_risk(tables["cves"].rows, end),
        no_longer_served(tables["breaks"].rows),
    ]
    if actions and has_table:
        lines.append(f"To do: {counted(actions, 'required action')}, at the top of the table.")
    if unconfirmed := sum(row.topic == UNCONFIRMED for row in rows):
        session.note(
            f"{counted(unconfirmed, 'change')} of {start} could not be confirmed in {end}; they "
            "come last. "
            "Most such are fixes that only the old branch needed, or that the target has under "
            "another note."
        )
    note_support(session, timeline.project, start, end)
    if is_git_alone:
        session.note("The graph has no notes, so it cannot tell which of these need action.")
    elif complete and start < end:
        target = target_of(targets, start, end, typed[1].is_line_of(timeline))
        shown = {row.change for row in rows} if selection.restricts else None
        lines += advice(targets, target, start, end, shown)
    status = ANSWERED if complete else CANNOT_TELL
    return Answer(rows, "\n".join(filter(None, lines)), status, tables, is_complete=complete)


def _breaks(rows: list[UpgradeRow], tables: dict[str, Table]) -> str:
    gained = [row for row in rows if row.effect == "gained"]
    counts = {
        "removal": sum(REMOVAL in row.kinds for row in gained),
        "changed default": sum(DEFAULT_CHANGE in row.kinds for row in gained),
        "new regression": len(tables["regressions"].rows),
        "open known issue": sum(row.status == "open" for row in tables["known-issues"].rows),
        "new CVE": sum(row.after == AFFECTED != row.before for row in tables["cves"].rows),
    }
    # A change is listed once, in the first group that fits it.
    groups = Counter(row.topic for row in gained)
    elsewhere = {
        "removal": (counts["removal"] - groups[REMOVALS], "the actions"),
        "changed default": (
            counts["changed default"] - groups[DEFAULTS],
            "the actions and removals",
        ),
    }
    asides = {what: f" ({n} among {where})" for what, (n, where) in elsewhere.items() if n}
    found = [counted(count, what) + asides.get(what, "") for what, count in counts.items() if count]
    return f"May break: {', '.join(found)}." if found else ""


def _cve_fixes_at_risk(rows: Sequence[CveChangeRow], end: Version) -> str:
    names = [row.id for row in rows if row.before == FIXED and row.after in (AFFECTED, UNKNOWN)]
    if not names:
        return ""
    more = f" and {len(names) - _MOST_QUOTED} more" if names[_MOST_QUOTED:] else ""
    return (
        f"{counted(len(names), 'CVE fix', 'CVE fixes')} may be lost, as {end} is not known to have "
        f"{'them' if names[1:] else 'it'}: {', '.join(names[:_MOST_QUOTED])}{more}."
    )


def _note_limits(session: Session, timeline: Timeline, start: Version, end: Version) -> bool:
    """Say what the graph lacks for this answer. True if nothing."""
    low, high = sorted((start, end))
    if start > end:
        session.note("This is a downgrade.")
    problems = [reason for version in (start, end) if (reason := timeline.why_unknown(version))]
    missing = timeline.missing(high, after=low)
    if low.line != high.line:
        missing += timeline.missing(low, after=Version(*low.line))
    if missing and not problems:
        problems = [f"the graph lacks the notes of {', '.join(missing)}"]
    problems += [
        f"{release} comes before {version} by number, but is dated after it"
        for version in (start, end)
        for release in timeline.releases
        if timeline.is_misdated(version, release)
    ][:_MOST_QUOTED]
    unread = timeline.not_understood(high, low) + timeline.not_understood(low, high)
    problems += unread[:_MOST_QUOTED]
    if more := unread[_MOST_QUOTED:]:
        problems.append(f"{counted(len(more), 'more release')} could not be read in full")
    for problem in problems:
        session.note(f"Cannot tell the whole answer: {problem}.")
    return not problems
