"""Decides which PRs are cherry-picks of which.

Each cherry-pick is compared with its origin directly, never through another near match, so a family
cannot drift. docs/linking.md explains the rules and how they are scored.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from relgraph.graph.lexicon.people import is_bot
from relgraph.graph.linking.backport_rules import (
    CLOSE,
    NEAR,
    contradict,
    may_be_cherry_pick,
    may_be_origin,
    origin_numbers,
)
from relgraph.graph.linking.corrections import Corrections, Rule
from relgraph.graph.linking.git.links import GitLinks
from relgraph.graph.linking.similarity import Overlap, WordIndex, is_distinctive
from relgraph.graph.linking.units import Link, Unit, units_by_number
from relgraph.graph.model.records import Release
from relgraph.graph.model.versions import Version
from relgraph.graph.support.text import unlink

_STATED = re.compile(
    r"(?:cherry[ -]?pick(?:ed|s)?|back-?port(?:ed|s)?)(?: of| from)?:? (?:PRs? ?)?"
    r"((?:(?:, | and |,| )?(?:#|https://github\.com/[\w./-]{1,100}/pull/)\d{1,9}){1,20})",
    re.I,
)
# What may stand before that: "Reverts the cherry pick of #1" says something else.
_SAID_OF_ITSELF = re.compile(
    r"(?:^|[-–.(\[\]\n]|(?<!revert):) ?(?:this is )?(?:an? )?(?:automated |manual |partial )?\Z",
    re.I,
)

_COMMON_TEXT = 3
_SIBLING_DAYS, _ORIGIN_DAYS = 45, 150
# The weight of about three rare words.
_TELLING = 15


class Match(NamedTuple):
    strength: float
    origin: Unit
    overlap: Overlap


def link_backports(
    units: list[Unit],
    releases: dict[Version, Release],
    index: WordIndex,
    corrections: Corrections,
    opposed: Iterable[tuple[Unit, Unit]],
    git: GitLinks | None,
) -> list[Unit]:
    """Link each cherry-pick. Returns the units, with any origin that is named but not listed.

    `opposed` are pairs that must not share a family: a revert, and what it reverts.
    """
    linker = _Linker(list(units), releases, index, corrections.separations, git)
    for one, other in opposed:
        linker.keep_apart(one, other)
    return linker.link(corrections.joins)


class _Linker:
    def __init__(
        self,
        units: list[Unit],
        releases: dict[Version, Release],
        index: WordIndex,
        separations: list[Rule],
        git: GitLinks | None,
    ) -> None:
        self.releases, self.git = releases, git
        self.units = units
        self.by_number = units_by_number(units)
        self.index = index
        carried = {version for version, one in releases.items() if one.carried_forward}
        # These pass into later lines by themselves, and so have no need to be listed again.
        self.carried = {unit for unit in units for note in unit.notes if note.release in carried}
        self.members: dict[Unit, list[Unit]] = defaultdict(list)
        self.apart: dict[int, set[int]] = defaultdict(set)
        self.opposed: dict[str, set[str]] = defaultdict(set)
        for rule in separations:
            for number in rule.prs:
                self.apart[number].update(set(rule.prs) - {number})
                others = ", ".join(f"#{other}" for other in rule.prs if other != number)
                for note in self.by_number[number].notes:
                    note.corrections.append(f"kept apart from {others} {rule.evidence}")

    def keep_apart(self, one: Unit, other: Unit) -> None:
        self.opposed[one.key].add(other.key)
        self.opposed[other.key].add(one.key)

    def link(self, joins: list[Rule]) -> list[Unit]:
        listed = list(self.units)
        for rule in joins:
            origin = self._unit(rule.prs[0])
            for number in rule.prs[1:]:
                evidence = f"joined to {origin.name} {rule.evidence}"
                self._add(self.by_number[number], Link(origin, "correction", 1.0, evidence))
        corrected = {unit for unit in listed if unit.links or self.members.get(unit)}
        for unit in (one for one in listed if one not in corrected):
            for root in self.git.origins_of_note(unit.number) if self.git else ():
                self._add(unit, Link(self._unit(root.number), *root[1:]))
        cherry_picks = [
            unit for unit in listed if may_be_cherry_pick(unit) and not self.members.get(unit)
        ]
        for unit in cherry_picks:
            if not unit.links:
                self._link_stated(unit)
        matches = {unit: self._matches(unit) for unit in cherry_picks if not unit.links}
        surest = {unit: found[0].strength for unit, found in matches.items() if found}

        def link(unit: Unit) -> tuple[bool, int, float]:
            # First those that could pass for an origin; then the surest, so that a weaker claim to
            # the same origin loses; and, with no release known, the lowest number.
            return (
                not unit.main_line,
                -len(unit.lines),
                -surest[unit] if unit.lines else unit.number,
            )

        for unit in sorted(surest, key=link):
            self._link_origins(unit, matches[unit])
        for unit in cherry_picks:
            if not unit.links and not self.members.get(unit) and not unit.main_line:
                self._link_sibling(unit)
        return self.units

    def _unit(self, number: int) -> Unit:
        if number not in self.by_number:
            self.by_number[number] = Unit(str(number), (number,))
            self.units.append(self.by_number[number])
        return self.by_number[number]

    def _add(self, pick: Unit, link: Link) -> bool:
        roots = link.target.roots()
        joining = [pick, *self.members.get(pick, ())]
        if pick in roots or any(link.target is known.target for known in pick.links):
            return False
        if self.apart:
            family = {n for root in roots for unit in (root, *self.members[root]) for n in unit.prs}
            if any(self.apart[number] & family for unit in joining for number in unit.prs):
                return False
        is_guess = link.method.endswith("-text")
        if is_guess and self.git and self.git.rules_out(pick.number, link.target.number):
            return False
        if not link.method.startswith(("correction", "git-")) and (
            rivals := {key for unit in joining for key in self.opposed.get(unit.key, ())}
        ):
            relatives = (unit for root in roots for unit in (root, *self.members.get(root, ())))
            if any(unit.key in rivals for unit in relatives):
                return False
        pick.links.append(link)
        for unit in joining:
            unit.heads = list(dict.fromkeys([*(h for h in unit.heads if h is not pick), *roots]))
        for root in roots:
            self.members[root] += joining
        return True

    def _link_stated(self, pick: Unit) -> None:
        for note in pick.own_notes:
            for number in note.picked_from:
                evidence = f"the note says that it is a cherry-pick of #{number}"
                self._add(pick, Link(self._unit(number), "stated", 1.0, evidence))
            text = unlink(note.text)
            for stated in _STATED.finditer(text):
                if not _SAID_OF_ITSELF.search(text[max(stated.start() - 40, 0) : stated.start()]):
                    continue
                for number in map(int, re.findall(r"(?:#|/pull/)(\d+)", stated[1])):
                    # A far smaller number is another repository's.
                    known = number in self.by_number or pick.number / 2 < number
                    if known and number < pick.number:
                        evidence = f"the note says that it is a cherry-pick of #{number}"
                        self._add(pick, Link(self._unit(number), "stated", 1.0, evidence))

    def _matches(self, pick: Unit) -> list[Match]:
        found = []
        for origin in self.index.candidates(pick, origin_numbers(pick)):
            if may_be_origin(pick, origin) and self._shipped_together(pick, origin, _ORIGIN_DAYS):
                overlap = self.index.overlap(pick, origin)
                if strength := self._strength(pick, origin, overlap):
                    found.append(Match(strength, origin, overlap))
        return sorted(found, key=lambda match: (-match.strength, -match.origin.number))

    def _strength(self, pick: Unit, origin: Unit, overlap: Overlap) -> float:
        """How strongly the two look like one fix; 0 if not enough to link them."""
        if overlap.score < 0.2 or not is_distinctive(tuple(overlap.shared)):
            identical = overlap.identical and any(map(is_distinctive, pick.wordings))
            if not identical:
                return 0
        distance = abs(pick.number - origin.number)
        same_author = not all(map(is_bot, pick.authors & origin.authors))
        nearness = 0.2 / (1 + distance / CLOSE)
        if overlap.identical:
            if self._is_boilerplate(pick) and not (same_author and distance <= CLOSE):
                return 0
            if pick.lines and self._follows_up(pick, origin):
                return 0
            # Of two main-branch PRs with one text, a cherry-pick copies the last one before it.
            return 1.5 + nearness - 0.2 * (origin.number > pick.number)
        contained = max(overlap.of_pick, overlap.of_origin) if overlap.weight >= _TELLING else 0
        likeness = max(overlap.score, 0.8 * contained)
        if likeness < _likeness_needed(pick, origin, same_author, overlap):
            return 0
        if not pick.prs or not pick.lines or pick in self.carried or contradict(pick, origin):
            return 0
        if any(twin.lines & origin.lines for twin in self._twins(pick) if twin is not origin):
            # Where a line lists the same words beside the supposed origin, they are another change.
            return 0
        return likeness + nearness + 0.15 * same_author

    def _twins(self, pick: Unit) -> list[Unit]:
        """The PRs on release branches that have the same words."""
        same_words = self.index.worded(pick.wordings[0])
        return [unit for unit in same_words if not unit.main_line]

    def _follows_up(self, pick: Unit, origin: Unit) -> bool:
        """Whether a sibling went into a line that had the origin already, so copies another."""
        return any(
            origin.main_line in twin.lines
            and abs(twin.number - pick.number) < pick.number - origin.number
            for twin in self._twins(pick)
        )

    def _shipped_together(self, one: Unit, other: Unit, most_days: int) -> bool:
        """In a running changelog, the same words long after are another change."""
        if one not in self.carried and other not in self.carried:
            return True
        versions = (unit.notes[0].release for unit in (one, other))
        days = [self.releases[version].date for version in versions if version]
        dates = [date.fromisoformat(day) for day in days if day]
        return len(dates) < 2 or abs((dates[0] - dates[1]).days) <= most_days

    def _is_boilerplate(self, unit: Unit) -> bool:
        """Whether its text is one that the main branch uses again and again."""
        return any(
            sum(1 for other in self.index.worded(wording) if other.main_line) > _COMMON_TEXT
            for wording in unit.wordings
        )

    def _link_origins(self, pick: Unit, matches: list[Match]) -> None:
        covered: frozenset[str] = frozenset()
        for _, origin, overlap in matches:
            if origin.links or self.members.get(pick):
                continue
            if covered:
                # A cherry-pick of several PRs joins their notes: each origin explains new words.
                fresh = self.index.weight(overlap.shared - covered) / overlap.weight
                is_quoted_whole = overlap.of_origin > 0.99 and len(overlap.shared - covered) > 1
                if not is_quoted_whole and (overlap.of_origin < 0.7 or fresh < 0.6):
                    continue
            elif not overlap.identical and self._has_rival(pick, origin):
                continue
            if self._add(pick, _text_link(pick, origin, overlap)):
                covered |= overlap.shared

    def _has_rival(self, pick: Unit, root: Unit) -> bool:
        """Whether the family already has an entry in the cherry-pick's line."""
        return any(pick.lines & other.lines for other in (root, *self.members.get(root, ())))

    def _link_sibling(self, pick: Unit) -> None:
        """Join a cherry-pick to that of another line, when no origin of its own was found."""
        found = []
        for other in self.index.candidates(pick):
            if other.main_line or not (pick.lines and other.lines) or pick.lines & other.lines:
                continue
            if bool(pick.prs) != bool(other.prs) or abs(pick.number - other.number) > NEAR:
                continue
            overlap = self.index.overlap(pick, other)
            if other.links and not overlap.identical:
                continue
            first, second = sorted((pick, other), key=lambda unit: unit.number)
            strength = self._strength(second, first, overlap)
            if (
                strength
                and overlap.score >= 0.6
                and self._shipped_together(pick, other, _SIBLING_DAYS)
            ):
                found.append(Match(strength, other, overlap))
        for _, other, overlap in sorted(found, key=lambda match: -match.strength):
            roots = other.roots()
            has_it_already = any(
                root.main_line and root.main_line <= max(pick.lines) for root in roots
            )
            if has_it_already or any(self._has_rival(pick, root) for root in roots):
                continue
            direct = _text_link(pick, other, overlap)
            for known in other.links or [direct._replace(sibling=True)]:
                confidence = min(direct.confidence, known.confidence, 0.9)
                evidence = f"{direct.evidence}, in another line"
                self._add(
                    pick, Link(known.target, direct.method, confidence, evidence, known.sibling)
                )
            if pick.links:
                return


