"""Fixes that skipped a line."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Unpack

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.text import counted, says_nothing
from relgraph.graph.versions import Line, Version, line_name
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.evidence.decision import Evidence, Holding
from relgraph.queries.questions.answer import ANSWERED, CANNOT_TELL, Answer
from relgraph.queries.questions.declaration import question
from relgraph.queries.records.changes import Change, ChangeRow, load_changes
from relgraph.queries.records.dependencies import bumps_of
from relgraph.queries.records.filters import Filters, select
from relgraph.queries.records.timeline import Timeline, timeline_of
from relgraph.queries.records.typed_versions import require_version, timeline_for

_IN_PATCHES = Query[tuple[Iri, str]](__file__, "gaps")


@dataclass(frozen=True, kw_only=True)
class GapRow(ChangeRow):
    # The line that does not list it.
    line: str
    evidence: str


@question(GapRow, "line prs releases text", preview=40, explain=(_IN_PATCHES,))
def gaps(
    session: Session,
    line: Annotated[str | None, "The line that may lack fixes, such as 1.29. Default: all."] = None,
    **filters: Unpack[Filters],
) -> Answer[GapRow]:
    """Find fixes that an older line lists and a newer one, maintained at the time, does not.

    >>> graph.gaps("1.29").headline
    '0 possible gaps.'
    """
    typed = require_version(line) if line else None
    project = timeline_for(session, [typed], filters.get("project")).project if typed else None
    selection = select(session, filters, project)
    timelines = [
        timeline_of(session, name) for name in session.projects if selection.project in (None, name)
    ]
    wanted = typed.version.line if typed else None
    patches = [
        node
        for timeline in timelines
        for node in timeline.iris(
            [v for v in timeline.releases if not v.on_main and (not wanted or v.line < wanted)]
        )
    ]
    changes = load_changes(
        session, (row[0] for row in session.run(_IN_PATCHES, selection.sparql, release=patches))
    )
    if wanted and wanted not in timelines[0].lines:
        return Answer(
            [], f"Cannot tell: the graph has no notes for line {line_name(wanted)}.", CANNOT_TELL
        )
    telling = [change for change in changes if not says_nothing(change.text)]
    found = [gap for timeline in timelines for gap in _gaps(session, timeline, telling, wanted)]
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


def _gaps(
    session: Session, timeline: Timeline, changes: list[Change], wanted: Line | None
) -> Iterator[tuple[Line, Change, str]]:
    evidence, bumps = Evidence(session, timeline), bumps_of(session, timeline)
    patches = {
        change: next(release for release in change.releases if not release.on_main)
        for change in changes
        if change.project == timeline.project
    }
    lines = [wanted] if wanted else list(timeline.lines)
    due: dict[Line, list[Change]] = defaultdict(list)
    for change, patch in patches.items():
        for line in _lines_due(timeline, lines, change, patch):
            due[line].append(change)
    for line in sorted(due):
        newest = timeline.lines[line][-1]
        for change, verdict in evidence.decide(due[line], newest).items():
            if verdict.listing or bumps.supersedes(newest, change):
                continue
            if verdict.holding is Holding.UNKNOWN:
                session.note(f"Some gaps in {line_name(line)} may be none: {verdict.blind}.")
            origin = (
                f"on the main branch in {line_name(change.main_line)}"
                if change.main_line
                else "with no known origin"
            )
            yield line, change, f"listed in {patches[change]} and {origin}, but not up to {newest}"


def _lines_due(
    timeline: Timeline, lines: list[Line], change: Change, patch: Version
) -> Iterator[Line]:
    """The later lines that needed a pick of their own, and had a release to put it in."""
    for index in range(bisect_right(lines, patch.line), len(lines)):
        line, opening = lines[index], Version(*lines[index])
        if not change.main_line and opening not in timeline.releases:
            continue
        cut_before = (
            line <= change.main_line if change.main_line else timeline.came_by(opening, patch)
        )
        if not cut_before:
            # Lines are cut in order.
            return
        if timeline.came_by(patch, timeline.lines[line][-1], min(change.prs, default=0)):
            yield line
