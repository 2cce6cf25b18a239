"""Gives each PR of a history its change: one that the notes list, or else an unlisted one."""

from collections import defaultdict
from dataclasses import dataclass, field

from relgraph.graph.linking.changes import Change
from relgraph.graph.linking.git.cherry_picks import Copy, Origin
from relgraph.graph.linking.git.links import GitLinks
from relgraph.graph.linking.revert_links import Families
from relgraph.graph.model.commits import Commit, History, Landing
from relgraph.graph.model.records import Project, RevertLink

# A change as its IRI names it.
Key = str


KeyedRevert = RevertLink[Key, Key]


@dataclass
class Joined:
    """A history, with nothing left to decide."""

    history: History
    # Every merged PR, and each commit without one that is cherry-picked, reverts or is reverted.
    homes: dict[Landing, tuple[Key, ...]] = field(default_factory=dict)
    # The landing whose title stands for each change that has no note.
    unlisted: dict[Key, Landing] = field(default_factory=dict)
    # For the cherry-picks that no note lists.
    origins: dict[Landing, list[Origin]] = field(default_factory=dict)
    # For those that a note lists, the origins that its note does not stand for.
    further_origins: dict[Landing, list[int]] = field(default_factory=dict)
    copies: dict[Key, list[Copy]] = field(default_factory=lambda: defaultdict(list))
    # The further commits that stand for a landing in `homes`, and those that stand for none.
    commits: dict[Landing, list[Commit]] = field(default_factory=lambda: defaultdict(list))
    loose: list[Commit] = field(default_factory=list)
    reverts: list[KeyedRevert] = field(default_factory=list)
    relands: list[KeyedRevert] = field(default_factory=list)


class Joiner:
    def __init__(self, git: GitLinks, families: Families) -> None:
        self.git, self._families = git, families
        self.joined = Joined(git.history)
        for landing in git.history.by_number.values():
            self._place(landing)
        for landing, copies in git.cherry_picks.elsewhere.items():
            for key in self.keys_of(landing) if copies else ():
                self.joined.copies[key] += copies

    def _listed(self, number: int) -> list[Key]:
        return [change.root.key for change in self._families.of_number(number)]

    def _place(self, landing: Landing) -> None:
        assert landing.pr
        keys = self._listed(landing.pr)
        roots = self.git.cherry_picks.roots(landing.pr)
        if keys:
            # Unless a correction took it out of the family, it also brings origins with no note.
            is_linked = any(set(keys) & set(self._listed(root.number)) for root in roots)
            roots = [root for root in roots if is_linked and not self._listed(root.number)]
            self.joined.further_origins[landing] = [root.number for root in roots]
        elif roots:
            self.joined.origins[landing] = roots
        for number in [root.number for root in roots] or [landing.pr] * (not keys):
            if listed := self._listed(number):
                keys += listed
            else:
                keys.append(str(number))
                origin = self.git.history.by_number.get(number, landing)
                self.joined.unlisted.setdefault(keys[-1], origin)
        self.joined.homes[landing] = tuple(dict.fromkeys(keys))

    def keys_of(self, landing: Landing | int) -> tuple[Key, ...]:
        """A commit with no PR becomes a change here, when something first refers to it."""
        if isinstance(landing, int):
            if merged := self.git.history.by_number.get(landing):
                return self.joined.homes[merged]
            own = [str(landing)] if str(landing) in self.joined.unlisted else []
            return tuple(self._listed(landing) or own)
        landing = landing if landing.pr else self._original(landing.commit)
        if landing not in self.joined.homes:
            self.joined.homes[landing] = (landing.key,)
            self.joined.unlisted[landing.key] = landing
        return self.joined.homes[landing]

    def own_change(self, pick: Landing) -> Key:
        """For what a cherry-pick does besides copying its origins."""
        key = f"commit-{pick.commit.short}"
        if key not in self.joined.unlisted:
            self.joined.unlisted[key] = pick
            self.joined.copies[key].append(Copy(pick.commit, pick.commit.reach, pick.pr, False, ""))
        return key

    def _original(self, commit: Commit) -> Landing:
        copies = self.git.copies
        own = copies.owners[commit]
        is_own = own.pr and (commit is own.commit or own.pr in self.git.cherry_picks.origins)
        if is_own or commit not in copies.sources or own in self.git.again:
            return own
        return copies.owners[copies.originals(commit)[0]]

    def place_commits(self) -> None:
        """Last, when it is settled which commits are changes."""
        loose: dict[Commit, None] = {}
        for commit in self.git.copies.owners:
            landing = self._original(commit)
            if landing not in self.joined.homes:
                loose[commit] = None
            elif commit is not landing.commit:
                self.joined.commits[landing].append(commit)
        tags = self.git.history.tags
        for tag in tags:
            # A fix that only this tag has is one that later tags lack.
            if not all(commit in loose for commit in tag.aside):
                tag.aside, tag.base = [], None
        aside = {commit for tag in tags for commit in tag.aside}
        self.joined.loose = [commit for commit in loose if commit not in aside]


def report_disagreements(project: Project, changes: list[Change], joined: Joined) -> None:
    """The entries in a release whose tag does not lead to the change."""
    history = joined.history
    reaches: dict[Key, int] = defaultdict(int)
    for landing, keys in joined.homes.items():
        for key in keys:
            reaches[key] |= landing.commit.reach
    for change in () if history.is_shallow else changes:
        reach = reaches[change.root.key]
        for copy in joined.copies.get(change.root.key, ()):
            reach |= copy.reach
        own = {number for unit in change.units for number in unit.prs}
        for note in change.notes:
            merged = [n for n in note.prs if n in own and n in history.by_number]
            bit = history.bits.get(note.release) if note.release else None
            if merged and bit and not bit & reach:
                first = sorted(tag.version for tag in history.first_tags(reach))
                came = f"it came in {', '.join(map(str, first))}" if first else "no tag has it"
                message = f"#{merged[0]} is listed in {note.release}, but in git {came}"
                project.report(note, "git-differs", message)
