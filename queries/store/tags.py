"""A project's release tags, and which of them lead to which."""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import takewhile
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
    def _in_order(self) -> list[Version]:
        return sorted(self._follows)

    @cached_property
    def _places(self) -> dict[Version, int]:
        return {version: place for place, version in enumerate(self._in_order)}

    @cached_property
    def _reach(self) -> dict[Version, int]:
        """For each tag, one bit for each that contains it. Sets would grow as the square."""
        reach = {version: 1 << place for version, place in self._places.items()}
        for version in reversed([*TopologicalSorter(self._follows).static_order()]):
            for earlier in self._follows[version]:
                reach[earlier] |= reach[version]
        return reach

    def contains(self, version: Version, release: Version) -> bool:
        """Whether a tag has all that another has."""
        place = self._places.get(version)
        return place is not None and bool(self._reach.get(release, 0) >> place & 1)

    def only_follows(self, version: Version, before: Version) -> bool:
        """Whether it adds no other tag to that one. So it is where git has neither."""
        return self._follows.get(version) == [before] or not (version in self or before in self)

    def containing(self, release: Version, start: Version | None = None) -> Iterator[Version]:
        """The tags from `start` on that contain it, itself included, in order."""
        place = bisect_left(self._in_order, start) if start else 0
        bits = self._reach.get(release, 0) >> place
        while bits:
            step = (bits & -bits).bit_length()
            bits, place = bits >> step, place + step
            yield self._in_order[place - 1]

    def contained_in(self, version: Version) -> set[Version]:
        return {one for one in self._follows if self.contains(version, one)}

    def first_final(self, release: Version) -> Version | None:
        """The first release of its line that contains it and is no pre-release."""
        if not release.prerelease:
            return release
        if release not in self._finals:
            own = takewhile(lambda one: one.line == release.line, self.containing(release, release))
            self._finals[release] = next((one for one in own if not one.prerelease), None)
        return self._finals[release]

    def leading_to(self, versions: Collection[Version]) -> list[Version]:
        """Those of them that are tags, with the pre-releases for which they are the first final."""
        wanted = set(versions)
        lines = {one.line for one in wanted}
        own = (one for one in self._follows if one.line in lines)
        return sorted(one for one in own if one in wanted or self.first_final(one) in wanted)
