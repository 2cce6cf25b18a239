"""Counts the figures of an author's, SIG's or component's report."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date
from statistics import median

from relgraph.graph.errors import RelgraphError
from relgraph.graph.linking.sigs import sig_label
from relgraph.graph.versions import Version, line_name
from relgraph.graph.vocabulary import Iri, author_iri, local_name, release_iri
from relgraph.queries.changes import Change, about, load_changes, matching
from relgraph.queries.collaboration import ancestors, bots, fewest_for_half, named_by_changes
from relgraph.queries.figures import (
    NOTHING,
    Count,
    Figure,
    Report,
    Section,
    count_of,
    counting_rules,
)
from relgraph.queries.names import Thing
from relgraph.queries.network import Network
from relgraph.queries.periods import Period
from relgraph.queries.session import Session
from relgraph.queries.timeline import timeline

_TOP = 12
_NETWORK_REMARKS = {
    "author": "Two authors are partners if they changed the same component in the period.",
    "sig": "Two SIGs are partners if a change of the period has both labels.",
    "component": "Two components are partners if a change of the period names both.",
}

Counts = dict[str, Count]
Measure = Callable[[list[Change], Period], Counts]


def impact_report(
    session: Session, kind: str, subject: Thing, period: Period, project: str | None
) -> Report:
    counter = _Counter(session, kind, subject, project, period)
    if counter.changes and all(change.project in period.undated for change in counter.changes):
        raise RelgraphError(
            f"A year needs release dates, and the releases of {subject.label} have none. "
            "Build the graph with release-dates.json."
        )
    sections = [section for section in counter.sections() if section.figures]
    behind = {
        node
        for section in sections
        for figure in section.figures
        for node in (*figure.now.changes, *(figure.previous or NOTHING).changes)
    }
    changes = [c for c in reversed([*counter.picked, *counter.changes]) if c.iri in behind]
    changes.sort(key=lambda change: not period.has(change.iri))
    rules = counting_rules(period, kind)
    return Report(
        kind, subject.label, period, sections, changes, rules, session.notes, session.is_sample
    )


def _grouped(changes: list[Change], labels: Callable[[Change], Iterable[str]]) -> Counts:
    groups: dict[str, list[Change]] = defaultdict(list)
    for change in changes:
        for label in dict.fromkeys(labels(change)):
            groups[label].append(change)
    ordered = sorted(groups, key=lambda label: (-len(groups[label]), label))
    return {label: count_of(groups[label]) for label in ordered}


def _distinct(groups: Counts) -> Count:
    """How many groups there are, with all their changes behind the number."""
    behind = dict.fromkeys(node for count in groups.values() for node in count.changes)
    return Count(len(groups), tuple(behind))


class _Counter:
    def __init__(
        self, session: Session, kind: str, subject: Thing, project: str | None, period: Period
    ) -> None:
        self.session, self.kind, self.subject, self.period = session, kind, subject, period
        self.changes = self._load(matching(session, about(subject)), project)
        picked = {row[0] for row in session.run("lookups/backported_by", author=[subject.iri])}
        self.picked = self._load(picked - {change.iri for change in self.changes}, project)
        self.bots = bots(session)
        self.parents = ancestors(session)
        self.cves = named_by_changes(session, "vulnerability")
        self.gates = named_by_changes(session, "featureGate")
        self.network = Network(session, kind, self.parents, self.bots)
        self.several_projects = len({change.project for change in self.changes}) > 1

    def _load(self, nodes: Iterable[Iri], project: str | None) -> list[Change]:
        return [c for c in load_changes(self.session, nodes) if project in (None, c.project)]

    def sections(self) -> list[Section]:
        section = self._section
        by = self._by
        sigs = "SIGs" if self.kind != "sig" else "Partner SIGs"
        people = [] if self.kind == "author" else self._people_sections()
        return [
            section("Summary", self._summary),
            self._by_release(),
            section("By kind", by(lambda c: c.facts["kind"] or ["no kind given"]), chart=True),
            section("Reach", self._reach, "Days are counted where both releases have dates."),
            *people,
            section("Top components", by(self._components), top=_TOP),
            section(sigs, by(self._sigs), top=_TOP),
            section("CVEs", by(lambda c: map(local_name, self.cves.get(c.iri, ()))), top=_TOP),
            section("KEPs", by(lambda c: c.names("kep")), top=_TOP),
            section(
                "Feature gates", by(lambda c: map(local_name, self.gates.get(c.iri, ()))), top=_TOP
            ),
            section(
                "Collaboration network",
                lambda _, period: self.network.position(self.subject.iri, period),
                _NETWORK_REMARKS[self.kind],
            ),
            section(
                "Label coverage",
                self._coverage,
                "A change with no label is in no SIG's or component's report.",
            ),
        ]

    def _people_sections(self) -> list[Section]:
        first_time = f"Their first change in {self.subject.label}, as far back as the graph goes"
        first_time += ", came in the newest line." if self.period.changes is None else "."
        return [
            self._section("Top authors", self._by(self._people), top=_TOP),
            self._section("First-time contributors", self._newcomers, first_time, top=_TOP),
            self._section(
                "Backporters",
                self._by(self._backporters),
                "Listed on a backport of someone else's change.",
                top=_TOP,
            ),
            self._section("Bots", self._by(self._bots), top=_TOP),
        ]

    @staticmethod
    def _by(labels: Callable[[Change], Iterable[str]]) -> Measure:
        return lambda changes, _: _grouped(changes, labels)

    def _within(self, period: Period) -> list[Change]:
        return [change for change in self.changes if period.has(change.iri)]

    def _section(
        self,
        title: str,
        measure: Measure,
        remark: str = "",
        top: int | None = None,
        chart: bool = False,
    ) -> Section:
        now = measure(self._within(self.period), self.period)
        earlier = self.period.previous
        before = measure(self._within(earlier), earlier) if earlier else {}
        figures = [
            Figure(label, count, before.get(label, NOTHING) if earlier else None)
            for label, count in now.items()
        ]
        if top and len(figures) > top:
            remark = f"The first {top} of {len(figures)}. {remark}".strip()
        return Section(title, figures[:top], remark, chart)

    def _summary(self, changes: list[Change], period: Period) -> Counts:
        def those(test: Callable[[Change], object]) -> Count:
            return count_of([change for change in changes if test(change)])

        counts = {"Changes": count_of(changes)}
        if self.kind == "sig":
            shared = sum(1 / len(change.facts["sig"]) for change in changes)
            counts["Changes, shared among SIGs"] = Count(
                round(shared, 1), counts["Changes"].changes
            )
        counts |= {
            "Backported": those(_is_backported),
            "Action required": those(lambda c: c.action_required),
            "Deprecations": those(lambda c: "deprecation" in c.facts["kind"]),
            "CVEs": _distinct(_grouped(changes, lambda c: self.cves.get(c.iri, ()))),
            "KEPs": _distinct(_grouped(changes, lambda c: c.facts["kep"])),
            "Feature gates": _distinct(_grouped(changes, lambda c: self.gates.get(c.iri, ()))),
        }
        if self.kind == "author":
            picked = [change for change in self.picked if period.has(change.iri)]
            return counts | {"Backported for others": count_of(picked)}
        authors = _grouped(changes, self._people)
        core = fewest_for_half({login: count.changes for login, count in authors.items()})
        return counts | {
            "Authors": _distinct(authors),
            "First-time contributors": _distinct(self._newcomers(changes, period)),
            "People behind half the changes": _distinct({login: authors[login] for login in core}),
        }

    def _by_release(self) -> Section:
        """Each change once: under its main-branch line if the period has it, else its newest."""
        figures = []
        for period in filter(None, (self.period.previous, self.period)):
            places: dict[tuple[str, Version | None], list[Change]] = defaultdict(list)
            inside = {change: self._place(change, period) for change in self._within(period)}
            one_line = (
                len({v.line for v in inside.values() if v}) == 1 and period.releases is not None
            )
            for change, version in inside.items():
                place = version and (version.final if one_line else Version(*version.line))
                places[change.project, place].append(change)
            for (project, place), changes in sorted(
                places.items(), key=lambda item: (item[0][0], item[0][1] or ())
            ):
                name = "unknown" if not place else str(place) if one_line else line_name(place.line)
                name = f"{project.split('/')[1]} {name}" if self.several_projects else name
                figures.append((name, period is self.period, count_of(changes)))
        now = {name: count for name, current, count in figures if current}
        before = {name: count for name, current, count in figures if not current}
        rows = [
            Figure(
                name,
                now.get(name, NOTHING),
                before.get(name, NOTHING) if self.period.previous else None,
            )
            for name in dict.fromkeys(name for name, _, _ in figures)
        ]
        return Section(
            "By release",
            rows,
            "Each change once, under its main-branch release if that is in the period.",
            chart=True,
        )

    @staticmethod
    def _place(change: Change, period: Period) -> Version | None:
        inside = [
            version
            for version in change.releases
            if period.releases is None or release_iri(change.project, version) in period.releases
        ]
        return next(
            (version for version in inside if version.on_main), inside[-1] if inside else None
        )

    def _reach(self, changes: list[Change], _: Period) -> Counts:
        counts = {
            label: count_of([change for change in changes if len(change.backported_to) in span])
            for label, span in (
                ("Backported to 1 line", range(1, 2)),
                ("Backported to 2 lines", range(2, 3)),
                ("Backported to 3 or more lines", range(3, 10**6)),
            )
        }
        leads = {change.iri: days for change in changes if (days := self._lead(change)) is not None}
        if leads:
            label = "Median days from the first backport to the main-branch release"
            counts[label] = Count(median(leads.values()), tuple(leads))
        return counts

    def _lead(self, change: Change) -> int | None:
        known = timeline(self.session, change.project)
        picks = [
            day
            for one in change.listings
            if one.role == "backport" and (day := known.date(one.release))
        ]
        main = known.date(Version(*change.main_line)) if change.main_line else None
        return (
            (date.fromisoformat(main) - date.fromisoformat(min(picks))).days
            if picks and main
            else None
        )

    def _newcomers(self, changes: list[Change], period: Period) -> Counts:
        if period.changes is None:
            newest = max((change.home.line for change in changes if change.home), default=None)
            changes = [change for change in changes if change.home and change.home.line == newest]
        first: dict[str, Change] = {}
        for change in self.changes:
            for login in self._people(change) if change.home else ():
                first.setdefault(login, change)
        inside = {change for change in changes if period.is_home_of(change)}
        return _grouped(changes, lambda c: [p for p in self._people(c) if first.get(p) in inside])

    def _coverage(self, changes: list[Change], _: Period) -> Counts:
        relations = {
            "a SIG": "sig",
            "a kind": "kind",
            "a component": "component",
            "an author": "originalAuthor",
        }
        return {
            f"Changes with {what}": count_of(
                [change for change in changes if change.facts[relation]]
            )
            for what, relation in relations.items()
        }

    def _people(self, change: Change) -> list[str]:
        return [f"@{login}" for login in change.authors if author_iri(login) not in self.bots]

    def _backporters(self, change: Change) -> list[str]:
        logins = (one.backporter for one in change.listings if one.backporter)
        return [f"@{login}" for login in logins if author_iri(login) not in self.bots]

    def _bots(self, change: Change) -> list[str]:
        logins = [*change.authors, *(one.backporter for one in change.listings if one.backporter)]
        return [f"@{login}" for login in logins if author_iri(login) in self.bots]

    def _components(self, change: Change) -> list[str]:
        own = {self.subject.iri, *self.parents[self.subject.iri]}
        return [local_name(node) for node in change.facts["component"] if node not in own]

    def _sigs(self, change: Change) -> list[str]:
        return [
            sig_label(local_name(node)) for node in change.facts["sig"] if node != self.subject.iri
        ]


def _is_backported(change: Change) -> bool:
    return any(listing.role == "backport" for listing in change.listings)
