"""Picks out the tags that are a project's releases."""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import UTC, datetime
from typing import NamedTuple

from relgraph.graph.model.commits import Commit, ReleaseTag
from relgraph.graph.model.tags import Tag, parse_tag
from relgraph.graph.model.versions import Version

# With this many releases tagged under two major versions, that is a habit and no promotion.
_TWINS_OF_A_HABIT = 3


class GitTag(NamedTuple):
    name: str
    commit: Commit
    time: int


def release_tags(tags: list[GitTag], noted: Collection[Version]) -> list[ReleaseTag]:
    """`noted` are the releases that have notes, which tell the series where there are several."""
    parsed = [(tag, read) for tag in tags if (read := parse_tag(tag.name))]
    # `build-1234` and a moving `v1` are no releases, unless all are named so.
    parsed = [pair for pair in parsed if pair[1].parts > 1] or parsed
    if not parsed:
        return []
    series = _main_series([read for _, read in parsed], noted)
    chosen: dict[Version, ReleaseTag] = {}
    for tag, read in sorted(parsed, key=lambda pair: (-pair[1].parts, -len(pair[0].name))):
        if read.series == series and read.version not in chosen:
            day = datetime.fromtimestamp(tag.time, UTC).date().isoformat()
            chosen[read.version] = ReleaseTag(read.version, tag.name, tag.commit, day)
    releases = _without_twins(list(chosen.values()), noted)
    by_commit = _by_commit(releases)
    for tag, read in parsed:
        own = chosen.get(read.version)
        there = by_commit.get(tag.commit, [])
        if there and (own not in there or not read.is_usual) and read.parts > 2:
            (own if own in there and own else there[-1]).aliases.add(read.text)
    return releases


def _main_series(tags: list[Tag], noted: Collection[Version]) -> str:
    sizes = Counter(tag.series for tag in tags)
    overlap = Counter(tag.series for tag in tags if tag.version in noted)
    largest = max(sizes.values())
    return max(
        sorted(sizes),
        key=lambda name: (overlap[name], not name and 4 * sizes[name] >= largest, sizes[name]),
    )


def _by_commit(releases: list[ReleaseTag]) -> dict[Commit, list[ReleaseTag]]:
    grouped = defaultdict(list)
    for release in sorted(releases, key=lambda one: one.version):
        grouped[release.commit].append(release)
    return grouped


def _without_twins(releases: list[ReleaseTag], noted: Collection[Version]) -> list[ReleaseTag]:
    """Go modules make some projects tag v2.45.0 as v0.45.0 too."""
    twins = [
        (tags[0].version, tags[-1].version)
        for tags in _by_commit(releases).values()
        if tags[0].version.major < tags[-1].version.major and tags[0].version not in noted
    ]
    habits = Counter((low.major, high.major) for low, high in twins)
    lines = {low.line for low, high in twins if habits[low.major, high.major] >= _TWINS_OF_A_HABIT}
    return [one for one in releases if one.version.line not in lines or one.version in noted]
