"""Finds which commits are copies of which, and whose they are."""

from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from relgraph.graph.model.commits import Commit, History, Landing
from relgraph.graph.readers.commit_messages import claimed_origins, says_cherry_pick, title_key


class Copies:
    def __init__(self, history: History) -> None:
        self._history = history
        self.owners: dict[Commit, Landing] = {}
        for landing in history.landings:
            for commit in (landing.commit, *landing.members):
                self.owners[commit] = landing
        # For each copy, the commits that it is made from.
        self.sources: dict[Commit, list[Commit]] = {}
        self._find_twins()
        for commit in self.owners:
            message = commit.message
            if (
                message.copies or message.cherry_picks or message.squashed or message.is_partial
            ) and (stated := self._stated(commit)):
                self.sources[commit] = stated

    def _stated(self, commit: Commit) -> list[Commit]:
        message, merged = commit.message, self._history.by_number
        hashed = [one for one in map(self.find, message.copies) if one and one in self.owners]
        # What a PR says of itself is weighed with its title and branch.
        numbers = [] if message.pr else list(message.cherry_picks)
        if message.pr and message.is_partial:
            numbers = [claim.number for claim in claimed_origins(message) if not claim.is_loose]
        numbers += [
            int(number)
            for title, number in message.squashed
            if int(number) in merged and title_key(merged[int(number)].title) == title_key(title)
        ]
        named = [merged[number].commit for number in numbers if number in merged]
        found = hashed or [one for one in named if not commit.follows(one)]
        return [one for one in found if self.owners[one] is not self.owners[commit]]

    def _find_twins(self) -> None:
        first: dict[int, Commit] = {}
        twins: dict[Commit, list[Commit]] = defaultdict(list)
        for commit in self.owners:
            if len(commit.parents) == 1:
                known = first.setdefault(commit.identity, commit)
                if known is not commit:
                    twins[known].append(commit)
        for known, others in twins.items():
            original = min([known, *others], key=self._originality)
            for commit in (known, *others):
                if self.owners[commit] is not self.owners[original]:
                    self.sources[commit] = [original]

    def _originality(self, commit: Commit) -> tuple[object, ...]:
        landing = self.owners[commit]
        admits = bool(commit.message.copies) or says_cherry_pick(landing.commit.message)
        return (
            admits and not landing.on_main,
            not landing.pr,
            not landing.on_main,
            landing.commit.time,
        )

    @cached_property
    def _hashes(self) -> list[str]:
        return sorted(self._history.commits)

    def find(self, written: str) -> Commit | None:
        """The one commit that a hash, perhaps shortened, stands for."""
        commits, written = self._history.commits, written.lower()
        if written in commits or len(written) >= 40:
            return commits.get(written)
        place = bisect_left(self._hashes, written)
        fitting = [one for one in self._hashes[place : place + 2] if one.startswith(written)]
        return commits[fitting[0]] if len(fitting) == 1 else None

    def originals(self, commit: Commit) -> list[Commit]:
        """Where its copies lead in the end: to itself, if it is none."""
        found, seen, pending = [], {commit}, [commit]
        while pending:
            current = pending.pop()
            further = [one for one in self.sources.get(current, ()) if one not in seen]
            seen.update(further)
            pending += further
            if current not in self.sources:
                found.append(current)
        return found or [commit]

    def by_landing(self, commits: list[Commit]) -> dict[Landing, set[Commit]]:
        """These commits by whose work they are. A merge stands for all of its work."""
        found: dict[Landing, set[Commit]] = defaultdict(set)
        for commit in commits:
            if landing := self.owners.get(commit):
                found[landing].update(landing.work if commit is landing.commit else [commit])
        return found
