"""What the sources say of one thing, as seen from one line, and how to state a conclusion."""

from collections.abc import Collection
from typing import NamedTuple

from relgraph.graph.model.lifecycles import (
    DEPRECATED,
    DROPPED,
    INTRODUCED,
    LISTED,
    NOTES,
    REMOVED,
    UNKNOWN_STATE,
    WORKS,
    Edition,
    Editions,
    Milestone,
    Phase,
    Thing,
)
from relgraph.graph.model.versions import Line

_SOON = 3
WORKING, NOT_COVERED = Phase(WORKS), Phase(UNKNOWN_STATE, False)


class Sources(NamedTuple):
    thing: Thing
    line: Line
    editions: Editions
    # Up to the line and after it, oldest first.
    reached: list[Milestone]
    ahead: list[Milestone]
    # Notes of earlier lines that were reverted, or that their final release left out.
    doubted: list[Milestone]
    # The same of later lines. Even such a note shows that the thing was there until then.
    doubted_ahead: list[Milestone]

    def last(self, *events: str, source: str | None = None) -> Milestone | None:
        return _first(self.reached[::-1], events, source)

    def next(self, *events: str, source: str | None = None) -> Milestone | None:
        return _first(self.ahead, events, source)

    def in_reference(self, source: str) -> Milestone | None:
        """What a reference last did with it."""
        return self.last(LISTED, INTRODUCED, DROPPED, source=source)

    def is_listed(self, source: str) -> bool:
        return (found := self.in_reference(source)) is not None and found.event != DROPPED

    def lines(self, source: str) -> list[Line]:
        return self.editions.lines(source, self.thing.kind, self.thing.component)

    def has_edition(self, source: str) -> bool:
        return self.line in self.lines(source)

    def is_exact(self, source: str, line: Line | None = None) -> bool:
        edition = Edition(source, self.thing.kind, self.thing.component, line or self.line)
        return self.editions.get(edition, False)

    @property
    def removal(self) -> Milestone | None:
        """A note that soon deprecates or removes it again shows that it was still there."""
        found, again = self.last(REMOVED), self.next(REMOVED, DEPRECATED, source=NOTES)
        return None if found and again and again.line[1] - found.line[1] <= _SOON else found

    @property
    def nearest(self) -> Milestone | None:
        return self.reached[-1] if self.reached else next(iter(self.ahead), None)

    @property
    def doubted_removal(self) -> Milestone | None:
        return _first(self.doubted[::-1], [REMOVED], None)

    @property
    def replacement(self) -> str | None:
        return next((one.replacement for one in self.reached[::-1] if one.replacement), None)


def _first(among: list[Milestone], events: Collection[str], source: str | None) -> Milestone | None:
    return next(
        (one for one in among if one.event in events and source in (None, one.source)), None
    )


def certain(state: str, reason: str, *grounds: Milestone | None) -> Phase:
    """The first of the grounds gives the line."""
    given = tuple(dict.fromkeys(filter(None, grounds)))
    replacement = next((one.replacement for one in given if one.replacement), None)
    return Phase(state, True, reason, given, given[0].line if given else None, replacement)


def uncertain(state: str, reason: str, *grounds: Milestone | None) -> Phase:
    return certain(state, reason, *grounds)._replace(is_certain=False)