def _likeness_needed(pick: Unit, origin: Unit, same_author: bool, overlap: Overlap) -> float:
    """The less else speaks for a link, the more alike the texts must be."""
    distance = pick.number - origin.number
    both_fixes = pick.is_fix and origin.is_fix
    if not (pick.authors and origin.authors):
        return 0.8
    if pick.main_line or (distance < 0 and not (same_author and both_fixes)):
        return 0.8
    if not same_author:
        if overlap.weight < _TELLING or distance > NEAR:
            return 0.8
        return 0.47 if distance <= NEAR / 2 + CLOSE or both_fixes else 0.55
    if distance <= CLOSE:
        return 0.25 if both_fixes and distance > 0 else 0.4
    if distance <= NEAR / 2:
        return 0.33 if both_fixes else 0.4
    return 0.5 if distance <= NEAR else 0.65


def _text_link(pick: Unit, origin: Unit, overlap: Overlap) -> Link:
    same_author = bool(pick.authors & origin.authors)
    details = ["same author"] if same_author else []
    if not (pick.lines and origin.lines):
        details.append("release unknown, so the lower number is taken for the origin")
    suffix = f" ({'; '.join(details)})" if details else ""
    if overlap.identical:
        confidence = 0.8 if not (pick.lines and origin.lines) else 0.95 if same_author else 0.9
        return Link(origin, "same-text", confidence, f"same text as {origin.name}{suffix}")
    confidence = round(min(0.5 + 0.3 * overlap.score + 0.1 * same_author, 0.89), 2)
    evidence = f"text {overlap.score:.0%} like that of {origin.name}{suffix}"
    return Link(origin, "similar-text", confidence, evidence)
