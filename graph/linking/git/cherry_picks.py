"""Decides which merged PRs are cherry-picks of which, and where else a PR's commits were copied."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from relgraph.graph.linking.git.copies import Copies
from relgraph.graph.model.commits import Commit, History, Landing
from relgraph.graph.readers.commit_messages import (
    Claim,
    claimed_origins,
    says_cherry_pick,
    title_key,
    unmarked,
)

_FEWEST_TITLE_WORDS = 3
_SAME_TITLE = _SOME_COMMITS = 0.9


class Origin(NamedTuple):
    """A PR that another is a cherry-pick of. The history need not have it."""

    number: int
    method: str
    confidence: float
    evidence: str


class Copy(NamedTuple):
    """A landing's commits in a release, brought by no PR that is a cherry-pick of it."""

    commit: Commit
    reach: int
    # The PR that has them among other work.
    carrier: int | None
    partial: bool
    evidence: str


class CherryPicks:
    def __init__(
        self, history: History, copies: Copies, listed: Collection[int], again: Collection[Landing]
    ) -> None:
        """`listed` are the PRs with notes; `again`, those that bring back what was reverted."""
        self._history, self._copies, self._listed = history, copies, listed
        self._line_digits = {f"{t.version.major}{t.version.minor}" for t in history.tags}
        self._titled: dict[str, list[Landing]] = {}
        self.origins: dict[int, list[Origin]] = {}
        merged = [one for one in history.by_number.values() if one not in again]
        merged = [one for one in merged if not one.commit.message.is_partial]
        for landing in merged:
            self._link(landing, self._stated(landing))
        for landing in merged:
            if landing.pr not in self.origins:
                self._link(landing, self._by_commits(landing))
        for landing in merged:
            if landing.pr not in self.origins and not landing.on_main:
                self._link(landing, self._by_title(landing))
        self.elsewhere = self._find_elsewhere(again)

    def roots(self, number: int) -> list[Origin]:
        """Its origins, each followed through other cherry-picks to a PR that is none."""
        found: dict[int, Origin] = {}
        seen, pending = {number}, self.origins.get(number, [])[::-1]
        while pending:
            step = pending.pop()
            if step.number in seen:
                continue
            seen.add(step.number)
            if step.number not in self.origins:
                found[step.number] = step
            evidence = step.evidence.partition(", itself")[0]
            pending += [
                Origin(
                    further.number,
                    step.method,
                    min(step.confidence, further.confidence),
                    f"{evidence}, itself a cherry-pick of #{further.number}",
                )
                for further in self.origins.get(step.number, [])[::-1]
            ]
        return list(found.values())

    def _root_numbers(self, number: int) -> set[int]:
        return {root.number for root in self.roots(number)} or {number}

    def _link(self, pick: Landing, origins: list[Origin]) -> None:
        assert pick.pr
        for origin in origins:
            theirs = self._root_numbers(origin.number)
            is_known = pick.pr in self.origins and theirs <= self._root_numbers(pick.pr)
            if not is_known and not self._leads_to(origin.number, pick.pr):
                self.origins.setdefault(pick.pr, []).append(origin)

    def _leads_to(self, start: int, goal: int) -> bool:
        seen, pending = {start}, [start]
        while pending:
            further = {origin.number for origin in self.origins.get(pending.pop(), ())} - seen
            seen |= further
            pending += further
        return goal in seen

    def _stated(self, pick: Landing) -> list[Origin]:
        claims = [c for c in claimed_origins(pick.commit.message) if self._is_credible(pick, c)]
        named = ", ".join(dict.fromkeys(f"#{claim.number}" for claim in claims))
        return [
            Origin(
                claim.number,
                "git-stated",
                1.0,
                f"its {claims[0].place} in git says that it is a cherry-pick of {named}",
            )
            for claim in claims
        ]

    def _is_credible(self, pick: Landing, claim: Claim) -> bool:
        assert pick.pr
        origin = self._history.by_number.get(claim.number)
        if claim.is_certain:
            return True
        if not origin:
            # It may be an issue, or another repository's.
            return claim.number in self._listed and not claim.is_loose
        if pick.commit.follows(origin.commit):
            return False
        if not claim.is_loose or title_key(pick.title) == title_key(origin.title):
            return True
        # `backport-35` is for 3.5.
        is_number = str(claim.number) not in self._line_digits and claim.number < pick.pr
        is_marked = says_cherry_pick(pick.commit.message) or unmarked(pick.title) != pick.title
        return is_number and not pick.on_main and (is_marked or claim.place == "branch")

    def _copied(self, landing: Landing) -> dict[Landing, set[Commit]]:
        copies = self._copies
        own = (c for c in landing.work if c in copies.sources and not c.message.is_partial)
        originals = [original for one in own for original in copies.originals(one)]
        return {k: v for k, v in copies.by_landing(originals).items() if k is not landing}

    def _by_commits(self, pick: Landing) -> list[Origin]:
        """With its own work, or a part of another's, it is a cherry-pick only if it looks so."""
        copied = self._copied(pick)
        if not copied:
            return []
        message, owners = pick.commit.message, self._copies.owners
        admits = not pick.on_main and says_cherry_pick(message)
        is_marked = not pick.on_main and unmarked(pick.title) != pick.title
        origins = []
        for origin, commits in copied.items():
            is_whole = len(commits) == len(origin.work)
            is_alike = _are_alike(pick.title, origin.title)
            if origin.pr and (is_whole or admits or is_alike):
                part = "" if is_whole else f" ({len(commits)} of its {len(origin.work)})"
                evidence = f"it has {self._how(pick.work)} {origin.name}{part}"
                confidence = 1.0 if is_whole else _SOME_COMMITS
                origins.append(Origin(origin.pr, "git-commits", confidence, evidence))
        numbers = {origin.number for origin in origins}
        fresh = sum(
            not any(owners[o].pr in numbers for o in self._copies.originals(one) if o in owners)
            for one in pick.work
        )
        is_mostly_copies = 2 * fresh <= len(pick.work)
        is_named = any(_are_alike(pick.title, one.title) for one in copied if one.pr in numbers)
        is_named |= is_mostly_copies and any(
            _are_alike(pick.title, one.message.title) for own in copied.values() for one in own
        )
        return (
            origins if not fresh or is_named or admits or (is_marked and is_mostly_copies) else []
        )

    @staticmethod
    def _how(commits: list[Commit]) -> str:
        if any(
            one.message.copies or one.message.cherry_picks or one.message.squashed
            for one in commits
        ):
            return "commits that say they are picked from"
        return "commits with the authors, dates and subjects of those of"

    def _by_title(self, pick: Landing) -> list[Origin]:
        """Squashing leaves a cherry-pick nothing of its origin but the title."""
        key = title_key(pick.title)
        if unmarked(pick.title) == pick.title or len(key.split()) < _FEWEST_TITLE_WORDS:
            return []
        if not self._titled:
            for landing in self._history.by_number.values():
                if landing.on_main:
                    self._titled.setdefault(title_key(landing.title), []).append(landing)
        same = self._titled.get(key, [])
        if len(same) != 1 or not same[0].pr or pick.commit.follows(same[0].commit):
            return []
        evidence = f"it has the title of #{same[0].pr}, marked for a branch"
        return [Origin(same[0].pr, "git-title", _SAME_TITLE, evidence)]

    def _find_elsewhere(self, again: Collection[Landing]) -> dict[Landing, list[Copy]]:
        copies = self._copies
        made: dict[Landing, dict[Commit, list[Commit]]] = defaultdict(lambda: defaultdict(list))
        for commit in copies.sources:
            bearer = copies.owners[commit]
            for origin, work in copies.by_landing(copies.originals(commit)).items():
                is_pick = bearer.pr and origin.pr and self._leads_to(bearer.pr, origin.pr)
                if bearer is origin or bearer in again or is_pick:
                    continue
                for original in work:
                    made[origin][original].append(commit)
                    # Where the original is, so is a part of the PR that copied it.
                    if bearer.pr and bearer.pr not in self.origins and commit is not bearer.commit:
                        made[bearer][commit].append(original)
        return {origin: list(self._spread(origin, found)) for origin, found in made.items()}

    def _spread(self, origin: Landing, made: dict[Commit, list[Commit]]) -> Iterator[Copy]:
        reaches = [reduce(or_, (one.reach for one in made.get(own, ())), 0) for own in origin.work]
        commits = sorted(
            {one for own in made.values() for one in own}, key=lambda c: (-c.time, c.hash)
        )
        owners = self._copies.owners
        admitted = (
            c for c in commits if c.message.is_partial or owners[c].commit.message.is_partial
        )
        whole = reduce(and_, reaches) & ~reduce(or_, (one.reach for one in admitted), 0)
        some = reduce(or_, reaches)
        for reach, partial in ((whole, False), (some & ~whole, True)):
            reach &= ~origin.commit.reach
            # The last commit of a series stands for it.
            for commit in commits:
                if own := commit.reach & reach:
                    reach &= ~own
                    evidence = f"it has {self._how([commit])} {origin.name}"
                    evidence = f"it has only a part of {origin.name}" if partial else evidence
                    yield Copy(commit, own, self._copies.owners[commit].pr, partial, evidence)


def _are_alike(one: str, other: str) -> bool:
    ours, theirs = (set(title_key(title).split()) for title in (one, other))
    return 2 * len(ours & theirs) > max(len(ours), len(theirs))
