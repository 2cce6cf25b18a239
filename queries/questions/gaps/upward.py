"""Fixes that an older line has and a newer one lacks."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from relgraph.graph.model.versions import Line, Version, line_name
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.losses import is_certainly_missing
from relgraph.queries.store.changes import Change
from relgraph.queries.store.dependencies import bumps_of
from relgraph.queries.store.end_of_life import had_ended
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline


def upward_gaps(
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
