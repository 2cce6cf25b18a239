"""Who and what shares changes: the counts behind experts, collaborators, rankings and views."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import TypeVar

from relgraph.graph.rdf.vocabulary import Iri, local_name, term
from relgraph.queries.engine.session import Query, Session

K = TypeVar("K")

RELATIONS = {"sig": "sig", "component": "component", "author": "originalAuthor"}
KINDS = {"sig": "Sig", "component": "Component", "author": "Author"}


_CHANGE_LABELS = Query[tuple[Iri, Iri]](
    __file__,
    "change_labels",
    lambda tables, relation: tables.pairs("change", local_name(*relation)),
)
_BACKPORTED = Query[tuple[Iri]](__file__, "backported")
_BOTS = Query[tuple[Iri]](__file__, "bots")
_PARENTS = Query[tuple[Iri, Iri]](__file__, "parents")
_NAMED = Query[tuple[Iri, Iri]](
    __file__,
    "named_by_changes",
    lambda tables, relation: tables.pairs("entry", local_name(*relation)),
)


def labels_by_change(session: Session, relation: str, patterns: str = "") -> dict[Iri, list[Iri]]:
    """For each change that fits the patterns, the nodes that it has through a relation."""
    return _grouped(set(session.run(_CHANGE_LABELS, patterns, relation=[term(relation)])))


def _grouped(rows: Iterable[tuple[Iri, Iri]]) -> dict[Iri, list[Iri]]:
    found = defaultdict(list)
    for change, node in rows:
        found[change].append(node)
    return {change: sorted(found[change]) for change in sorted(found)}


def bots(session: Session) -> set[Iri]:
    return {node for (node,) in session.run(_BOTS)}


def ancestors(session: Session) -> dict[Iri, set[Iri]]:
    """Each component's parents, and theirs."""
    parents = {row[0]: row[1] for row in session.run(_PARENTS)}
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


def named_by_changes(session: Session, relation: str) -> dict[Iri, list[Iri]]:
    """Like `labels_by_change`, for what a change's entries name: CVEs, gates, flags, metrics."""
    return _grouped(session.run(_NAMED, relation=[term(relation)]))


def most_specific(components: list[Iri], parents: Mapping[Iri, set[Iri]]) -> list[Iri]:
    """The components less those that are only there as another's ancestor."""
    implied = {above for component in components for above in parents.get(component, ())}
    return [component for component in components if component not in implied]


def origin_numbers(changes: Iterable[Iri]) -> list[int]:
    """The PR that each change is named for, newest first."""
    return sorted((int(key) for key in map(local_name, changes) if key.isdecimal()), reverse=True)


def backported(session: Session) -> set[Iri]:
    return {change for (change,) in session.run(_BACKPORTED)}
