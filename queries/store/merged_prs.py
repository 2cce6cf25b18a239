"""Loads and counts the PRs that git has for a year, or for some releases."""

from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import Iri, project_iri, project_of
from relgraph.queries.store.query import Query, values
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of
from relgraph.queries.store.timeline import timeline_of

_COUNT = Query[tuple[int, int]]("merged_count")
_FROM_FORK = Query[tuple[Iri, Iri, bool | None]]("merged_from")


class MergedPr(NamedTuple):
    pr: Iri
    change: Iri
    unlisted: bool | None


class MergedCount(NamedTuple):
    merged: int
    unlisted: int


def merged_from(
    session: Session, fork: str, year: int | None, releases: set[Iri] | None
) -> list[MergedPr]:
    rows = session.run(_FROM_FORK, _period(session, year, releases), fork=[fork.lower()])
    return sorted(map(MergedPr._make, rows), key=lambda row: row[:2])


def count_merged(
    session: Session, projects: list[str], year: int | None, releases: set[Iri] | None
) -> MergedCount:
    rows = session.run(_COUNT, _period(session, year, releases), project=map(project_iri, projects))
    return MergedCount(sum(row[0] for row in rows), sum(row[1] for row in rows))


def _period(session: Session, year: int | None, releases: set[Iri] | None) -> str:
    if year:
        return f"  ?pr rg:merged ?merged FILTER (YEAR(?merged) = {year:d})\n"
    if not releases:
        return ""
    timeline = timeline_of(session, project_of(min(releases)))
    tags = timeline.iris(timeline.tags.leading_to(list(map(version_of, releases))))
    return f"  {values('came', tags)} ?pr rg:firstRelease ?came .\n"
