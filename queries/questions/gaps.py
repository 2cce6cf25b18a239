"""Fixes that skipped a line."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Unpack

from relgraph.graph.model.versions import Line, Version, line_name
from relgraph.graph.support.text import counted, says_nothing
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, Answer
from relgraph.queries.answers.declaration import question
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.losses import is_certainly_missing
from relgraph.queries.store.changes import Change, ChangeRow, load_changes
from relgraph.queries.store.dependencies import bumps_of
from relgraph.queries.store.end_of_life import had_ended
from relgraph.queries.store.filters import Filters, Unlisted, note_unlisted, select
from relgraph.queries.store.matching import CHERRY_PICKED, LISTED_IN_PATCHES, changes_in
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline, timeline_of
from relgraph.queries.store.typed_versions import require_version, timeline_for


@dataclass(frozen=True, kw_only=True)
class GapRow(ChangeRow):
    # The line that does not list it.
    line: str
    evidence: str
    # With git, whether it shows that the line lacks a fix that the main branch has.
    certain: bool | None
    # True for a PR with no note.
    unlisted: bool


@question(GapRow, "line prs releases certain text", preview=40, explain=(LISTED_IN_PATCHES,))
def gaps(
    session: Session,
    line: Annotated[str | None, "The line that may lack fixes, such as 1.29. Default: all."] = None,
    *,
    unlisted: Unlisted = False,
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
            [v for v in timeline.known if not v.on_main and (not wanted or v.line < wanted)]
        )
    ]
    listed = changes_in(session, patches, selection, LISTED_IN_PATCHES)
    tagged = patches if any(timeline.tags for timeline in timelines) else []
    picked = changes_in(session, tagged, selection, CHERRY_PICKED)
    changes = load_changes(session, listed | picked)
    if wanted and wanted not in timelines[0].known_lines:
        return Answer(
            [], f"Cannot tell: the graph has no notes for line {line_name(wanted)}.", CANNOT_TELL
        )
    telling = [change for change in changes if not says_nothing(change.text)]
    found = [gap for timeline in timelines for gap in _gaps(session, timeline, telling, wanted)]
    # Newest first, and those that the main branch has before those that may never have applied.
    found.sort(key=lambda gap: (gap[1].project, [-part for part in gap[0]], not gap[1].main_line))
    found.sort(key=lambda gap: not gap[3])
    note_unlisted(session, 0 if unlisted else len({gap[1] for gap in found if gap[1].unlisted}))
    rows = [
        GapRow(
            **change.columns(),
            line=line_name(lacking),
            evidence=why,
            certain=certain if tagged else None,
            unlisted=change.unlisted,
        )
        for lacking, change, why, certain in found
        if unlisted or not change.unlisted
    ]
    certain = sum(bool(row.certain) for row in rows)
    if certain:
        session.note("A line that git shows to lack a fix may never have had the bug.")
    if certain < len(rows) or not tagged:
        session.note(
            f"{'The others' if certain else 'These'} are candidates, not verdicts: the newer line "
            "may never have had the bug, or may have the fix with no note."
        )
    possible = counted(len(rows) - certain, "possible gap")
    headline = f"{counted(certain, 'gap')} that git shows, and {possible}" if tagged else possible
    return Answer(rows, f"{headline}.", ANSWERED)


def _gaps(
    session: Session, timeline: Timeline, changes: list[Change], wanted: Line | None
) -> Iterator[tuple[Line, Change, str, bool]]:
    evidence, bumps = Evidence(session, timeline.project), bumps_of(session, timeline)
    patches = {
        change: patch
        for change in changes
        if change.project == timeline.project and (patch := _first_patch(change))
    }
    lines = [wanted] if wanted else list(timeline.known_lines)
    due: dict[Version, list[Change]] = defaultdict(list)
    for change, patch in patches.items():
        for newest in _due_in(timeline, lines, change, patch):
            if not had_ended(session, timeline.project, newest.line, timeline.date(patch)):
                due[newest].append(change)
    for newest in sorted(due):
        for change, verdict in evidence.decide(due[newest], newest).items():
            if (verdict.entry and not verdict.is_disputed) or bumps.supersedes(newest, change):
                continue
            if verdict.uncovered and not change.unlisted:
                session.note(
                    f"Some gaps in {line_name(newest.line)} may be none: {verdict.uncovered}."
                )
            origin = (
                f"on the main branch in {line_name(change.main_line)}"
                if change.main_line
                else "with no known origin"
            )
            certain = is_certainly_missing(change, verdict, newest)
            lack = f"the tag of {newest} lacks it" if certain else f"not up to {newest}"
            verb = "listed" if patches[change] in change.releases and change.entries else "merged"
            why = verdict.doubt or f"{verb} in {patches[change]} and {origin}, but {lack}"
            yield newest.line, change, why, certain


def _first_patch(change: Change) -> Version | None:
    # A branch's own PR with no note is its upkeep, rather than a fix that others need.
    if change.unlisted and not change.backported_to:
        return None
    releases = (*(() if change.unlisted else change.releases), *change.first_releases)
    return min((release for release in releases if not release.on_main), default=None)


def _due_in(
    timeline: Timeline, lines: list[Line], change: Change, patch: Version
) -> Iterator[Version]:
    """The newest release of each later line that needed its own cherry-pick, and could get one."""
    known = timeline.known if change.landings else timeline.releases
    for line in lines[bisect_right(lines, patch.line) :]:
        if change.main_line:
            cut_before = line <= change.main_line
        elif Version(*line) in known:
            cut_before = timeline.came_by(Version(*line), patch)
        else:
            continue
        if not cut_before:
            # Lines are cut in order.
            return
        if not change.landings and line not in timeline.lines:
            continue
        newest = timeline.newest(line) if change.landings else timeline.lines[line][-1]
        if timeline.came_by(patch, newest, min(change.prs, default=0)):
            yield newest
