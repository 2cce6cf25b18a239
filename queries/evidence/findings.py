"""What one source can say about a change in a version. No finding is yet an answer."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from relgraph.graph.versions import Version
from relgraph.queries.records.changes import Change, Listing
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


Finding = Listed | Dropped | Reverted | Relanded | Superseded | Blind


class Provider(Protocol):
    def findings(self, changes: Sequence[Change], version: Version) -> Iterable[list[Finding]]:
        """For each change in turn. With no finding, the source shows that the version lacks it."""
