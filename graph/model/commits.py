"""The records that a git history gives.

Where a commit is, is its `reach`: one bit for each release tag, and then for each branch, that
leads to it.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from relgraph.graph.model.versions import Line, Version


class Message(NamedTuple):
    """What a commit's message says."""

    title: str
    pr: int | None = None
    # Only "Merge pull request" tells these two.
    fork: str = ""
    branch: str = ""
    # The hashes, perhaps shortened, that it says it copies or reverts.
    copies: tuple[str, ...] = ()
    reverts: tuple[str, ...] = ()
    # The PRs that it says it is a cherry-pick of, other than in a PR's title.
    cherry_picks: tuple[int, ...] = ()
    # The titles and numbers of PRs that it lists as squashed into it.
    squashed: tuple[tuple[str, str], ...] = ()
    # It calls itself a partial cherry-pick.
    is_partial: bool = False


@dataclass(slots=True, eq=False)
class Commit:
    hash: str
    parents: tuple[str, ...]
    time: int
    # A cherry-pick keeps its origin's author, author date and subject. This stands for the three.
    identity: int
    message: Message
    reach: int = 0

    @property
    def short(self) -> str:
        return self.hash[:10]

    def follows(self, other: "Commit") -> bool:
        """Whether it came later, and every tag and branch that has it has the other."""
        return self.time >= other.time and self.reach & other.reach == self.reach


@dataclass(slots=True, eq=False)
class Landing:
    """A merged PR, or a commit that came with none."""

    commit: Commit
    pr: int | None
    # Whether it was made on the main branch itself.
    on_main: bool
    # The commits that its merge brought, less those of other PRs.
    members: list[Commit] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.commit.message.title

    @property
    def name(self) -> str:
        return f"#{self.pr}" if self.pr else f"commit {self.commit.short}"

    @property
    def key(self) -> str:
        return str(self.pr or f"commit-{self.commit.short}")

    @property
    def work(self) -> list[Commit]:
        """The commits that a whole cherry-pick copies, or a whole revert reverts."""
        return [one for one in self.members if len(one.parents) < 2] or [self.commit]


@dataclass(slots=True)
class ReleaseTag:
    version: Version
    name: str
    commit: Commit
    date: str
    # Other tags of the same release, such as `api/v3.5.12`.
    aliases: set[str] = field(default_factory=set)
    # Some projects tag a commit beside the branch, such as one that sets the version. These are
    # such commits, and the one on the branch that they hang from.
    aside: list[Commit] = field(default_factory=list)
    base: Commit | None = None

    @property
    def covers(self) -> int:
        """The tags that have all that this one has, but for what is aside."""
        return (self.base or self.commit).reach


@dataclass
class History:
    # What messages call the repository.
    name: str
    is_shallow: bool
    # Each after those that it leads to, in the order of their bits.
    tags: list[ReleaseTag]
    commits: dict[str, Commit]
    # Oldest first.
    landings: list[Landing]
    # What of the repository was not read, to follow its name.
    warnings: list[str]

    @cached_property
    def by_number(self) -> dict[int, Landing]:
        return {one.pr: one for one in self.landings if one.pr}

    @cached_property
    def bits(self) -> dict[Version, int]:
        return {tag.version: 1 << place for place, tag in enumerate(self.tags)}

    @cached_property
    def _from_line(self) -> dict[Line, int]:
        """The bits of each line's tags, with those of all later lines."""
        bits, later = {}, 0
        for line, versions in groupby(sorted(self.bits, reverse=True), key=lambda one: one.line):
            bits[line] = later = later | sum(self.bits[version] for version in versions)
        return bits

    def first_tags(self, reach: int) -> list[ReleaseTag]:
        """Those of `reach` that follow no other of it, in their own line or an earlier one."""
        reach &= (1 << len(self.tags)) - 1
        first = []
        while reach:
            first.append(tag := self.tags[(reach & -reach).bit_length() - 1])
            reach &= ~(tag.covers & self._from_line[tag.version.line])
        return first

    def next_tags(self, tag: ReleaseTag) -> list[ReleaseTag]:
        """The nearest that contain all that this one does."""
        return self.first_tags(tag.covers & -(self.bits[tag.version] << 1))
