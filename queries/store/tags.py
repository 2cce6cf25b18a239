"""A project's release tags, and which of them lead to which."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import cast

from relgraph.graph.model.tags import parse_release
from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import GITHUB, Iri, local_name, project_iri
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session

_HISTORIES = Query[tuple[Iri, str]]("git_histories")
_TAGS = Query[tuple[Iri, Iri | None]]("tags")
_UNLISTED = Query[tuple[Iri, str]]("unlisted_releases")


def version_of(release: str) -> Version:
    """The version that a release's IRI, or a version in the graph, names."""
    return cast(Version, parse_release(local_name(release)))


def git_histories(session: Session) -> dict[str, str]:
    """The projects that were built with git, each with "whole" or "shallow"."""
    rows = session.run_cached(_HISTORIES)
    return {project.removeprefix(GITHUB): extent for project, extent in rows}


class Tags:
    """Empty for a project that was built without git."""

    def __init__(self, session: Session, project: str) -> None:
        extent = git_histories(session).get(project)
        self._session, self._project = session, project
        self.is_shallow = extent == "shallow"
        self._follows: dict[Version, list[Version]] = {}
        rows = session.rows_of_releases(_TAGS, project) if extent else []
        for release, earlier in rows:
            own = self._follows.setdefault(version_of(release), [])
            own += [version_of(earlier)] if earlier else []
        self._later: dict[Version, set[Version]] = {}
        self._finals: dict[Version, Version | None] = {}

    def __bool__(self) -> bool:
        return bool(self._follows)

    def __contains__(self, version: object) -> bool:
        return version in self._follows

    def __iter__(self) -> Iterator[Version]:
        return iter(self._follows)

    @cached_property
    def unlisted(self) -> dict[Version, str]:
        """The dates of those that have no notes."""
        rows = self._session.run(_UNLISTED, project=[project_iri(self._project)] if self else [])
        return {version_of(release): date for release, date in rows}

    @cached_property
    def _next(self) -> dict[Version, list[Version]]:
        following = defaultdict(list)
        for version, earlier in self._follows.items():
            for one in earlier:
                following[one].append(version)
        return following

    def containing(self, release: Version) -> set[Version]:
        """The tags that have all that this one has, itself included."""
        if release not in self._later:
            self._later[release] = _closure(release, self._next)
        return self._later[release]

    def contained_in(self, version: Version) -> set[Version]:
        return _closure(version, self._follows) if version in self else set()

    def first_final(self, release: Version) -> Version | None:
        """The first release of its line that contains it and is no pre-release."""
        if release not in self._finals:
            own = (one for one in self.containing(release) if one.line == release.line)
            later = (one for one in own if not one.prerelease and one >= release)
            self._finals[release] = min(later, default=None) if release.prerelease else release
        return self._finals[release]

    def leading_to(self, versions: Collection[Version]) -> list[Version]:
        """Those of them that are tags, with the pre-releases for which they are the first final."""
        wanted = set(versions)
        lines = {one.line for one in wanted}
        own = (one for one in self._follows if one.line in lines)
        return sorted(one for one in own if one in wanted or self.first_final(one) in wanted)


def _closure(start: Version, edges: dict[Version, list[Version]]) -> set[Version]:
    found, pending = {start}, [start]
    while pending:
        fresh = [one for one in edges.get(pending.pop(), ()) if one not in found]
        found.update(fresh)
        pending += fresh
    return found
