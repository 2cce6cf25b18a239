"""Groups a history's commits by the PR that brought them."""

from collections import defaultdict

from relgraph.graph.model.commits import Commit, Landing
from relgraph.graph.readers.commit_messages import title_key


def find_landings(commits: dict[str, Commit], tips: list[Commit]) -> list[Landing]:
    """`tips` has the main branch first. Gives the landings oldest first."""
    walk = _Walk(commits)
    for tip in tips:
        walk.descend(tip, on_main=tip is tips[0])
    by_number: dict[int, list[Landing]] = defaultdict(list)
    for landing in walk.landings:
        if landing.pr:
            by_number[landing.pr].append(landing)
    for claimants in by_number.values():
        if claimants[1:]:
            _assign_number(claimants, walk.foreign)
    landings = []
    # The innermost first, as it may be inside one that is inside another.
    for landing in reversed(walk.landings):
        if not landing.pr and landing in walk.inside:
            walk.inside[landing].members += [*landing.members, landing.commit]
        else:
            landings.append(landing)
    # The sort is stable, so commits of one second stay in the order of the history.
    landings.reverse()
    return sorted(landings, key=lambda landing: landing.commit.time)


class _Walk:
    """Takes first parents first, so that what is left behind a merge is what the merge brought."""

    def __init__(self, commits: dict[str, Commit]) -> None:
        self._unseen = dict(commits)
        self.landings: list[Landing] = []
        # Those of a history that was merged in whole, with the PR numbers of another repository.
        self.foreign: set[Landing] = set()
        # A commit that names a PR of its own, and the PR whose merge brought it.
        self.inside: dict[Landing, Landing] = {}

    def _chain(self, start: str) -> list[Commit]:
        chain = []
        while commit := self._unseen.pop(start, None):
            chain.append(commit)
            start = commit.parents[0] if commit.parents else ""
        return chain

    def descend(self, tip: Commit, on_main: bool) -> None:
        # A level has its commits newest first, the PR that they came with, and its loose commits.
        levels: list[tuple[list[Commit] | str, Landing | None, list[Commit], bool]]
        levels = [(self._chain(tip.hash), None, [], False)]
        while levels:
            chain, owner, loose, is_foreign = levels[-1]
            if isinstance(chain, str):
                chain = self._chain(chain)
                levels[-1] = (
                    chain,
                    owner,
                    loose,
                    is_foreign or bool(chain and not chain[-1].parents),
                )
            elif not chain:
                self._place(loose, owner, on_main and len(levels) == 1)
                levels.pop()
            else:
                commit, landing = chain.pop(), None
                if commit.message.pr:
                    landing = self._land(commit, loose, owner, on_main and len(levels) == 1)
                    self.foreign.update([landing] * is_foreign)
                else:
                    loose.append(commit)
                levels += [(one, landing or owner, [], is_foreign) for one in commit.parents[:0:-1]]

    def _land(
        self, commit: Commit, loose: list[Commit], owner: Landing | None, on_main: bool
    ) -> Landing:
        landing = Landing(commit, commit.message.pr, on_main)
        # A history that was filtered flattens a merge: its commits then come just before it.
        if commit.message.branch and len(commit.parents) == 1:
            while loose and loose[-1].reach == commit.reach and len(loose[-1].parents) == 1:
                landing.members.append(loose.pop())
        self._place(loose, owner, on_main)
        self.landings.append(landing)
        if owner and owner.commit.reach == commit.reach and len(commit.parents) == 1:
            self.inside[landing] = owner
        return landing

    def _place(self, loose: list[Commit], owner: Landing | None, on_main: bool) -> None:
        for commit in loose:
            # What some tag has without the merge was made on a release branch, not for the PR.
            if owner and commit.reach == owner.commit.reach:
                owner.members.append(commit)
            else:
                self.landings.append(Landing(commit, None, on_main))
        loose.clear()


def _assign_number(claimants: list[Landing], foreign: set[Landing]) -> None:
    """One keeps the number. The others are copies of it, or mean an issue or another repository."""
    first = min(
        claimants,
        key=lambda one: (
            one in foreign,
            not one.commit.message.branch,
            not one.on_main,
            one.commit.time,
        ),
    )
    for other in claimants:
        if other is not first:
            other.pr, message = None, other.commit.message
            if title_key(other.title) == title_key(first.title):
                other.commit.message = message._replace(copies=(first.commit.hash,))
