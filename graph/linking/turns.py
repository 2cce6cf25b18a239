"""Lifts reverts and re-lands from PRs to whole changes, whose picks they also speak for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from relgraph.graph.lexicon.kinds import KNOWN_ISSUE
from relgraph.graph.linking.changes import Change, Entry
from relgraph.graph.linking.corrections import Rule
from relgraph.graph.linking.relands import Reland
from relgraph.graph.linking.reverts import Revert, Unlisted
from relgraph.graph.linking.units import Unit
from relgraph.graph.model import Note, Project
from relgraph.graph.text import excerpt


class Turn(NamedTuple):
    """One change taking another back, or bringing it back."""

    by: Change | Unlisted
    target: Change
    method: str
    confidence: float
    evidence: str
    partial: bool = False


class Families:
    def __init__(self, changes: list[Change]) -> None:
        self._by_root = {change.root: change for change in changes}
        self._by_number = {n: unit for change in changes for unit in change.units for n in unit.prs}

    def of(self, unit: Unit) -> list[Change]:
        # A PR that only a pick names as its origin is in a family, but has no notes.
        unit = unit if unit.notes else self._by_number.get(unit.number, unit)
        return [self._by_root[root] for root in unit.roots() if root in self._by_root]

    def of_number(self, number: int) -> list[Change]:
        return self.of(self._by_number[number]) if number in self._by_number else []

    def turns(self, links: Iterable[Revert | Reland], rules: list[Rule]) -> list[Turn]:
        """The surest link for each two changes, less those that the rules deny."""
        denied = {(rule.prs[0], n) for rule in rules if rule.denied for n in rule.prs[1:]}
        found: dict[tuple[Change | Unlisted, Change], Turn] = {}
        for link in sorted(links, key=lambda link: -link.confidence):
            partial = isinstance(link, Revert) and link.partial
            for by, target in product(self._actors(link), self.of(link.target)):
                if by is not target and not (
                    denied and denied.intersection(product(_prs(by), _prs(target)))
                ):
                    turn = Turn(by, target, link.method, link.confidence, link.evidence, partial)
                    found.setdefault((by, target), turn)
        # Where one pick of a revert points more surely, the guesses of the others yield.
        surest: dict[Change | Unlisted, float] = {}
        return [
            turn
            for turn in found.values()
            if turn.confidence >= surest.setdefault(turn.by, turn.confidence)
            or turn.method != "words"
        ]

    def _actors(self, link: Revert | Reland) -> Sequence[Change | Unlisted]:
        if isinstance(link.by, Unlisted):
            return [link.by]
        changes = self.of(link.by)
        # Of the several origins that one pick copies, only the reverts revert.
        reverting = [change for change in changes if change.root.is_revert]
        return reverting if reverting and isinstance(link, Revert) else changes


def _prs(change: Change | Unlisted) -> Sequence[int]:
    return (
        change.prs
        if isinstance(change, Unlisted)
        else [n for unit in change.units for n in unit.prs]
    )


def mark_entries(
    entries: dict[Note, Entry], links: list[Revert], turns: list[Turn], families: Families
) -> None:
    """Give each reverting entry the PRs that it takes back, also those that no note lists."""
    for link in links:
        if isinstance(link.by, Unit) and not families.of(link.target):
            for note in link.by.own_notes:
                entries[note].reverts.update(link.target.prs)
    named: dict[Unit | Unlisted, set[int]] = defaultdict(set)
    for link in links:
        named[link.by].update(link.target.prs)
    for turn in turns:
        for unit in turn.by.units if isinstance(turn.by, Change) else ():
            numbers = named[unit].intersection(_prs(turn.target)) or set(turn.target.root.prs)
            for note in unit.notes:
                entries[note].reverts |= numbers


def report_aimless(
    project: Project,
    changes: list[Change],
    entries: dict[Note, Entry],
    rules: list[Rule],
) -> None:
    """`changes` are those that revert or bring back nothing that is known."""
    judged = {rule.prs[0] for rule in rules}
    for change in changes:
        notes = change.own_notes if change.root.is_revert else []
        if notes and KNOWN_ISSUE not in change.labels.kinds and judged.isdisjoint(_prs(change)):
            named = ", ".join(f"#{number}" for number in sorted(entries[notes[0]].reverts))
            what = (
                f"{named}, which no note lists" if named else "something that no note was found for"
            )
            message = (
                f"{change.root.name} takes back {what}: "
                f"{excerpt(change.summary(with_fellows=False))}"
            )
            project.report(notes[0], "revert-no-target", message)
