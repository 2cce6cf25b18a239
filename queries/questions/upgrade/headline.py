"""What the headline says may break, and what the graph lacks for an answer."""

from collections.abc import Sequence

from relgraph.graph.lexicon.kinds import DEFAULT_CHANGE, REMOVAL
from relgraph.graph.model.versions import Version
from relgraph.graph.support.text import counted, joined
from relgraph.queries.answers.answer import Table
from relgraph.queries.evidence.cves.claim import AFFECTED, FIXED, UNKNOWN
from relgraph.queries.questions.upgrade.breaks import no_longer_served
from relgraph.queries.questions.upgrade.rows import UpgradeRow
from relgraph.queries.questions.upgrade.tables import CveChangeRow
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline

_MOST_QUOTED = 5


def risks(
    session: Session, rows: list[UpgradeRow], tables: dict[str, Table], end: Version
) -> list[str]:
    too_old = session.lacks(
        2, "removals, changed defaults, regressions, known issues and most reverts"
    )
    return [
        f"Cannot tell what may break. {too_old}" if too_old else _breaks(rows, tables, end),
        _cve_fixes_at_risk(tables["cves"].rows, end),
        no_longer_served(tables["breaks"].rows),
    ]


def _breaks(rows: list[UpgradeRow], tables: dict[str, Table], end: Version) -> str:
    gained = [row for row in rows if row.effect == "gained"]
    removals, defaults = (
        sum(one in row.kinds for row in gained) for one in (REMOVAL, DEFAULT_CHANGE)
    )
    changes = [counted(removals, "change removes", "changes remove") + " something"] * bool(
        removals
    )
    changes += [counted(defaults, "change sets", "changes set") + " a new default"] * bool(defaults)
    had = [row.before for row in tables["cves"].rows if row.after == AFFECTED]
    counts = {
        "new regression": len(tables["regressions"].rows),
        "open known issue": sum(row.status == "open" for row in tables["known-issues"].rows),
        "new CVE": sum(before not in (AFFECTED, UNKNOWN) for before in had),
    }
    parts = [counted(count, what) for what, count in counts.items() if count]
    if unsure := had.count(UNKNOWN):
        parts.append(f"{counted(unsure, 'CVE')} that you may have now too")
    problems = joined(parts)
    return " ".join(
        [f"{', and '.join(changes)}."] * bool(changes) + [f"{end} has {problems}."] * bool(problems)
    )


def _cve_fixes_at_risk(rows: Sequence[CveChangeRow], end: Version) -> str:
    names = [row.id for row in rows if row.before == FIXED and row.after in (AFFECTED, UNKNOWN)]
    if not names:
        return ""
    more = f" and {len(names) - _MOST_QUOTED} more" if names[_MOST_QUOTED:] else ""
    return (
        f"{counted(len(names), 'CVE fix', 'CVE fixes')} may be lost, as {end} is not known to have "
        f"{'them' if names[1:] else 'it'}: {', '.join(names[:_MOST_QUOTED])}{more}."
    )


def note_limits(session: Session, timeline: Timeline, start: Version, end: Version) -> bool:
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
