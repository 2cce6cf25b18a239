"""Which releases a version contains, and which of those the graph lacks."""

import datetime
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, groupby, takewhile
from typing import NamedTuple

from relgraph.graph.model.projects import EXCERPT
from relgraph.graph.model.tags import parse_release
from relgraph.graph.model.versions import Line, Version, line_name
from relgraph.graph.rdf.vocabulary import Iri, project_iri, release_iri
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import Tags, version_of

_RELEASES = Query[tuple[Iri, str | None, str | None, str | None, bool | None, int | None, bool]](
    "releases"
)
_REMARKS = Query[tuple[Iri, str, str]]("release_remarks")

# From this major version on, it is a year, and no number is skipped.
_CALENDAR = 1900
# A branch is cut some weeks before its x.y.0.
_DAYS_FROM_CUT_TO_RELEASE = 30


class ReleaseFacts(NamedTuple):
    date: str | None
    since: Version | None
    status: str | None
    carried_forward: bool
    highest_number: int | None
    prerelease: bool


class Timeline:
    """One project's releases, in order. Only `known` and `known_lines` have those with no notes."""

    def __init__(self, session: Session, project: str) -> None:
        self.project = project
        rows = session.run(_RELEASES, project=[project_iri(project)])
        releases = {
            version_of(release): ReleaseFacts(
                date, parse_release(since) if since else None, status, bool(carried), highest, early
            )
            for release, date, since, status, carried, highest, early in rows
        }
        self.releases = dict(sorted(releases.items()))
        self.tags = Tags(session, project)
        self.known = dict.fromkeys(sorted({*releases, *self.tags}))
        self.lines, self.known_lines = _by_line(self.releases), _by_line(self.known)
        # Other names of releases, each without its "v".
        self.aliases: dict[str, Version] = {}
        # What of a release's text was not understood, and the releases that gave no notes at all.
        self.unread: dict[Version, str] = {}
        self.blank: set[Version] = set()
        for release, relation, value in session.rows_of_releases(_REMARKS, project):
            if relation == "alias":
                self.aliases[value.removeprefix("v")] = version_of(release)
            elif relation == "unread":
                self.unread[version_of(release)] = value
            else:
                self.blank.add(version_of(release))
        self.contains = lru_cache(2**16)(self._contains)
        self.missing = lru_cache(2**12)(self._missing)
        self.came_before_cut = lru_cache(2**12)(self._came_before_cut)
        self._whole = {
            v.core: v
            for v, facts in self.releases.items()
            if facts.status != EXCERPT and not v.prerelease
        }

    def iris(self, versions: list[Version]) -> list[Iri]:
        return [release_iri(self.project, version) for version in versions]

    def date(self, version: Version | None) -> str | None:
        if version in self.releases:
            return self.releases[version].date
        return self.tags.unlisted.get(version) if version else None

    def date_or_finals(self, version: Version) -> str | None:
        """Most sources do not date a pre-release."""
        return self.date(version) or self.date(version.final)

    @cached_property
    def newest_date(self) -> str | None:
        return max(filter(None, map(self.date, self.known)), default=None)

    def is_published(self, version: Version) -> bool:
        """Whether someone could install it: final, and neither yanked nor still to come."""
        facts = self.releases.get(version)
        if not facts:
            return not version.prerelease
        return not facts.prerelease and facts.status not in ("unreleased", "yanked")

    def is_yanked(self, version: Version) -> bool:
        return version in self.releases and self.releases[version].status == "yanked"

    def newest(self, line: Line) -> Version:
        return max(
            self.known_lines[line], key=lambda version: (self.is_published(version), version)
        )

    def patches_from(self, version: Version) -> list[Version]:
        """The version itself, and the later releases of its line that someone could install."""
        later = (one for one in self.lines.get(version.line, ()) if one > version)
        return [version, *filter(self.is_published, later)]

    @cached_property
    def _in_order(self) -> list[Version]:
        return list(self.known)

    def known_from(self, start: Version) -> Iterator[Version]:
        known = self._in_order
        return map(known.__getitem__, range(bisect_left(known, start), len(known)))

    def may_contain(self, release: Version, start: Version) -> Iterator[Version]:
        """In order from `start` on, the versions that contain a release by their numbers."""
        later, facts = self.known_from(max(release, start)), self.releases.get(release)
        if release.on_main or (facts and facts.carried_forward):
            return later
        return takewhile(lambda one: one.line == release.line, later)

    def _contains(self, version: Version, release: Version) -> bool:
        facts = self.releases.get(release)
        if not version.contains(release, bool(facts and facts.carried_forward)):
            return False
        own = self.releases.get(version)
        if not (facts and own):
            return True
        if facts.date and own.date:
            # A line of an old major version may go on after the next major version has begun.
            fork = self.date(Version(version.major, 0)) if release.major < version.major else None
            return facts.date <= min(own.date, fork or own.date)
        # A patch that the final took in may have come after this pre-release of it.
        is_open = version.prerelease and version.line != release.line and not release.on_main
        return not is_open or self.came_by(release, version)

    def is_misdated(self, version: Version, release: Version) -> bool:
        """Whether a version contains a release by their numbers, but cannot by their dates."""
        by_number = version.major == release.major and version.contains(release, False)
        return by_number and not self.contains(version, release)

    def not_understood(self, version: Version, after: Version | None = None) -> list[str]:
        """Of the releases that `version` contains and `after` does not, what was left unread."""
        return [
            self.unread[release]
            for release in sorted(self.unread, reverse=True)
            if self.contains(version, release) and not (after and self.contains(after, release))
        ]

    def _came_before_cut(self, release: Version, line: Line) -> bool:
        """Whether a release is shown to have come out before a later line left the main branch."""
        between = [other for other in self.lines if release.line < other <= line]
        return any(self._precedes_cut(release, other) for other in reversed(between))

    def may_predate(self, version: Version, release: Version) -> bool:
        """Whether a pre-release of a later line may be older than a release, as an alpha can be."""
        if not (version.prerelease and version.on_main) or version.line <= release.line:
            return False
        before = max((line for line in self.lines if line < version.line), default=release.line)
        is_older = self.came_before_cut(release, before) or self.is_shown_before(release, version)
        is_cut = version.stage_name == "rc" and self.came_before_cut(release, version.line)
        return not (is_older or is_cut)

    def _precedes_cut(self, release: Version, line: Line) -> bool:
        released, opened = self.date(release) or self.date(release.final), self.date(Version(*line))
        if released and opened:
            lead = (
                datetime.date.fromisoformat(opened) - datetime.date.fromisoformat(released)
            ).days
            if not 0 <= lead < _DAYS_FROM_CUT_TO_RELEASE:
                return lead > 0
        # A release with no PRs of its own is no later than the next one that has some.
        onward = (
            self.releases[v].highest_number
            for v in self.lines.get(release.line, ())
            if v >= release
        )
        number = next(filter(None, onward), None)
        on_main = [v for v in self.lines[line] if v.on_main]
        uncut = [v for v in on_main if v.stage_name not in ("rc", "final")] or on_main
        return bool(number and any(number <= (self.releases[v].highest_number or 0) for v in uncut))

    def came_by(self, first: Version, second: Version, number: int | None = None) -> bool:
        """Whether one release came out no later than another: by date, or else by PR numbers.

        `number` is a PR that stands for the first release better than its highest does.
        """
        if (one := self.date(first)) and (other := self.date(second)):
            return one <= other
        if first not in self.releases or second not in self.releases:
            return False
        earlier = self.releases[first].highest_number if number is None else number
        return (earlier or 0) <= self._highest_so_far[second]

    def is_shown_before(self, first: Version, second: Version) -> bool:
        """Like `came_by`, but not for the mere lack of dates and PR numbers."""
        facts = self.releases.get(first)
        is_dated = self.date(first) and self.date(second)
        return bool(is_dated or (facts and facts.highest_number)) and self.came_by(first, second)

    @cached_property
    def _highest_so_far(self) -> dict[Version, int]:
        """The highest PR number in each release's line up to it."""
        highest: dict[Version, int] = {}
        for own in self.lines.values():
            numbers = (self.releases[version].highest_number or 0 for version in own)
            highest.update(zip(own, accumulate(numbers, max), strict=True))
        return highest

    def contained_in(self, version: Version) -> set[Version]:
        return {release for release in self.releases if self.contains(version, release)}

    def why_unknown(self, version: Version) -> str | None:
        """Why the notes cannot speak for a version, if they cannot."""
        if version in self.releases:
            return None
        if version in self.tags:
            return f"the graph has no notes for {version}"
        if not self.known:
            return f"the graph knows no releases of {self.project}"
        if version > max(self.known):
            return f"{version} is newer than the newest release in the graph, {max(self.known)}"
        if version.line not in self.known_lines:
            return f"the graph has no notes for line {line_name(version.line)}"
        newest = self.known_lines[version.line][-1]
        if version > newest:
            return f"{version} is newer than the graph's newest release of its line, {newest}"
        return f"the graph has no notes for {version}"

    def why_incomplete(self, version: Version) -> str | None:
        """The same, also for the patches of its line before it."""
        first = Version(*version.line)
        missing = ", ".join(self.missing(version, after=first))
        unread = next(iter(self.not_understood(version, first)), None)
        lacking = f"the graph lacks the notes of {missing}" if missing else None
        return self.why_unknown(version) or unread or lacking

    def _missing(self, version: Version, after: Version | None = None) -> tuple[str, ...]:
        """What `version` contains, and `after` does not, but the graph has no whole notes for."""
        if version.major >= _CALENDAR:
            return ()
        gaps: list[str] = []
        if after and after.line < version.line:
            # Across a major version there is no telling how many lines there were.
            first = after.minor + 1 if after.major == version.major else 0
            lines = [(version.major, minor) for minor in range(first, version.minor)]
            gaps = [
                f"line {line_name(line)}" for line in lines if Version(*line) not in self._whole
            ]
        floor = after.patch + 1 if after and after.line == version.line else 0
        # No project has a v0.0.0.
        floor = max(floor, version.line == (0, 0))
        patch = version.patch - version.prerelease
        absent = []
        while patch >= floor:
            release = Version(*version.line, patch)
            since = self.releases[self._whole[release]].since if release in self._whole else None
            if release not in self._whole:
                absent.append(release)
            # Notes "since v1.4.9" cover a v1.4.10 that has none of its own.
            skips = since and since.line == version.line and not since.prerelease
            patch = min(since.patch, patch - 1) if since and skips else patch - 1
        if len(absent) > 3:
            return (*gaps, f"{len(absent)} releases from {absent[-1]} to {absent[0]}")
        return (*gaps, *map(str, reversed(absent)))


def _by_line(versions: Iterable[Version]) -> dict[Line, list[Version]]:
    return {line: list(own) for line, own in groupby(versions, key=lambda one: one.line)}


def timeline_of(session: Session, project: str) -> Timeline:
    return session.cached((Timeline, project), lambda: Timeline(session, project))
