"""Finds the changes that are tied to an entity, or that fit the filters."""

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.storage.lookups import Lookups
from relgraph.queries.engine.rows import Value
from relgraph.queries.engine.session import Query, Session, values
from relgraph.queries.records.names import Entity

CHANGES = Query[tuple[Iri]](__file__, "changes")
_ANY = Query[tuple[Iri]](__file__, "any_changes")

# How a change is tied to each kind of thing: directly, or through one of its entries.
_RELATIONS = {
    "Sig": "sig",
    "Component": "component",
    "Author": "originalAuthor",
    "Kep": "kep",
    "PullRequest": "includes",
    "Project": "project",
    "Interface": "removes|rg:changesDefaultOf",
}

_ENTRY_RELATIONS = {
    "FeatureGate": "featureGate",
    "Flag": "flag",
    "Metric": "metric",
    "Api": "api",
    "Vulnerability": "vulnerability",
    "Release": "release",
}

KINDS_WITH_CHANGES = (*_RELATIONS, *_ENTRY_RELATIONS)


def about(entity: Entity) -> str:
    """The SPARQL pattern that ties `?change` to a thing."""
    binding = f"  {values('thing', [entity.iri])}\n"
    if entity.kind in _RELATIONS:
        return f"{binding}  ?change rg:{_RELATIONS[entity.kind]} ?thing .\n"
    return f"{binding}  ?naming rg:{_ENTRY_RELATIONS[entity.kind]} ?thing ; rg:change ?change .\n"


def changes_about(session: Session, entity: Entity, patterns: str = "") -> list[Iri]:
    """Only a PR leads to a change with no note."""
    tables, relation = session.lookups, _RELATIONS.get(entity.kind, "")
    if tables and not patterns and entity.kind in ("Sig", "Component", "Author"):
        return sorted(map(Iri, tables.changes_by("change", relation).get(entity.iri, ())))
    query = _ANY if entity.kind == "PullRequest" else CHANGES
    return matching(session, about(entity) + patterns, query)


def listed_in(tables: Lookups, release: list[Iri]) -> set[tuple[Iri]]:
    """The shortcut of a query for the changes that some releases list."""
    listed = tables.changes_by("entry", "release")
    return {(Iri(change),) for one in release for change in listed.get(one, ())}


def matching(
    session: Session, patterns: str, query: Query[tuple[Iri, *tuple[Value, ...]]] = CHANGES
) -> list[Iri]:
    """The changes that fit these patterns."""
    return sorted({row[0] for row in session.run(query, patterns)})
