"""The sections that only a graph with git has. None of them alters a figure from the notes."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import median

from relgraph.graph.model.versions import Line, Version, line_name
from relgraph.graph.rdf.vocabulary import GITHUB, Iri, local_name, pr_iri, project_of
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.losses import git_shows_missing
from relgraph.queries.reports.comparing import compared
from relgraph.queries.reports.figures import Count, Section, count_of
from relgraph.queries.reports.periods import Period
from relgraph.queries.reports.subject import Counts, Subject
from relgraph.queries.store.changes import Change
from relgraph.queries.store.delays import days_to_pick, days_to_release
from relgraph.queries.store.end_of_life import had_ended
from relgraph.queries.store.entries import Entry
from relgraph.queries.store.merged_prs import count_merged, merged_from
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import git_histories
from relgraph.queries.store.timeline import Timeline, timeline_of


def projects_with_git(subject: Subject) -> list[str]:
    return sorted(git_histories(subject.session).keys() & subject.projects)


def _count_prs(changes_by_pr: dict[Iri, Iri]) -> Count:
    members = tuple((f"PR {local_name(pr)}", (change,)) for pr, change in changes_by_pr.items())
    return Count(len(members), tuple(dict.fromkeys(changes_by_pr.values())), members)


def merged_prs(subject: Subject, period: Period) -> Section:
    session, projects = subject.session, projects_with_git(subject)

    def of_author(period: Period) -> Counts:
        rows = [
            row
            for member in subject.members
            for row in merged_from(session, member.name, period.year, period.releases)
            if project_of(row.change) in projects
        ]
        own = {pr: change for pr, change, _ in rows}
        # A squash names no branch, so there the notes tell whose it is.
        for change in subject.within(period):
            merged = change.merged_prs.intersection(change.origins)
            own |= {pr_iri(change.project, number): change.iri for number in merged if number}
        return {
            "Merged PRs": _count_prs(own),
            "Their changes with no note": count_of(
                sorted({row.change for row in rows if row.unlisted})
            ),
        }

    def of_label(period: Period) -> Counts:
        merged = [change for change in subject.within(period) if change.merged_prs]
        prs = {one.iri: c.iri for c in merged for one in c.landings if one.iri.startswith(GITHUB)}
        total = count_merged(session, projects, period.year, period.releases)
        return {
            "Merged PRs of these changes, with their picks": _count_prs(prs),
            "Merged PRs of the whole project": Count(total.merged, ()),
            "Of those, changes with no note": Count(total.unlisted, ()),
        }

    if subject.is_people:
        remark = "From git: PRs merged from their forks, or that a note credits to them."
        return compared("Merged PRs", period, of_author, remark)
    remark = "From git. A PR with no note has no SIG or component."
    return compared("Merged PRs", period, of_label, remark)


def _cherry_picks(change: Change) -> list[Entry]:
    """Each once, at the first final release that has it."""
    cherry_picks = [one for one in change.landings if one.role == "backport" and not one.partial]
    cherry_picks.sort(
        key=lambda one: (not one.release or one.release.prerelease, one.order), reverse=True
    )
    return list({one.commit: one for one in cherry_picks}.values())


def delays(subject: Subject, period: Period) -> Section:
    def to_release(change: Change, pick: Entry) -> int | None:
        return days_to_release(timeline_of(subject.session, change.project), pick)

    def middle(period: Period, days: Callable[[Change, Entry], int | None]) -> Count | None:
        cherry_picks = (
            (change, pick) for change in subject.within(period) for pick in _cherry_picks(change)
        )
        known = [(c.iri, taken) for c, pick in cherry_picks if (taken := days(c, pick)) is not None]
        counted = tuple(dict.fromkeys(change for change, _ in known))
        return (
            Count(median(taken for _, taken in known), counted, is_measure=True) if known else None
        )

    def measure(period: Period) -> Counts:
        medians = {
            "Median days from merge to pick": middle(period, days_to_pick),
            "Median days from pick to release": middle(period, to_release),
        }
        return {label: count for label, count in medians.items() if count}

    return compared(
        "Backport delay", period, measure, "From git, over each cherry-pick of each change."
    )


def uneven_cherry_picks(subject: Subject, period: Period) -> Section:
    def measure(period: Period) -> Counts:
        lacking: dict[tuple[str, Line], list[Change]] = defaultdict(list)
        for project in projects_with_git(subject):
            own = [change for change in subject.within(period) if change.project == project]
            for line, change in _left_out(subject.session, project, own):
                lacking[project, line].append(change)
        every = list(dict.fromkeys(change for own in lacking.values() for change in own))
        several = len(projects_with_git(subject)) > 1
        return {"Fixes picked to some supported lines only": count_of(every)} | {
            f"Not picked to {f'{project} ' * several}{line_name(line)}": count_of(own)
            for (project, line), own in sorted(lacking.items(), reverse=True)
        }

    remark = (
        "A line counts as supported if it had a release with or after the fix's first patch, and "
        "was not past its end of life. It may never have had the bug."
    )
    return compared("Uneven backports", period, measure, remark)


def _left_out(
    session: Session, project: str, changes: list[Change]
) -> Iterator[tuple[Line, Change]]:
    timeline = timeline_of(session, project)
    evidence = Evidence(session, timeline.project)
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
            if git_shows_missing(change, verdict, newest):
                yield line, change


def _first_patch(timeline: Timeline, change: Change) -> str | None:
    patches = (
        one.release for one in _cherry_picks(change) if one.release and not one.release.on_main
    )
    return min(filter(None, map(timeline.date, patches)), default=None)
