"""What one source can say about a change in a version. No finding is yet an answer."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Protocol

from relgraph.graph.versions import Version
from relgraph.queries.records.changes import Change
from relgraph.queries.records.listings import Listing
from relgraph.queries.records.turns import Turn


class Listed(NamedTuple):
    """A release that the version holds lists the change."""

    listing: Listing


class Dropped(NamedTuple):
    """A pre-release lists the change, and the final that the version holds leaves it out."""

    listing: Listing
    final: Version


class Reverted(NamedTuple):
    """The version also holds a later revert."""

    listing: Listing
    turn: Turn


class Relanded(NamedTuple):
    """The version holds a change that brings it back, and that stands."""

    listing: Listing
    # None where the change itself was picked again.
    turn: Turn | None


class Superseded(NamedTuple):
    """The change is a revert, and the version has got back what it took away."""

    listing: Listing


class Blind(NamedTuple):
    """The source does not cover all that the answer depends on."""

    reason: str


class Unread(NamedTuple):
    """No listing was found, but the source does not cover all the places where one could be."""

    reason: str


class Merged(NamedTuple):
    """The version's tag leads to a commit that brings the change, or a part of it."""

    landing: Listing


class NotMerged(NamedTuple):
    """The history has the change and the tag, and the tag leads to none of its commits."""

    # The change's PRs that the history has, for which alone this speaks.
    prs: Collection[int | None]
    reason: str


class NotInHistory(NamedTuple):
    """The project has a history, but that cannot speak for this change in this version."""

    reason: str


Finding = (Listed | Dropped | Blind | Unread | Merged | NotMerged | NotInHistory) | (
    Reverted | Relanded | Superseded
)


class Provider(Protocol):
    def findings(self, changes: Sequence[Change], version: Version) -> Iterable[list[Finding]]:
        """For each change in turn."""
