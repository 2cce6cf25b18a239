"""Loads the fixes of regressions, with where their notes say each came from."""

from collections import defaultdict
from typing import NamedTuple

from relgraph.graph.model.versions import Line, Version
from relgraph.graph.rdf.vocabulary import Iri, project_iri
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.filters import Selection
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of

REGRESSIONS = Query[tuple[Iri, Iri | None, str | None, str | None]]("regressions")


class Origin(NamedTuple):
    """A version that brought a regression. Each line's note may name its own."""

    version: Version
    # The line of the note that says so; None if it comes from a blamed change's entry.
    said_in: Line | None
    condition: str | None


class RegressionFix(NamedTuple):
    change: Change
    origins: list[Origin]
    conditions: list[str]
    blamed: list[Change]


def load_regressions(session: Session, project: str, selection: Selection) -> list[RegressionFix]:
    origins: dict[Iri, set[Origin]] = defaultdict(set)
    conditions: dict[Iri, set[str]] = defaultdict(set)
    rows = session.run_cached(REGRESSIONS, selection.sparql, project=[project_iri(project)])
    for node, release, since, condition in rows:
        conditions[node].update(filter(None, [condition]))
        listed = version_of(release) if release else None
        # A version after the fix is another program's.
        if since and not (listed and version_of(since) > listed.final):
            origins[node].add(Origin(version_of(since), listed and listed.line, condition))
    changes = load_changes(session, conditions)
    blamed = {one.iri: one for one in load_changes(session, (n for c in changes for n in c.blames))}
    fixes = []
    for change in changes:
        causes = [blamed[node] for node in change.blames]
        stated = sorted(
            origins[change.iri],
            key=lambda one: (one.version, one.condition or "", one.said_in or ()),
        )
        listed_in = [
            Origin(version, None, None) for cause in causes for version in cause.first_releases
        ]
        fixes.append(
            RegressionFix(change, stated or listed_in, sorted(conditions[change.iri]), causes)
        )
    return fixes
