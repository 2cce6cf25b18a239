"""Who and what shares changes: the counts behind experts, collaborators, rankings and views."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import TypeVar

from relgraph.graph.rdf.vocabulary import Iri, local_name, term
from relgraph.queries.store.filters import NO_FILTERS, Selection
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session

K = TypeVar("K")

RELATIONS = {"sig": "sig", "component": "component", "author": "originalAuthor"}
KINDS = {"sig": "Sig", "component": "Component", "author": "Author"}


_CHANGE_LABELS = Query[tuple[Iri, Iri]]("change_labels")
_BACKPORTED = Query[tuple[Iri]]("backported")
_BOTS = Query[tuple[Iri]]("bots")
_PARENTS = Query[tuple[Iri, Iri]]("parents")
_NAMED = Query[tuple[Iri, Iri]]("named_by_changes")

# Changes and their nodes, both in order.
Labels = Mapping[Iri, Sequence[Iri]]


def labels_by_change(session: Session, relation: str, selection: Selection = NO_FILTERS) -> Labels:
    """For each change that fits the filters, the nodes that it has through a relation."""
    if patterns := selection.sparql:
        return _inverted(_by_node(session.run(_CHANGE_LABELS, patterns, relation=[term(relation)])))
    return session.cached(
        (_CHANGE_LABELS, relation),
        lambda: _inverted(_changes_by(session, _CHANGE_LABELS, "change", relation)),
    )


def named_by_changes(session: Session, relation: str) -> Labels:
    """Like `labels_by_change`, for what a change's entries name: CVEs, gates, flags, metrics."""
    return session.cached((_NAMED, relation), lambda: _inverted(changes_by_name(session, relation)))


def changes_by_label(session: Session, relation: str) -> Mapping[Iri, Set[str]]:
    """For each SIG, component or author, its changes."""
    return _changes_by(session, _CHANGE_LABELS, "change", relation)


def changes_by_name(session: Session, relation: str) -> Mapping[Iri, Set[str]]:
    """For each thing that entries name through a relation, their changes."""
    return _changes_by(session, _NAMED, "entry", relation)


def _changes_by(
    session: Session, query: Query[tuple[Iri, Iri]], kind: str, relation: str
) -> Mapping[Iri, Set[str]]:
    if tables := session.lookups:
        return tables.changes_by(kind, relation)
    return _by_node(session.run(query, relation=[term(relation)]))


def _by_node(rows: Iterable[tuple[Iri, Iri]]) -> dict[Iri, set[str]]:
    changes: dict[Iri, set[str]] = defaultdict(set)
    for change, node in rows:
        changes[node].add(change)
    return changes


def _inverted(changes_by_node: Mapping[Iri, Set[str]]) -> Labels:
    found = defaultdict(list)
    for node in sorted(changes_by_node):
        for change in changes_by_node[node]:
            found[change].append(node)
    return {Iri(change): tuple(found[change]) for change in sorted(found)}


def bots(session: Session) -> set[Iri]:
    return {node for (node,) in session.run_cached(_BOTS)}


def ancestors(session: Session) -> dict[Iri, set[Iri]]:
    """Each component's parents, and theirs."""
    parents = {row[0]: row[1] for row in session.run_cached(_PARENTS)}
    found: dict[Iri, set[Iri]] = defaultdict(set)
    for component in parents:
        node = component
        while node in parents:
            node = parents[node]
            found[component].add(node)
    return found


def fewest_for_half(changes_by_person: Mapping[K, Iterable[object]]) -> list[K]:
    """The busiest people, as few as together have half of all the changes."""
    work = {person: set(changes) for person, changes in changes_by_person.items()}
    total = len(set().union(*work.values()))
    covered: set[object] = set()
    people = []
    for person in sorted(work, key=lambda person: (-len(work[person]), str(person))):
        if 2 * len(covered) >= total:
            break
        people.append(person)
        covered |= work[person]
    return people


def most_specific(components: Sequence[Iri], parents: Mapping[Iri, set[Iri]]) -> list[Iri]:
    """The components less those that are only there as another's ancestor."""
    implied = {above for component in components for above in parents.get(component, ())}
    return [component for component in components if component not in implied]


def origin_numbers(changes: Iterable[Iri]) -> list[int]:
    """The PR that each change is named for, newest first."""
    return sorted((int(key) for key in map(local_name, changes) if key.isdecimal()), reverse=True)


def backported(session: Session) -> set[Iri]:
    return {change for (change,) in session.run_cached(_BACKPORTED)}
