"""Finds the changes that are tied to an entity, or that fit the filters."""

from collections.abc import Iterable
from dataclasses import replace

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import Iri, project_of
from relgraph.graph.support.text import says_nothing
from relgraph.queries.store.backends.rows import Value
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.filters import NO_FILTERS, Selection
from relgraph.queries.store.lookups import Lookups
from relgraph.queries.store.names import Entity
from relgraph.queries.store.query import Query, values
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline

CHANGES = Query[tuple[Iri]]("changes")
_ANY = Query[tuple[Iri]]("any_changes")
# These give the same changes, with a column and a comment that explain their question.
WITH_SIGS = Query[tuple[Iri, Iri | None]]("collaborators")
WITH_AUTHORS = Query[tuple[Iri, Iri | None]]("experts")
WITH_SUMMARIES = Query[tuple[Iri, str]]("history")

_WITH_REVERTS = Query[tuple[Iri]]("reverted")


def _listed_in(tables: Lookups, release: list[Iri]) -> set[tuple[Iri]]:
    listed = tables.changes_by("entry", "release")
    return {(Iri(change),) for one in release for change in listed.get(one, ())}


LISTED = Query[tuple[Iri]]("upgrade", _listed_in)
LISTED_IN_PATCHES = Query[tuple[Iri]]("gaps", _listed_in)
_MERGED = Query[tuple[Iri]]("merged")
CHERRY_PICKED = Query[tuple[Iri]]("cherry_picked")
_BACKPORTED_BY = Query[tuple[Iri]]("backported_by")
_SAYING_NOTHING = Query[tuple[Iri]]("saying_nothing")
_FIRST_FORMAT_THAT_MARKS_THOSE = 3
_SHORT = Query[tuple[Iri, str]]("short_summaries")
_MENTIONING = Query[tuple[Iri]]("mentioning")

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


def about(entity: Entity, selection: Selection) -> Selection:
    """The selection, narrowed to the changes that are tied to a thing."""
    if entity.kind in _RELATIONS:
        tie = f"?change rg:{_RELATIONS[entity.kind]} ?thing"
    else:
        tie = f"?naming rg:{_ENTRY_RELATIONS[entity.kind]} ?thing ; rg:change ?change"
    pattern = f"  {values('thing', [entity.iri])}\n  {tie} .\n"
    return replace(selection, patterns=[pattern, *selection.patterns])


def changes_about(session: Session, entity: Entity, selection: Selection = NO_FILTERS) -> list[Iri]:
    """Only a PR leads to a change with no note."""
    tables, relation = session.lookups, _RELATIONS.get(entity.kind, "")
    if tables and not selection.restricts and entity.kind in ("Sig", "Component", "Author"):
        return sorted(map(Iri, tables.changes_by("change", relation).get(entity.iri, ())))
    query = _ANY if entity.kind == "PullRequest" else CHANGES
    return matching(session, about(entity, selection), query)


def all_changes(session: Session) -> list[Change]:
    """Those with no note too."""
    return load_changes(session, matching(session, NO_FILTERS, _ANY))


def matching(
    session: Session,
    selection: Selection = NO_FILTERS,
    query: Query[tuple[Iri, *tuple[Value, ...]]] = CHANGES,
) -> list[Iri]:
    return sorted({row[0] for row in session.run(query, selection.sparql)})


def changes_in(
    session: Session,
    releases: list[Iri],
    selection: Selection = NO_FILTERS,
    how: Query[tuple[Iri]] = LISTED,
) -> set[Iri]:
    """Those that the releases list, or that their tags bring."""
    return {row[0] for row in session.run(how, selection.sparql, release=releases)}


def backported_by(session: Session, author: Iri) -> set[Iri]:
    return {change for (change,) in session.run(_BACKPORTED_BY, author=[author])}


def saying_nothing(session: Session) -> list[Iri]:
    """The changes whose note is only "NONE" or the like."""
    if session.format >= _FIRST_FORMAT_THAT_MARKS_THOSE:
        return [change for (change,) in session.run_cached(_SAYING_NOTHING)]
    return [change for change, summary in session.run_cached(_SHORT) if says_nothing(summary)]


def changes_of_kind(session: Session, project: str, kind: str) -> list[Change]:
    selection = Selection()
    selection.require("kind", kind)
    changes = load_changes(session, matching(session, selection))
    return [one for one in changes if one.project == project]


def reverted_changes(session: Session) -> list[Iri]:
    """Those that a revert or a re-land bears on."""
    return matching(session, NO_FILTERS, _WITH_REVERTS)


def mentioning(session: Session, prs: list[Iri]) -> set[Iri]:
    return {change for (change,) in session.run(_MENTIONING, pr=prs)}


def changes_that_may_differ(
    session: Session,
    timeline: Timeline,
    releases: Iterable[Version],
    tags: Iterable[Version],
    selection: Selection,
) -> list[Change]:
    """What these releases list or these tags bring, and what any reverts or brings back."""
    merged = changes_in(session, timeline.iris(sorted(tags)), selection, _MERGED)
    listed = changes_in(session, timeline.iris(sorted(releases)), selection)
    reverted = matching(session, selection, _WITH_REVERTS)
    own = (one for one in reverted if project_of(one) == timeline.project)
    changes = load_changes(session, [*listed, *merged, *own])
    return [change for change in changes if change.prs or not change.unlisted]
