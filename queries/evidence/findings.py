"""What one source can say about a change in a version. No finding is yet an answer."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Protocol

from relgraph.graph.model.versions import Version
from relgraph.queries.store.changes import Change
from relgraph.queries.store.entries import Entry
from relgraph.queries.store.reverts import RevertLink


class Listed(NamedTuple):
    """A release that the version contains lists the change."""

    entry: Entry


class Dropped(NamedTuple):
    """A pre-release lists the change, and the final that the version contains leaves it out."""

    entry: Entry
    final: Version


class Reverted(NamedTuple):
    """The version also contains a later revert."""

    entry: Entry
    link: RevertLink


class Relanded(NamedTuple):
    """The version contains a change that brings it back, and that is in effect."""

    entry: Entry
    # None where the change itself was cherry-picked again.
    link: RevertLink | None


class Superseded(NamedTuple):
    """The change is a revert, and the version has got back what it took away."""

    entry: Entry


class UnknownVersion(NamedTuple):
    """The source does not cover all that the answer depends on."""

    reason: str


class Unread(NamedTuple):
    """No entry was found, but the source does not cover all the places where one could be."""

    reason: str


class Merged(NamedTuple):
    """The version's tag leads to a commit that brings the change, or a part of it."""

    landing: Entry


class NotMerged(NamedTuple):
    """The history has the change and the tag, and the tag leads to none of its commits."""

    # The change's PRs that the history has, for which alone this speaks.
    prs: Collection[int | None]
    reason: str


class NotInHistory(NamedTuple):
    """The project has a history, but that cannot speak for this change in this version."""

    reason: str


Finding = (Listed | Dropped | UnknownVersion | Unread | Merged | NotMerged | NotInHistory) | (
    Reverted | Relanded | Superseded
)


class Provider(Protocol):
    def findings(self, changes: Sequence[Change], version: Version) -> Iterable[list[Finding]]:
        """For each change in turn."""
