"""Loads any node's own properties, and its links."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import Iri, local_name, term
from relgraph.queries.store.backends.rows import Value
from relgraph.queries.store.lookups import Lookups
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session

EDGES = Query[tuple[str, Iri, Value]]("show")
_FACTS = Query[tuple[Iri, str]]("facts")
_NAMED = Query[tuple[Iri]]("named")
_RELEASE_CONTENTS = Query[tuple[Iri]]("release_contents")


class Edge(NamedTuple):
    # "out" for a node's own property, "in" for one that points at it.
    direction: str
    relation: str
    value: Value


class Link(NamedTuple):
    change: Iri
    relation: Iri
    node: Iri


def _links(tables: Lookups) -> Iterator[tuple[Iri, Iri, Iri]]:
    for kind, names in (
        ("change", ("originalAuthor", "sig", "component", "kep", "revertedBy")),
        ("entry", ("featureGate", "flag", "metric", "vulnerability")),
    ):
        for name, relation in zip(names, map(term, names), strict=True):
            yield from ((change, relation, node) for change, node in tables.pairs(kind, name))
    including = defaultdict(list)
    for change, pr in tables.pairs("change", "includes"):
        including[pr].append(change)
    for change, pr in tables.pairs("entry", "mentions"):
        yield from ((change, term("mentions"), node) for node in including[pr])


LINKS = Query[tuple[Iri, Iri, Iri]]("path", _links)


def links_of_changes(session: Session) -> list[Link]:
    """From every change to what it names."""
    return list(map(Link._make, sorted(set(session.run(LINKS)))))


def edges_of(session: Session, node: Iri) -> list[Edge]:
    rows = session.run(EDGES, node=[node])
    return [Edge(direction, local_name(relation), value) for direction, relation, value in rows]


def facts_of(session: Session, node: Iri) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for relation, value in sorted(session.run(_FACTS, node=[node]), key=str):
        found.setdefault(local_name(relation), []).append(value)
    return found


def named_by(session: Session, change: Iri) -> list[Iri]:
    """The CVEs, gates, flags, metrics and APIs that its notes name."""
    return [node for (node,) in session.run(_NAMED, change=[change])]


def release_contents(session: Session, releases: list[Iri]) -> list[Iri]:
    """Their dependency changes, advisories and known issues."""
    return [node for (node,) in session.run(_RELEASE_CONTENTS, release=releases)]
