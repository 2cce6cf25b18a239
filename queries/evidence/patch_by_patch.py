"""Follows many things along a line's patches, and judges each anew only where it may differ."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from relgraph.graph.model.versions import Version
from relgraph.queries.store.changes import Change
from relgraph.queries.store.timeline import Timeline

T = TypeVar("T")


def to_judge(
    timeline: Timeline,
    things: Iterable[T],
    named_releases: Callable[[T], Collection[Version] | None],
    patches: Sequence[Version],
) -> Iterator[tuple[Version, list[T]]]:
    """Each patch, with the things whose status may not be that of the patch before.

    `named_releases` gives the releases at or just after which it may change; None for any.
    """
    named: Mapping[T, Collection[Version] | None] = {one: named_releases(one) for one in things}
    by_place, always = defaultdict(list), [one for one, own in named.items() if own is None]
    for thing, releases in named.items():
        own = {bisect_left(patches, one) for one in releases or () if one.line == patches[0].line}
        for place in own | {place + 1 for place in own}:
            by_place[place].append(thing)
    for place, patch in enumerate(patches):
        is_step = place and _is_plain_step(timeline, patches[place - 1], patch)
        yield patch, [*by_place[place], *always] if is_step else list(named)


def _is_plain_step(timeline: Timeline, before: Version, patch: Version) -> bool:
    """A merge can bring a tag anything, and missing notes or tags change what is known."""
    is_read = all(
        one in timeline.releases and one not in timeline.unread for one in (before, patch)
    )
    is_next = patch.patch - before.patch <= 1 and not before.prerelease
    return is_read and is_next and timeline.tags.only_follows(patch, before)


def releases_of(changes: Iterable[Change]) -> set[Version] | None:
    """For `to_judge`: where a version's verdict on these may change."""
    found: set[Version] = set()
    for change in changes:
        if change.has_reverts or change.missing_from:
            return None
        found.update(one.release for one in (*change.entries, *change.landings) if one.release)
    return found
