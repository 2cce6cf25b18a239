from dataclasses import dataclass
from typing import Annotated, Unpack

from relgraph.graph.text import counted, says_nothing
from relgraph.graph.versions import Line, Version, line_name
from relgraph.queries.changes import Change, ChangeRow, load_changes
from relgraph.queries.dependencies import bumps_of
from relgraph.queries.filters import Filters, select
from relgraph.queries.presence import held_listings
from relgraph.queries.question import ANSWERED, CANNOT_TELL, Answer, question
from relgraph.queries.session import Session
from relgraph.queries.timeline import Timeline, timeline
from relgraph.queries.typed_versions import require_version, timeline_for


@dataclass(frozen=True, kw_only=True)
class GapRow(ChangeRow):
    # The line that does not list it.
    line: str
    evidence: str


@question(GapRow, "line prs releases text", preview=40)
def gaps(
    session: Session,
    line: Annotated[str | None, "The line that may lack fixes, such as 1.29. Default: all."] = None,
    **filters: Unpack[Filters],
) -> Answer[GapRow]:
    """Find fixes that an older line lists and a newer one, maintained at the time, does not."""
    typed = require_version(line) if line else None
    project = timeline_for(session, [typed], filters.get("project")).project if typed else None
    selection = select(session, filters, project)
    timelines = [
        timeline(session, name) for name in session.projects if selection.project in (None, name)
    ]
    wanted = typed.version.line if typed else None
    patches = [
        node
        for known in timelines
        for node in known.iris(
            [v for v in known.releases if not v.on_main and (not wanted or v.line < wanted)]
        )
    ]
    changes = load_changes(
        session, (row[0] for row in session.run("gaps", selection.sparql, release=patches))
    )
    if wanted and wanted not in timelines[0].lines:
        return Answer(
            [], f"Cannot tell: the graph has no notes for line {line_name(wanted)}.", CANNOT_TELL
        )
    found = [
        (lacking, change, evidence)
        for change in changes
        if not says_nothing(change.text)
        for lacking, evidence in _lacking_lines(session, change, timeline(session, change.project))
        if wanted in (None, lacking)
    ]
    # Newest first, and those that the main branch has before those that may never have applied.
    found.sort(key=lambda gap: (gap[1].project, [-part for part in gap[0]], not gap[1].main_line))
    rows = [
        GapRow(**change.columns(), line=line_name(lacking), evidence=why)
        for lacking, change, why in found
    ]
    session.note(
        "These are candidates, not verdicts: the newer line may never have had the bug, or may "
        "have the fix with no note."
    )
    return Answer(rows, f"{counted(len(rows), 'possible gap')}.", ANSWERED)


def _lacking_lines(session: Session, change: Change, known: Timeline) -> list[tuple[Line, str]]:
    patch = next(release for release in change.releases if not release.on_main)
    lacking = []
    for line, releases in known.lines.items():
        newest = releases[-1]
        if line <= patch.line or held_listings(change, newest, known):
            continue
        # A line that was cut before the fix reached the main branch needed a pick of its own.
        existed = bool(change.main_line) or _not_after(known, Version(*line), patch, change)
        if not existed or not _not_after(known, patch, newest, change):
            continue
        if not bumps_of(session, known).supersedes(newest, change):
            origin = (
                f"on the main branch in {line_name(change.main_line)}"
                if change.main_line
                else "with no known origin"
            )
            lacking.append((line, f"listed in {patch} and {origin}, but not up to {newest}"))
    return lacking


def _not_after(known: Timeline, first: Version, second: Version, change: Change) -> bool:
    """Whether one release came out no later than another: by date, or else by PR numbers."""
    if first not in known.releases or second not in known.releases:
        return False
    one, other = known.releases[first], known.releases[second]
    if one.date and other.date:
        return one.date <= other.date
    fix = min(change.prs, default=0)
    earlier = one.highest_number if first.on_main else fix
    later = (v for v in known.lines[second.line] if v <= second)
    return (earlier or 0) <= max((known.releases[v].highest_number or 0) for v in later)
