"""Finds the reverts in a history, and what brings back what they took away."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from relgraph.graph.linking.git.copies import Copies
from relgraph.graph.model.commits import Commit, History, Landing
from relgraph.graph.model.records import RevertLink
from relgraph.graph.readers.commit_messages import stated_revert, title_key

_BY_TITLE = 0.9
_FEWEST_TITLE_WORDS = 3
# Of the many PRs that can share a title, only the latest can be meant.
_MOST_NAMESAKES = 50


# A PR that the history lacks is known by its number.
GitRevert = RevertLink[Landing, Landing | int]


class GitReverts:
    def __init__(self, history: History, copies: Copies) -> None:
        self._history, self._copies = history, copies
        self.reverts = [link for one in history.landings for link in self._reverts_of(one)]
        self.relands = list(self._relands())

    @cached_property
    def _by_title(self) -> dict[str, list[Commit]]:
        titled = defaultdict(list)
        for landing in self._history.landings:
            for commit in (*landing.members, landing.commit):
                titled[title_key(commit.message.title)].append(commit)
        return titled

    def _quoted(self, quote: str, by: Landing) -> Commit | None:
        """The last commit of that title before the revert; a PR's title before its commits'."""
        key, owners = title_key(quote), self._copies.owners
        earlier = [
            one
            for one in (self._by_title.get(key, [])[-_MOST_NAMESAKES:] if key else ())
            if one is not by.commit and (one in by.members or by.commit.follows(owners[one].commit))
        ]
        # What the same PR did and then undid concerns nobody else.
        return next((one for one in earlier if one in by.members), earlier[-1] if earlier else None)

    def _reverts_of(self, by: Landing) -> Iterator[GitRevert]:
        said = stated_revert(by.commit.message)
        found: dict[Landing | int, GitRevert] = {}
        for number in said.numbers if said else ():
            named = self._history.by_number.get(number)
            if number != by.pr and (not named or named.commit.time <= by.commit.time):
                evidence = f"in git, {by.name} says that it reverts #{number}"
                found[named or number] = GitRevert(
                    by, named or number, "git-stated", 1.0, evidence, bool(said and said.partial)
                )
        for link in self._by_commits(by):
            found.setdefault(link.target, link)
        quoted = self._quoted(said.quote, by) if said else None
        if quoted and (target := self._copies.owners[quoted]) is not by:
            known = found.get(target)
            is_whole = quoted is target.commit and not (said and said.partial)
            if not found or (known and known.partial and is_whole):
                evidence = f"in git, {by.name} reverts the title of {target.name}"
                partial = not is_whole and len(target.work) > 1
                found[target] = GitRevert(by, target, "git-title", _BY_TITLE, evidence, partial)
        yield from found.values()

    def _by_commits(self, by: Landing) -> Iterator[GitRevert]:
        copies = self._copies
        own = [one for one in (*by.members, by.commit) if copies.owners[one] is by]
        undone: dict[Commit, tuple[Commit, bool]] = {}
        for commit in own:
            named = list(filter(None, map(copies.find, commit.message.reverts)))
            said = None if named or commit is by.commit else stated_revert(commit.message)
            quoted = self._quoted(said.quote, by) if said else None
            for one in filter(None, [*named, quoted]):
                undone[one] = commit, bool(named)
        # A revert that the same PR reverts again does nothing.
        undone = {one: cause for one, cause in undone.items() if cause[0] not in undone}
        causes = {
            original: cause
            for one, cause in undone.items()
            if copies.owners.get(one) is not by
            for original in self._stands_for(one)
        }
        last_causes = {copies.owners.get(one): cause for one, cause in causes.items()}
        for target, work in copies.by_landing(list(causes)).items():
            commit, is_named = last_causes[target]
            partial = not work.issuperset(target.work)
            what = "some commits" if partial else "the commits"
            evidence = f"in git, commit {commit.short} reverts {what} of {target.name}"
            how = ("git-commits", 1.0) if is_named else ("git-title", _BY_TITLE)
            if target is not by:
                yield GitRevert(by, target, *how, evidence, partial)

    def _stands_for(self, commit: Commit) -> list[Commit]:
        """To revert a copy reverts its original too."""
        return list(dict.fromkeys([commit, *self._copies.originals(commit)]))

    def _relands(self) -> Iterator[GitRevert]:
        copies = self._copies
        of_revert: dict[Landing | int, list[GitRevert]] = defaultdict(list)
        copied: dict[Commit, list[Commit]] = defaultdict(list)
        for link in self.reverts:
            of_revert[link.by].append(link)
        for commit in copies.sources if self.reverts else ():
            for original in copies.originals(commit):
                copied[original].append(commit)
        for link in self.reverts:
            for first in of_revert.get(link.target, ()) if not link.partial else ():
                evidence = f"in git, {link.by.name} reverts the revert, {first.by.name}"
                yield GitRevert(link.by, first.target, link.method, link.confidence, evidence)
            if isinstance(link.target, Landing):
                yield from self._repeats(link.by, link.target, copied)

    def _repeats(
        self, revert: Landing, target: Landing, copied: dict[Commit, list[Commit]]
    ) -> Iterator[GitRevert]:
        owners = self._copies.owners

        def came_after(one: Landing) -> bool:
            return one is not target and one.commit.follows(revert.commit)

        bearers = [{owners[one] for one in copied.get(own, ())} for own in target.work]
        whole = sorted(filter(came_after, set.intersection(*bearers)), key=lambda one: one.key)
        for landing in whole:
            evidence = f"in git, {landing.name} has the commits of {target.name} again"
            yield GitRevert(landing, target, "git-commits", 1.0, evidence)
        key = title_key(target.title)
        namesakes = [
            one for one in self._by_title[key][-_MOST_NAMESAKES:] if owners[one].commit is one
        ]
        # A title that was used before is a formula.
        is_own = all(one.time >= target.commit.time for one in namesakes)
        if is_own and len(key.split()) >= _FEWEST_TITLE_WORDS:
            for landing in filter(came_after, (owners[one] for one in namesakes)):
                if landing not in whole and landing is not revert:
                    evidence = f"in git, {landing.name} has the title of {target.name} again"
                    yield GitRevert(landing, target, "git-title", _BY_TITLE, evidence)
