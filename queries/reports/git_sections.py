"""The sections that only a graph with git has. None of them alters a figure from the notes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import median

from relgraph.graph.rdf.vocabulary import GITHUB, Iri, local_name, pr_iri, project_iri, project_of
from relgraph.graph.versions import Line, Version, line_name
from relgraph.queries.engine.session import Query, Session, values
from relgraph.queries.evidence.decision import Evidence, Holding
from relgraph.queries.records.changes import Change
from relgraph.queries.records.delays import days_to_pick, days_to_release
from relgraph.queries.records.listings import Listing
from relgraph.queries.records.support import had_ended
from relgraph.queries.records.tags import git_histories, version_of
from relgraph.queries.records.timeline import Timeline, timeline_of
from relgraph.queries.reports.comparing import compared
from relgraph.queries.reports.figures import Count, Section, count_of
from relgraph.queries.reports.periods import Period
from relgraph.queries.reports.subject import Counts, Subject

_COUNT = Query[tuple[int, int]](__file__, "merged_count")
_FROM_FORK = Query[tuple[Iri, Iri, bool | None]](__file__, "merged_from")


def _projects(subject: Subject) -> list[str]:
    return sorted(git_histories(subject.session).keys() & subject.projects)


def _merged_in(session: Session, period: Period) -> str:
    """A pattern for the PRs, as `?pr`, that were merged in the year or came in the releases."""
    if period.year:
        return f"  ?pr rg:merged ?merged FILTER (YEAR(?merged) = {period.year:d})\n"
    if not period.releases:
        return ""
    timeline = timeline_of(session, project_of(min(period.releases)))
    tags = timeline.iris(timeline.tags.leading_to(list(map(version_of, period.releases))))
    return (
        f"  {values('came', tags or [Iri('urn:relgraph:nothing')])} ?pr rg:firstRelease ?came .\n"
    )


def _count_prs(changes_by_pr: dict[Iri, Iri]) -> Count:
    members = tuple((f"PR {local_name(pr)}", (change,)) for pr, change in changes_by_pr.items())
    return Count(len(members), tuple(dict.fromkeys(changes_by_pr.values())), members)


def merged_prs(subject: Subject, period: Period) -> Section:
    session, projects = subject.session, _projects(subject)

    def of_author(period: Period) -> Counts:
        rows = session.run(
            _FROM_FORK, _merged_in(session, period), fork=[subject.entity.name.lower()]
        )
        rows = sorted((row for row in rows if project_of(row[1]) in projects), key=lambda r: r[:2])
        own = {pr: change for pr, change, _ in rows}
        # A squash names no branch, so there the notes tell whose it is.
        for change in subject.within(period):
            merged = change.merged_prs.intersection(change.origins)
            own |= {pr_iri(change.project, number): change.iri for number in merged if number}
        return {
            "Merged PRs": _count_prs(own),
            "Their changes with no note": count_of(sorted({row[1] for row in rows if row[2]})),
        }

    def of_label(period: Period) -> Counts:
        merged = [change for change in subject.within(period) if change.merged_prs]
        prs = {
            one.entry: c.iri for c in merged for one in c.landings if one.entry.startswith(GITHUB)
        }
        homes = list(map(project_iri, projects))
        rows = session.run(_COUNT, _merged_in(session, period), project=homes)
        return {
            "Merged PRs of these changes, with their picks": _count_prs(prs),
            "Merged PRs of the whole project": Count(sum(row[0] for row in rows), ()),
            "Of those, changes with no note": Count(sum(row[1] for row in rows), ()),
        }

    if not projects:
        return Section("", [])
    if subject.kind == "author":
        remark = "From git: PRs merged from this person's fork, or that a note credits to them."
        return compared("Merged PRs", period, of_author, remark)
    remark = "From git. A PR with no note has no SIG or component."
    return compared("Merged PRs", period, of_label, remark)


def _picks(change: Change) -> list[Listing]:
    """Each once, at the first final release that has it."""
    picks = [one for one in change.landings if one.role == "backport" and not one.partial]
    picks.sort(key=lambda one: (not one.release or one.release.prerelease, one.order), reverse=True)
    return list({one.commit: one for one in picks}.values())


def delays(subject: Subject, period: Period) -> Section:
    def to_release(change: Change, pick: Listing) -> int | None:
        return days_to_release(timeline_of(subject.session, change.project), pick)

    def middle(period: Period, days: Callable[[Change, Listing], int | None]) -> Count | None:
        picks = ((change, pick) for change in subject.within(period) for pick in _picks(change))
        known = [(c.iri, taken) for c, pick in picks if (taken := days(c, pick)) is not None]
        behind = tuple(dict.fromkeys(change for change, _ in known))
        return (
            Count(median(taken for _, taken in known), behind, is_measure=True) if known else None
        )

    def measure(period: Period) -> Counts:
        medians = {
            "Median days from merge to pick": middle(period, days_to_pick),
            "Median days from pick to release": middle(period, to_release),
        }
        return {label: count for label, count in medians.items() if count}

    if not _projects(subject):
        return Section("", [])
    return compared("Backport delay", period, measure, "From git, over each pick of each change.")


def uneven_picks(subject: Subject, period: Period) -> Section:
    def measure(period: Period) -> Counts:
        lacking: dict[tuple[str, Line], list[Change]] = defaultdict(list)
        for project in _projects(subject):
            own = [change for change in subject.within(period) if change.project == project]
            for line, change in _left_out(subject.session, project, own):
                lacking[project, line].append(change)
        every = list(dict.fromkeys(change for own in lacking.values() for change in own))
        several = len(_projects(subject)) > 1
        return {"Fixes picked to some supported lines only": count_of(every)} | {
            f"Not picked to {f'{project} ' * several}{line_name(line)}": count_of(own)
            for (project, line), own in sorted(lacking.items(), reverse=True)
        }

    remark = (
        "A line counts as supported if it had a release with or after the fix's first patch, and "
        "was not past its end of life. It may never have had the bug."
    )
    return (
        compared("Uneven backports", period, measure, remark)
        if _projects(subject)
        else Section("", [])
    )


def _left_out(
    session: Session, project: str, changes: list[Change]
) -> Iterator[tuple[Line, Change]]:
    timeline = timeline_of(session, project)
    evidence = Evidence(session, timeline)
    first_patches = {change: day for change in changes if (day := _first_patch(timeline, change))}
    for line in timeline.known_lines:
        newest: Version = timeline.newest(line)
        last_day = timeline.date(newest) or ""
        due = [
            change
            for change, day in first_patches.items()
            if day <= last_day and not had_ended(session, project, line, day)
        ]
        for change, verdict in evidence.decide(
            due if timeline.is_published(newest) else [], newest
        ).items():
            if verdict.holding is Holding.NO and not change.left_behind(newest):
                yield line, change


def _first_patch(timeline: Timeline, change: Change) -> str | None:
    patches = (one.release for one in _picks(change) if one.release and not one.release.on_main)
    return min(filter(None, map(timeline.date, patches)), default=None)
