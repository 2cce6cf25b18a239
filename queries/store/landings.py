"""Loads where git has each change."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import GITHUB, Iri, number_of, project_of
from relgraph.queries.store.entries import Entry
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import Tags, git_histories, version_of
from relgraph.queries.store.timeline import timeline_of

_LANDINGS = Query[
    tuple[
        Iri,
        Iri,
        str,
        str,
        Iri | None,
        bool | None,
        bool | None,
        Iri | None,
        str | None,
        float | None,
    ]
]("landings")
_TITLES = Query[tuple[Iri, str, str]]("landing_titles")


def load_landings(session: Session, changes: Iterable[Iri]) -> dict[Iri, list[Entry]]:
    """Like the notes, this gives a pre-release and then its final; or else no release."""
    histories = git_histories(session)
    covered = [one for one in changes if project_of(one) in histories] if histories else []
    releases: dict[tuple[Iri, Entry], list[Version]] = defaultdict(list)
    for row in session.run(_LANDINGS, change=covered):
        change, node, commit, merged, release, on_branch, partial, carrier, evidence, sure = row
        pr = node if node.startswith(GITHUB) else carrier
        landing = Entry(
            release=None,
            pr=number_of(pr) if pr else None,
            role="backport" if evidence else "branch-only" if on_branch else "origin",
            confidence=1.0 if sure is None else float(sure),
            evidence=evidence or "",
            backporter=None,
            iri=node,
            commit=commit,
            merged=merged,
            partial=bool(partial),
        )
        releases[change, landing] += [version_of(release)] if release else []
    found: dict[Iri, list[Entry]] = defaultdict(list)
    for (change, landing), first in releases.items():
        tags = timeline_of(session, project_of(change)).tags
        found[change] += _placed(landing, first, tags) if first else [landing]
    return {change: sorted(own, key=lambda one: one.order) for change, own in found.items()}


def _placed(landing: Entry, first: list[Version], tags: Tags) -> Iterator[Entry]:
    earliest = min(first)
    for release in first:
        # The next line's first alpha can be tagged before this line's x.y.0.
        repeats = earliest.on_main and release.line > earliest.line
        for version in {release, tags.first_final(release) or release}:
            yield landing._replace(release=version, role="repeat" if repeats else landing.role)


def titles(session: Session, nodes: Iterable[Iri]) -> dict[Iri, tuple[str, str]]:
    """Each PR's or landing's title, and its commit as a source."""
    rows = session.run(_TITLES, node=nodes if git_histories(session) else ())
    return {node: (title, f"git commit {commit[:12]}") for node, title, commit in rows}
