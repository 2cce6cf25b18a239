"""The period of a report, and the one before it."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.rdf.vocabulary import Iri, project_of, release_iri
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import counted
from relgraph.queries.reports.coverage import lack_in_days, lack_in_lines
from relgraph.queries.store.changes import Change
from relgraph.queries.store.matching import changes_in
from relgraph.queries.store.ranges import ReleaseRange, release_range
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of
from relgraph.queries.store.timeline import Timeline, timeline_of

_UNLIKE = 1.5


@dataclass(eq=False)
class Period:
    name: str
    # None for all time.
    releases: set[Iri] | None = None
    changes: set[Iri] | None = None
    rule: str = "The period is all the releases in the graph."
    previous: "Period | None" = field(default=None, repr=False)
    # Whether a change can be in this period and in others too.
    overlaps: bool = False
    # Projects that a year leaves out, for lack of dates.
    undated: tuple[str, ...] = ()
    year: int | None = None
    # Why the graph has only a part of it.
    lack: str | None = None

    def is_home_of(self, change: Change) -> bool:
        """Whether the change is new in this period, and not merely backported into it."""
        home = release_iri(change.project, change.new_in)
        return home in (self.releases or ()) if self.overlaps else self.has(change.iri)

    def has(self, change: Iri) -> bool:
        return self.changes is None or change in self.changes


def find_period(
    session: Session, since: str | None, until: str | None, year: int | None, project: str | None
) -> Period:
    """It has a previous period only if the graph has both whole, and they are alike."""
    period = _asked(session, since, until, year, project)
    before = period.previous
    other = before and "the period " * before.name.startswith("from") + before.name
    if period.lack:
        ending = f" So it is not compared with {other}." if before else ""
        session.note(f"The period is covered only in part: {period.lack}.{ending}")
    elif before and before.lack:
        session.note(
            f"It is not compared with {other}, which is covered only in part: {before.lack}."
        )
    elif before and (unlike := _why_unlike(period, before)):
        session.note(f"It is not compared with {other}, {unlike}.")
    else:
        return period
    period.previous = None
    return period


def _why_unlike(period: Period, before: Period) -> str | None:
    """Most changes come with a minor release, and a few months can have one more by chance."""
    now, then = (
        sum(one.on_main and not one.prerelease for one in map(version_of, own.releases or ()))
        for own in (period, before)
    )
    if period.year or now == then or max(now, then) < _UNLIKE * min(now, then):
        return None
    return f"which has {counted(then, 'minor release')} against {now}"


def _asked(
    session: Session, since: str | None, until: str | None, year: int | None, project: str | None
) -> Period:
    if year is not None and (since or until):
        raise RelgraphError("Give either a year or a range, not both.")
    projects = [name for name in session.projects if project in (None, name)]
    if year is not None:
        return _year(session, year, projects)
    if not (since or until):
        return Period("all releases")
    found = release_range(session, since, until, projects)
    if found.in_dates:
        return _dated(session, found)
    ((timeline, versions),) = found.releases.items()
    versions = [version for version in versions if version in timeline.releases]
    if not versions:
        raise RelgraphError("The graph has no release with notes in that range.")
    if len(session.projects) > 1:
        session.note(f"The range is of {timeline.project}, so only that project is counted.")
    period = _range(session, timeline, versions)
    first, last = (
        one or own.line for one, own in zip(found.lines, (versions[0], versions[-1]), strict=True)
    )
    period.lack = lack_in_lines(timeline, first, last)
    if before := _versions_before(timeline, versions):
        period.previous = _range(session, timeline, before)
        period.previous.lack = lack_in_lines(timeline, before[0].line, versions[0].line)
    return period


def _lack(session: Session, projects: list[str], first: date, last: date) -> str | None:
    found = {
        name: lack_in_days(session, timeline_of(session, name), first, last) for name in projects
    }
    named = (f"of {name}, " * bool(projects[1:]) + lack for name, lack in found.items() if lack)
    return "; ".join(named) or None


def _is_whole_lines(timeline: Timeline, versions: list[Version]) -> bool:
    first, last = versions[0], versions[-1]
    return first == timeline.lines[first.line][0] and last == timeline.lines[last.line][-1]


def _range(session: Session, timeline: Timeline, versions: list[Version]) -> Period:
    ends = [versions[0], versions[-1]]
    names = [
        line_name(end.line) if _is_whole_lines(timeline, versions) else str(end) for end in ends
    ]
    return _listed_in(session, " to ".join(dict.fromkeys(names)), timeline.iris(versions))


def _dated(session: Session, found: ReleaseRange) -> Period:
    """With two dates, the previous period is as many days before."""
    period = _listed_in(session, found.in_dates, _with_notes(found))
    if not period.releases:
        raise RelgraphError("The graph has no release with notes in that range.")
    projects = [timeline.project for timeline in found.releases]
    days = sorted(filter(None, (one.date(v) for one, own in found.releases.items() for v in own)))
    if days:
        first, last = map(
            date.fromisoformat, (found.first_day or days[0], found.last_day or days[-1])
        )
        period.lack = _lack(session, projects, first, last)
    if days and found.first_day and found.last_day:
        end = first - timedelta(1)
        start = end - (last - first)
        before = (
            release_range(Session(session.backend), str(start), str(end), projects)
            if start.year > 1900
            else None
        )
        if before and (releases := _with_notes(before)):
            period.previous = _listed_in(session, before.in_dates, releases)
            period.previous.lack = _lack(session, projects, start, end)
    return period


def _with_notes(found: ReleaseRange) -> list[Iri]:
    return [
        node
        for timeline, versions in found.releases.items()
        for node in timeline.iris([one for one in versions if one in timeline.releases])
    ]


def _listed_in(session: Session, name: str, releases: list[Iri]) -> Period:
    return Period(
        name,
        set(releases),
        changes_in(session, releases),
        "A change is in the period if any release in the range lists it, as a backport too. So a "
        "backported fix can also be in the previous period.",
        overlaps=True,
    )


def _versions_before(timeline: Timeline, versions: list[Version]) -> list[Version]:
    """As many lines before whole lines, as many patches before some patches, or else none."""
    first = versions[0]
    count = len({version.line for version in versions})
    if count == 1 and not first.on_main:
        patches = [v for v in timeline.lines[first.line] if v < first and not v.on_main]
        return patches[-len(versions) :] if len(patches) >= len(versions) else []
    lines = [line for line in timeline.lines if line < first.line][-count:]
    is_alike = len(lines) == count and _is_whole_lines(timeline, versions)
    return [version for line in lines if is_alike for version in timeline.lines[line]]


def _year(session: Session, year: int, projects: list[str]) -> Period:
    years: dict[Iri, int] = {}
    for timeline in (timeline_of(session, name) for name in projects):
        for version, node in zip(
            timeline.releases, timeline.iris(list(timeline.releases)), strict=True
        ):
            if day := timeline.date_or_finals(version):
                years[node] = int(day[:4])
    if not years:
        raise RelgraphError(
            "A year needs release dates, and the graph has none. Build it with release-dates.json."
        )
    if year not in years.values():
        span = f"{min(years.values())} to {max(years.values())}"
        raise RelgraphError(f"No release in the graph is dated {year}. Its dates run from {span}.")
    seen = changes_in(session, sorted(node for node, when in years.items() if when < year - 1))
    periods = []
    for number in (year - 1, year):
        releases = sorted(node for node, when in years.items() if when == number)
        listed = changes_in(session, releases)
        rule = (
            "A change is in the year of the first release to list it, so in one year only. An "
            "undated pre-release takes its final's date."
        )
        lack = _lack(session, projects, date(number, 1, 1), date(number, 12, 31))
        periods.append(
            Period(str(number), set(releases), listed - seen, rule, year=number, lack=lack)
        )
        seen |= listed
    periods[1].previous = periods[0] if periods[0].releases else None
    periods[1].undated = tuple(sorted(set(projects) - set(map(project_of, years))))
    if periods[1].undated:
        session.note(f"Left out, as their releases have no dates: {', '.join(periods[1].undated)}.")
    return periods[1]
