"""The releases between --since and --until, each of which is a version, a line or a date."""

import calendar
import re
from collections.abc import Callable
from typing import NamedTuple

from relgraph.graph.model.versions import Line, Version, line_end, line_start
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import counted, excerpt
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline, timeline_of
from relgraph.queries.store.typed_versions import TypedVersion, timeline_for, typed_version

_YEAR_OR_MONTH = re.compile(r"((?:19|20)\d\d)(?:[-/.](0?[1-9]|1[0-2]))?", re.A)
_MEANT_AS_A_DATE = re.compile(r"(?:19|20)\d\d[-/.]\d|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d", re.A)
_NO_DATES = "A date needs release dates, and the graph has none."
_WRONG_WAY = "The range is the wrong way round: --since is after --until."


class Days(NamedTuple):
    """A day, a month or a year."""

    first: str
    last: str


class ReleaseRange(NamedTuple):
    # Only dates can span several projects.
    releases: dict[Timeline, list[Version]]
    # Those of its ends that are dates.
    first_day: str | None
    last_day: str | None
    # And the lines of those that are versions.
    lines: tuple[Line | None, Line | None]

    @property
    def in_dates(self) -> str:
        ends = (("from", self.first_day), ("to", self.last_day))
        return " ".join(f"{word} {day}" for word, day in ends if day)


def release_range(
    session: Session, since: str | None, until: str | None, projects: list[str]
) -> ReleaseRange:
    """`projects` are those that may be meant."""
    ends = [_read_end(session, str(text), projects) if text else None for text in (since, until)]
    start, end = (one if isinstance(one, TypedVersion) else None for one in ends)
    first, last = (one[n] if isinstance(one, Days) else None for n, one in enumerate(ends))
    if start or end:
        timeline = timeline_for(session, [one for one in (start, end) if one], None, projects)
        releases = {timeline: _between_versions(session, timeline, start, end)}
    else:
        releases = {own: list(own.known) for own in (timeline_of(session, p) for p in projects)}
    if first or last:
        releases = _between_days(session, releases, first, last)
    return ReleaseRange(
        releases, first, last, (start and start.version.line, end and end.version.line)
    )


def first_day_of(text: str, timelines: list[Timeline]) -> str:
    """For an option that takes a date, and no version."""
    if not (days := days_in(str(text))):
        raise RelgraphError(
            f"'{excerpt(str(text))}' is not a date like 2025-06-01, or is ambiguous."
        )
    if not all(timeline.newest_date for timeline in timelines):
        raise RelgraphError(f"{_NO_DATES} Build it with release-dates.json or --git.")
    return days.first


def days_in(text: str) -> Days | None:
    text = text.strip()
    if found := _YEAR_OR_MONTH.fullmatch(text):
        year, first, last = int(found[1]), int(found[2] or 1), int(found[2] or 12)
        return Days(
            f"{year}-{first:02}-01", f"{year}-{last:02}-{calendar.monthrange(year, last)[1]}"
        )
    if not re.search(r"(?:19|20)\d\d", text):
        return None
    from relgraph.graph.readers.releases.dates import DATE, find_date

    # A time of day is left out, as releases have none.
    text = re.sub(r"[T ]\d\d:\d\d\S*\Z", "", re.sub(r"\A(\d{4})(\d\d)(\d\d)\Z", r"\1-\2-\3", text))
    if day := DATE.fullmatch(text) and find_date(text):
        return Days(day, day)
    return None


def _read_end(session: Session, text: str, projects: list[str]) -> TypedVersion | Days:
    typed, days = typed_version(text), days_in(text)
    looks_like_a_date = days or _MEANT_AS_A_DATE.match(text.strip())
    # Almost any text with a digit could be some project's tag.
    is_plain = not looks_like_a_date and re.match(r"(?:\D*\d+\.\d|v?\d{1,3}\Z)", text.strip())
    if typed and (is_plain or _is_a_release(session, typed, projects)):
        return typed
    if days:
        return days
    problem = (
        "is an ambiguous date, or one that does not exist. Write it like 2025-06-01"
        if looks_like_a_date
        else "is not a version like v1.29.7, a line like 1.29, or a date like 2025-06-01"
    )
    raise RelgraphError(f"'{excerpt(text)}' {problem}.")


def _is_a_release(session: Session, typed: TypedVersion, projects: list[str]) -> bool:
    """Some projects name their releases for the calendar."""
    timelines = (timeline_of(session, project) for project in projects)
    return any(typed.named_in(one) or typed.is_line_of(one) for one in timelines)


def _between_versions(
    session: Session, timeline: Timeline, since: TypedVersion | None, until: TypedVersion | None
) -> list[Version]:
    def bound(typed: TypedVersion, of_line: Callable[[Line], Version]) -> Version:
        if typed.whole_line:
            return of_line(typed.version.line)
        return typed.named_in(timeline) or typed.version

    first, last = since and bound(since, line_start), until and bound(until, line_end)
    if first and last and first > last:
        raise RelgraphError(_WRONG_WAY)
    for typed in filter(None, (since, until)):
        in_graph = typed.whole_line and typed.version.line in timeline.known_lines
        if not in_graph and (
            reason := timeline.why_unknown(typed.named_in(timeline) or typed.version)
        ):
            session.note(f"The range reaches past what is known: {reason}.")
    return [v for v in timeline.known if (first or v) <= v <= (last or v)]


def _between_days(
    session: Session, releases: dict[Timeline, list[Version]], first: str | None, last: str | None
) -> dict[Timeline, list[Version]]:
    if first and last and first > last:
        raise RelgraphError(_WRONG_WAY)
    newest = {timeline: timeline.newest_date for timeline in releases if timeline.newest_date}
    if not newest:
        raise RelgraphError(
            f"{_NO_DATES} Give a version instead, or build with release-dates.json or --git."
        )
    if undated := [timeline.project for timeline in releases if timeline not in newest]:
        session.note(f"Left out, as their releases have no dates: {', '.join(undated)}.")
    if (last or first or "") > (latest := max(newest.values())):
        session.note(f"The range reaches past what is known: the newest release is of {latest}.")
    days = {own: {one: own.date_or_finals(one) for one in releases[own]} for own in newest}
    if count := sum(not day for own in days.values() for day in own.values()):
        session.note(f"Left out: {counted(count, 'release')} with no date.")
    return {
        timeline: [
            one for one, day in own.items() if day and (first or day) <= day <= (last or day)
        ]
        for timeline, own in days.items()
    }
