"""The sections of a report: one function each, of a subject and a period."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from statistics import median

from relgraph.graph.lexicon.sigs import sig_label
from relgraph.graph.model.versions import Version, line_name, line_start
from relgraph.graph.rdf.vocabulary import author_iri, local_name, release_iri
from relgraph.queries.reports.comparing import compared
from relgraph.queries.reports.figures import NOTHING, Count, Figure, Section, count_of
from relgraph.queries.reports.git_sections import (
    delays,
    merged_prs,
    projects_with_git,
    uneven_cherry_picks,
)
from relgraph.queries.reports.periods import Period
from relgraph.queries.reports.position import position
from relgraph.queries.reports.subject import Counts, Subject, count_groups, group_by
from relgraph.queries.store.changes import Change
from relgraph.queries.store.delays import days_between
from relgraph.queries.store.labels import fewest_for_half
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of

_NETWORK_REMARKS = {
    "author": "Two authors are partners if they changed the same component in the period.",
    "sig": "Two SIGs are partners if a change of the period has both labels.",
    "component": "Two components are partners if a change of the period names both.",
}


def _ranked(
    title: str,
    subject: Subject,
    period: Period,
    labels: Callable[[Change], Iterable[str]],
    remark: str = "",
    leads_to: str | None = None,
) -> Section:
    return compared(
        title, period, lambda p: group_by(subject.within(p), labels), remark, leads_to=leads_to
    )


def summary(subject: Subject, period: Period) -> Section:
    return compared("Summary", period, partial(_totals, subject))


def _totals(subject: Subject, period: Period) -> Counts:
    changes = subject.within(period)
    counts = {"Changes": count_of(changes)}
    if subject.kind == "sig":
        shared = sum(1 / len(change.sigs) for change in changes)
        counts["Changes, shared among SIGs"] = Count(
            round(shared, 1), counts["Changes"].changes, is_measure=True
        )
    counts |= {
        "Reverted": count_of(subject.reverted(period)),
        "Backported": count_of(
            [c for c in changes if any(one.role == "backport" for one in c.entries)]
        ),
        "Action required": count_of([c for c in changes if c.action_required]),
        "Deprecations": count_of([c for c in changes if "deprecation" in c.kinds]),
        "CVEs": count_groups(group_by(changes, subject.cves)),
        "KEPs": count_groups(group_by(changes, lambda change: change.keps)),
        "Feature gates": count_groups(group_by(changes, subject.gates)),
    }
    if subject.is_people:
        picked = [change for change in subject.picked_for_others if period.has(change.iri)]
        return counts | {"Backported for others": count_of(picked)}
    authors = group_by(changes, subject.authors)
    core = fewest_for_half({login: count.changes for login, count in authors.items()})
    return counts | {
        "Authors": count_groups(authors),
        "First-time contributors": count_groups(_newcomers(subject, period)),
        "People behind half the changes": count_groups({login: authors[login] for login in core}),
    }


def by_release(subject: Subject, period: Period) -> Section:
    """Each change once: under its main-branch line if the period has it, else its newest."""
    # Another period has other releases, so there is nothing to set beside them.
    figures = [Figure(name, count) for name, count in _by_place(subject, period).items()]
    remark = "Each change once, under its main-branch release if that is in the period."
    return Section("By release", figures, remark, chart=True)


def _by_place(subject: Subject, period: Period) -> Counts:
    inside = {change: _place(change, period) for change in subject.within(period)}
    one_line = len({v.line for v in inside.values() if v}) == 1 and period.releases is not None
    places: dict[tuple[str, Version | None], list[Change]] = defaultdict(list)
    for change, version in inside.items():
        place = version and (version.final if one_line else Version(*version.line))
        places[change.project, place].append(change)
    counts = {}
    for project, place in sorted(places, key=lambda key: (key[0], key[1] or ())):
        name = "unknown" if not place else str(place) if one_line else line_name(place.line)
        name = f"{project.split('/')[1]} {name}" if len(subject.projects) > 1 else name
        counts[name] = count_of(places[project, place])
    return counts


def _place(change: Change, period: Period) -> Version | None:
    inside = [
        version
        for version in change.releases
        if period.releases is None or release_iri(change.project, version) in period.releases
    ]
    return next((version for version in inside if version.on_main), inside[-1] if inside else None)


def by_kind(subject: Subject, period: Period) -> Section:
    def measure(period: Period) -> Counts:
        return group_by(subject.within(period), lambda change: change.kinds or ["no kind given"])

    return compared("By kind", period, measure, chart=True)


def reach(subject: Subject, period: Period) -> Section:
    def measure(period: Period) -> Counts:
        changes = subject.within(period)
        counts = {
            label: count_of([change for change in changes if len(change.backported_to) in span])
            for label, span in (
                ("Backported to 1 line", range(1, 2)),
                ("Backported to 2 lines", range(2, 3)),
                ("Backported to 3 or more lines", range(3, 10**6)),
            )
        }
        picked = (change for change in changes if change.backported_to)
        leads = {c.iri: days for c in picked if (days := _lead(subject.session, c)) is not None}
        if leads:
            label = "Median days from the first backport to the main-branch release"
            counts[label] = Count(median(leads.values()), tuple(leads), is_measure=True)
        return counts

    return compared("Reach", period, measure, "Days are counted where both releases have dates.")


def _lead(session: Session, change: Change) -> int | None:
    backports = [one.release for one in change.entries if one.role == "backport"]
    timeline = timeline_of(session, change.project)
    first = min(filter(None, map(timeline.date, backports)), default=None)
    main = timeline.date(Version(*change.main_line)) if change.main_line else None
    return days_between(first, main)


def top_authors(subject: Subject, period: Period) -> Section:
    return _ranked("Top authors", subject, period, subject.authors, leads_to="author")


def members(subject: Subject, period: Period) -> Section:
    logins = {one.name.lower(): f"@{one.name}" for one in subject.members}

    def measure(period: Period) -> Counts:
        counts = group_by(
            subject.within(period),
            lambda change: filter(None, (logins.get(one.lower()) for one in change.authors)),
        )
        return counts | {login: NOTHING for login in logins.values() if login not in counts}

    remark = "A change of two members counts for each, and once for the team."
    return compared("Members", period, measure, remark, leads_to="author")


def first_time_contributors(subject: Subject, period: Period) -> Section:
    remark = f"Their first change in {subject.label}, as far back as the graph goes"
    remark += ", came in the newest line." if period.changes is None else "."
    return compared(
        "First-time contributors", period, partial(_newcomers, subject), remark, leads_to="author"
    )


def _newcomers(subject: Subject, period: Period) -> Counts:
    changes, first = subject.within(period), subject.first_changes
    if period.changes is None:
        newest = max((change.new_in for change in changes if change.new_in), default=None)
        since = newest and line_start(newest.line)
        changes = [
            change for change in changes if since and change.new_in and change.new_in >= since
        ]
    inside = {change for change in changes if period.is_home_of(change)}
    return group_by(changes, lambda c: [p for p in subject.authors(c) if first.get(p) in inside])


def backporters(subject: Subject, period: Period) -> Section:
    remark = "Listed on a backport of someone else's change."
    return _ranked(
        "Backporters", subject, period, lambda c: subject.people(c.backporters), remark, "author"
    )


def robots(subject: Subject, period: Period) -> Section:
    def logins(change: Change) -> list[str]:
        everyone = [*change.authors, *change.backporters]
        return [f"@{login}" for login in everyone if author_iri(login) in subject.bots]

    return _ranked("Bots", subject, period, logins)


def top_components(subject: Subject, period: Period) -> Section:
    own = subject.nodes.union(*(subject.parents[node] for node in subject.nodes))

    def names(change: Change) -> list[str]:
        return [local_name(node) for node in change.components if node not in own]

    return _ranked("Top components", subject, period, names, leads_to="component")


def top_sigs(subject: Subject, period: Period) -> Section:
    def labels(change: Change) -> list[str]:
        return [sig_label(local_name(node)) for node in change.sigs if node not in subject.nodes]

    return _ranked(
        "Partner SIGs" if subject.kind == "sig" else "SIGs", subject, period, labels, leads_to="sig"
    )


def named_cves(subject: Subject, period: Period) -> Section:
    return _ranked("CVEs", subject, period, lambda change: map(local_name, subject.cves(change)))


def named_keps(subject: Subject, period: Period) -> Section:
    return _ranked("KEPs", subject, period, lambda change: map(local_name, change.keps))


def named_gates(subject: Subject, period: Period) -> Section:
    return _ranked("Feature gates", subject, period, lambda c: map(local_name, subject.gates(c)))


def network_position(subject: Subject, period: Period) -> Section:
    measure = partial(position, subject.session, subject.kind, subject.members[0].iri)
    return compared("Collaboration network", period, measure, _NETWORK_REMARKS[subject.kind])


def label_coverage(subject: Subject, period: Period) -> Section:
    def measure(period: Period) -> Counts:
        changes = subject.within(period)
        return {
            "Changes with a SIG": count_of([c for c in changes if c.sigs]),
            "Changes with a kind": count_of([c for c in changes if c.kinds]),
            "Changes with a component": count_of([c for c in changes if c.components]),
            "Changes with an author": count_of([c for c in changes if c.authors]),
        }

    remark = "A change with no label is in no SIG's or component's report."
    return compared("Label coverage", period, measure, remark)


def sections_for(subject: Subject, is_whole: bool) -> list[Callable[[Subject, Period], Section]]:
    is_author = subject.is_people
    if not is_whole:
        people = [top_authors, first_time_contributors, backporters]
        return [summary, *([members] if subject.is_team else [] if is_author else people)]
    of_git = [merged_prs] if is_author else [merged_prs, delays, uneven_cherry_picks]
    return [
        *(summary, by_release, by_kind, reach),
        *([members] if subject.is_team else []),
        *(of_git if projects_with_git(subject) else ()),
        *([] if is_author else [top_authors, first_time_contributors, backporters, robots]),
        *(top_components, top_sigs, named_cves, named_keps, named_gates),
        *([] if subject.is_team else [network_position]),
        label_coverage,
    ]
