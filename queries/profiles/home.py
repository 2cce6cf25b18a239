"""A project at a glance: its release lines, and what has lately needed attention."""

from datetime import date
from typing import NamedTuple

from relgraph.graph.model.versions import Line, Version, line_name
from relgraph.graph.support.text import says_nothing
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.profiles.cve import ProjectStatus, project_status
from relgraph.queries.store.advisories import load_cves
from relgraph.queries.store.changes import RECENT_LINES, Change, load_changes
from relgraph.queries.store.end_of_life import ends_of_life, had_ended
from relgraph.queries.store.matching import changes_in
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline, timeline_of

_MOST_LINES, _MOST_ITEMS = 6, 5


class LineSpan(NamedTuple):
    name: str
    opened: str | None
    # The dates of its patches.
    patches: list[str]
    newest: Version
    newest_date: str | None
    end_of_life: str | None
    is_supported: bool | None


class HomeProfile(NamedTuple):
    project: str
    # All these are newest first.
    lines: list[LineSpan]
    cves: list[ProjectStatus]
    regressions: list[Change]
    most_backported: list[Change]


def home_profile(session: Session, project: str) -> HomeProfile:
    timeline = timeline_of(session, project)
    lines = list(timeline.known_lines)[::-1]
    releases = [one for line in lines[:RECENT_LINES] for one in timeline.known_lines[line]]
    patches = [one for one in releases if not one.on_main] or releases
    fixes = [
        change
        for change in load_changes(session, changes_in(session, timeline.iris(patches)))
        if not (change.bump or change.reverted_by or says_nothing(change.text))
    ]
    fixes.sort(key=lambda one: (first_day(timeline, one) or "", one.prs[:1]), reverse=True)
    backported = [one for one in fixes if one.backported_to and not one.fixes_regression]
    cves = [one for one in load_cves(session, project) if not one.is_only_of_a_dependency]
    evidence = Evidence(session, project)
    return HomeProfile(
        project,
        [_span(session, timeline, line) for line in lines[:_MOST_LINES]],
        [project_status(evidence, one) for one in cves[::-1][:_MOST_ITEMS]],
        [one for one in fixes if one.fixes_regression][:_MOST_ITEMS],
        sorted(backported, key=lambda one: -len(one.backported_to))[:_MOST_ITEMS],
    )


def first_day(timeline: Timeline, change: Change) -> str | None:
    """When a release first had it."""
    return min(filter(None, map(timeline.date_or_finals, change.first_releases)), default=None)


def _span(session: Session, timeline: Timeline, line: Line) -> LineSpan:
    published = filter(timeline.is_published, timeline.known_lines[line])
    days = sorted(filter(None, map(timeline.date, published)))
    newest, end = timeline.newest(line), ends_of_life(session, timeline.project).get(line)
    has_ended = had_ended(session, timeline.project, line, date.today().isoformat())
    opened = days[0] if days else None
    is_supported = not has_ended if end else None
    return LineSpan(line_name(line), opened, days, newest, timeline.date(newest), end, is_supported)
