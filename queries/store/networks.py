"""Who and what is tied by shared changes: the networks behind reports, views and networkx."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import combinations, product

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.store.labels import (
    RELATIONS,
    ancestors,
    bots,
    labels_by_change,
    most_specific,
)
from relgraph.queries.store.session import Session

Pair = tuple[Iri, Iri]
_Nodes = Sequence[Iri]


def ties(session: Session, kind: str, is_wanted: Callable[[Iri], bool]) -> dict[Pair, list[Iri]]:
    """Each with its changes. SIGs and components are tied to one another, authors to components."""
    parents, automated = ancestors(session), bots(session)

    def pairs(members: _Nodes, components: _Nodes) -> Iterator[Pair]:
        if kind == "author":
            people = (one for one in members if one not in automated)
            return product(people, most_specific(components, parents))
        return (
            (one, other)
            for one, other in combinations(members, 2)
            if one not in parents.get(other, ()) and other not in parents.get(one, ())
        )

    found: dict[Pair, list[Iri]] = defaultdict(list)
    for labels, alike in session.cached((ties, kind), lambda: _alike(session, kind)).items():
        if changes := [*filter(is_wanted, alike)]:
            for pair in pairs(*labels):
                found[pair] += changes
    return found


def _alike(session: Session, kind: str) -> dict[tuple[_Nodes, _Nodes], list[Iri]]:
    """The changes by their members and components. Thousands of them make the same ties."""
    components = labels_by_change(session, "component") if kind == "author" else {}
    alike = defaultdict(list)
    for change, members in labels_by_change(session, RELATIONS[kind]).items():
        alike[members, components.get(change, ())].append(change)
    return alike


def people_ties(topics: Mapping[Iri, Collection[Iri]]) -> dict[Pair, dict[Iri, float]]:
    """For each two people, what both work on, rarest first. A topic of n people weighs 1/(n-1)."""
    crowds: dict[Iri, list[Iri]] = defaultdict(list)
    for person in sorted(topics):
        for topic in topics[person]:
            crowds[topic].append(person)
    found: dict[Pair, dict[Iri, float]] = defaultdict(dict)
    for topic in sorted(crowds, key=lambda one: (len(crowds[one]), one)):
        for pair in combinations(crowds[topic], 2):
            found[pair][topic] = 1 / (len(crowds[topic]) - 1)
    return found
