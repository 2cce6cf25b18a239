"""An author's, SIG's or component's position in the collaboration network."""

from collections import defaultdict
from itertools import chain, combinations

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.engine.session import Session
from relgraph.queries.records.labels import RELATIONS, labels_by_change, most_specific
from relgraph.queries.reports.figures import Count
from relgraph.queries.reports.periods import Period


class Network:
    """SIGs and components are tied by a shared change; authors, by a shared component."""

    def __init__(
        self, session: Session, kind: str, parents: dict[Iri, set[Iri]], bots: set[Iri]
    ) -> None:
        self.kind = kind
        self.members = labels_by_change(session, RELATIONS[kind])
        self.parents = parents
        self.bots = bots
        self.components = labels_by_change(session, "component") if kind == "author" else {}

    def position(self, node: Iri, period: Period) -> dict[str, Count]:
        graph: dict[Iri, set[Iri]] = defaultdict(set)
        people: set[Iri] = set()
        ties = []
        for change, members in self.members.items():
            if period.has(change):
                edges = self._edges(change, members)
                for one, other in edges:
                    graph[one].add(other)
                    graph[other].add(one)
                people.update(set(members) - self.bots)
                ties += [change] if edges and node in members and node in chain(*edges) else []
        if node not in graph:
            return {}
        if self.kind == "author":
            partners = {
                person: len(set().union(*(graph[part] for part in graph[person]))) - 1
                for person in people & graph.keys()
            }
        else:
            partners = {member: len(graph[member]) for member in graph}
        rank = 1 + sum(count > partners[node] for count in partners.values())
        return {
            "Direct partners": Count(partners[node], tuple(ties)),
            "Rank by number of partners": Count(rank, tuple(ties)),
        }

    def _edges(self, change: Iri, members: list[Iri]) -> list[tuple[Iri, Iri]]:
        if self.kind == "author":
            parts = most_specific(self.components.get(change, []), self.parents)
            return [
                (person, part) for person in members if person not in self.bots for part in parts
            ]
        return [
            (one, other)
            for one, other in combinations(members, 2)
            if one not in self.parents.get(other, ()) and other not in self.parents.get(one, ())
        ]
