"""An author's, SIG's or component's position in the collaboration network."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.queries.reports.figures import Count
from relgraph.queries.reports.periods import Period
from relgraph.queries.store.labels import RELATIONS, labels_by_change, most_specific
from relgraph.queries.store.session import Session

_Nodes = Sequence[Iri]


def _alike(session: Session, kind: str) -> dict[tuple[_Nodes, _Nodes], list[Iri]]:
    """The changes by their members and components. Thousands of them make the same ties."""
    components = labels_by_change(session, "component") if kind == "author" else {}
    alike = defaultdict(list)
    for change, members in labels_by_change(session, RELATIONS[kind]).items():
        alike[members, components.get(change, ())].append(change)
    return alike


class Network:
    """SIGs and components are tied by a shared change; authors, by a shared component."""

    def __init__(
        self, session: Session, kind: str, parents: dict[Iri, set[Iri]], bots: set[Iri]
    ) -> None:
        self.kind = kind
        self.parents = parents
        self.bots = bots
        self._alike = session.cached((Network, kind), lambda: _alike(session, kind))

    def position(self, node: Iri, period: Period) -> dict[str, Count]:
        graph: dict[Iri, set[Iri]] = defaultdict(set)
        people: set[Iri] = set()
        # The changes that tie each of its neighbours to it.
        ties: dict[Iri, list[Iri]] = defaultdict(list)
        for (members, components), alike in self._alike.items():
            if changes := [*filter(period.has, alike)]:
                for one, other in self._edges(members, components):
                    graph[one].add(other)
                    graph[other].add(one)
                    if node in (one, other):
                        ties[other if one == node else one] += changes
                people.update(members)
        if node not in graph:
            return {}
        own = tuple(sorted({change for changes in ties.values() for change in changes}))
        partners = dict(graph)
        if self.kind == "author":
            partners = {
                person: set().union(*(graph[part] for part in graph[person])) - {person}
                for person in (people - self.bots) & graph.keys()
            }
            ties = {
                other: sorted(
                    {change for part in graph[other] & graph[node] for change in ties[part]}
                )
                for other in partners[node]
            }
        order = sorted(ties, key=lambda other: (-len(ties[other]), other))
        ahead = sorted(
            (one for one in partners if len(partners[one]) > len(partners[node])),
            key=lambda one: (-len(partners[one]), one),
        )
        ranked = [
            (f"{local_name(one)} ({len(partners[one])} partners)", ()) for one in (*ahead, node)
        ]
        return {
            "Direct partners": Count(
                len(order), own, tuple((local_name(one), tuple(sorted(ties[one]))) for one in order)
            ),
            "Rank by number of partners": Count(len(ranked), own, tuple(ranked)),
        }

    def _edges(self, members: _Nodes, components: _Nodes) -> list[tuple[Iri, Iri]]:
        if self.kind == "author":
            parts = most_specific(components, self.parents)
            return [
                (person, part) for person in members if person not in self.bots for part in parts
            ]
        return [
            (one, other)
            for one, other in combinations(members, 2)
            if one not in self.parents.get(other, ()) and other not in self.parents.get(one, ())
        ]
