"""Counts what the graph has of a project."""

from collections import Counter
from typing import NamedTuple

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import GITHUB, Iri, project_iri, project_of
from relgraph.queries.store.lookups import Lookups
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of


def _note_counts(tables: Lookups, project: list[Iri]) -> list[tuple[str, int]]:
    name = project[0].removeprefix(GITHUB)
    own = {change for change in tables.nodes("change") if project_of(change) == name}
    roles = tables.changes_by("entry", "role")
    listed = own & set().union(*roles.values())

    def values(kind: str, relation: str) -> int:
        return sum(not listed.isdisjoint(of) for of in tables.changes_by(kind, relation).values())

    def having(relation: str) -> int:
        return len(own & set().union(*tables.changes_by("change", relation).values()))

    return [
        ("entries", sum(project_of(entry) == name for entry in tables.nodes("entry"))),
        ("changes", len(listed)),
        ("backported", len(listed & roles.get("backport", set()))),
        ("pull_requests", values("change", "includes")),
        ("authors", values("entry", "author")),
        ("with_sig", having("sig")),
        ("with_component", having("component")),
    ]


COUNTS = Query[tuple[str, int]]("stats", _note_counts)
_OTHER_COUNTS = Query[tuple[str, int]]("stats_beside_notes")
_HISTORY = Query[tuple[str, str]]("project_history")
_LATER_PATCHES = Query[tuple[str]]("later_patches")
_LATEST = Query[tuple[str]]("latest_published")


class ProjectFacts(NamedTuple):
    counts: Counter[str]
    # running or branches, and what shows it. None for a graph of format 1.
    history: str | None
    history_evidence: str | None
    # The newest release that a file of dates knows.
    latest_published: Version | None


def project_facts(session: Session, project: str) -> ProjectFacts:
    node = [project_iri(project)]
    counts = dict(session.run(COUNTS, project=node) + session.run(_OTHER_COUNTS, project=node))
    history, evidence = next(iter(session.run(_HISTORY, project=node)), (None, None))
    return ProjectFacts(Counter(counts), history, evidence, latest_published(session, project))


def later_patches(session: Session, project: str) -> list[Version]:
    """Those that are known to be out, and whose notes the graph lacks."""
    rows = session.run_cached(_LATER_PATCHES, project=[project_iri(project)])
    return [version_of(version) for (version,) in rows]


def latest_published(session: Session, project: str) -> Version | None:
    rows = session.run_cached(_LATEST, project=[project_iri(project)])
    return next((version_of(version) for (version,) in rows), None)
