"""Whom or what a report is about: its changes, and the ways to group them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property

from relgraph.graph.rdf.vocabulary import Iri, author_iri, local_name
from relgraph.queries.reports.counting import Counting
from relgraph.queries.reports.figures import Count
from relgraph.queries.reports.periods import Period
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.labels import ancestors, bots, named_by_changes
from relgraph.queries.store.matching import backported_by, changes_about
from relgraph.queries.store.names import Entity
from relgraph.queries.store.session import Session

Counts = dict[str, Count]


class Subject:
    def __init__(
        self, session: Session, kind: str, label: str, members: list[Entity], project: str | None
    ) -> None:
        """Only a team, or a list of authors, has more members than one."""

        def load(nodes: Iterable[Iri]) -> list[Change]:
            return [c for c in load_changes(session, nodes) if project in (None, c.project)]

        self.session, self.kind, self.label, self.members = session, kind, label, members
        self.nodes = {one.iri for one in members}
        self.is_people = kind in ("author", "team")
        self.is_team = kind == "team" or len(members) > 1
        self.changes = load(node for one in members for node in changes_about(session, one))
        self.projects = {change.project for change in self.changes}
        picked = {node for one in members for node in backported_by(session, one.iri)}
        self.picked_for_others = load(picked - {change.iri for change in self.changes})
        self.bots = bots(session)
        self.parents = ancestors(session)
        self._cves = named_by_changes(session, "vulnerability")
        self._gates = named_by_changes(session, "featureGate")
        self._counting = Counting(session, self.changes)
        # Most sections ask for these.
        self.within = cache(self._within)
        self.authors = {one: self.people(one.authors) for one in self.changes}.__getitem__

    def _within(self, period: Period) -> Sequence[Change]:
        """Those that count."""
        inside = {change.iri: change for change in self.changes if period.has(change.iri)}
        return [inside[node] for node in self._counting.counted(inside)]

    def reverted(self, period: Period) -> list[Change]:
        return [one for one in self.changes if self.is_reverted(one) and period.has(one.iri)]

    def is_reverted(self, change: Change) -> bool:
        return change.iri in self._counting.reverted

    @cached_property
    def first_changes(self) -> dict[str, Change]:
        """Each author's oldest change with a known release."""
        dated = (change for change in reversed(self.changes) if change.new_in)
        return {login: change for change in dated for login in self.authors(change)}

    def cves(self, change: Change) -> Sequence[Iri]:
        return self._cves.get(change.iri, ())

    def gates(self, change: Change) -> Sequence[Iri]:
        return self._gates.get(change.iri, ())

    def people(self, logins: Iterable[str]) -> list[str]:
        return [f"@{login}" for login in logins if author_iri(login) not in self.bots]


def group_by(changes: Iterable[Change], labels: Callable[[Change], Iterable[str]]) -> Counts:
    groups: dict[str, dict[Iri, None]] = defaultdict(dict)
    for change in changes:
        for label in labels(change):
            groups[label][change.iri] = None
    ordered = sorted(groups, key=lambda label: (-len(groups[label]), label))
    return {label: Count(len(groups[label]), tuple(groups[label])) for label in ordered}


def count_groups(groups: Counts) -> Count:
    """How many groups there are, with all their changes behind the number."""
    counted = dict.fromkeys(node for count in groups.values() for node in count.changes)
    members = ((local_name(k) if isinstance(k, Iri) else k, v.changes) for k, v in groups.items())
    return Count(len(groups), tuple(counted), tuple(members))
