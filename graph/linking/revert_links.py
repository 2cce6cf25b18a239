"""Lifts reverts and re-lands from PRs to whole changes, whose cherry-picks they also speak for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product

from relgraph.graph.lexicon.kinds import KNOWN_ISSUE
from relgraph.graph.linking.changes import Change, Entry
from relgraph.graph.linking.corrections import Rule
from relgraph.graph.linking.relands import Reland
from relgraph.graph.linking.reverts import Revert, Unlisted
from relgraph.graph.linking.units import Unit
from relgraph.graph.model.records import Note, Project, RevertLink
from relgraph.graph.support.text import excerpt

ChangeRevert = RevertLink[Change | Unlisted, Change]


class Families:
    def __init__(self, changes: list[Change]) -> None:
        self._by_root = {change.root: change for change in changes}
        self._by_number = {n: unit for change in changes for unit in change.units for n in unit.prs}

    def of(self, unit: Unit) -> list[Change]:
        # A PR that only a cherry-pick names as its origin is in a family, but has no notes.
        unit = unit if unit.notes else self._by_number.get(unit.number, unit)
        return [self._by_root[root] for root in unit.roots() if root in self._by_root]

    def of_number(self, number: int) -> list[Change]:
        return self.of(self._by_number[number]) if number in self._by_number else []

    def links(self, statements: Iterable[Revert | Reland], rules: list[Rule]) -> list[ChangeRevert]:
        """The surest link for each two changes, less those that the rules deny."""
        denied = {(rule.prs[0], n) for rule in rules if rule.denied for n in rule.prs[1:]}
        found: dict[tuple[Change | Unlisted, Change], ChangeRevert] = {}
        for stated in sorted(statements, key=lambda stated: -stated.confidence):
            for by, target in product(self._actors(stated), self.of(stated.target)):
                if by is not target and not (
                    denied and denied.intersection(product(_prs(by), _prs(target)))
                ):
                    link = ChangeRevert(
                        by,
                        target,
                        stated.method,
                        stated.confidence,
                        stated.evidence,
                        stated.partial,
                    )
                    found.setdefault((by, target), link)
        # Where one cherry-pick of a revert points more surely, the guesses of the others yield.
        surest: dict[Change | Unlisted, float] = {}
        return [
            link
            for link in found.values()
            if link.confidence >= surest.setdefault(link.by, link.confidence)
            or link.method != "words"
        ]

    def _actors(self, stated: Revert | Reland) -> Sequence[Change | Unlisted]:
        if isinstance(stated.by, Unlisted):
            return [stated.by]
        changes = self.of(stated.by)
        # Of the several origins that one cherry-pick copies, only the reverts revert.
        reverting = [change for change in changes if change.root.is_revert]
        return reverting if reverting and isinstance(stated, Revert) else changes


def _prs(change: Change | Unlisted) -> Sequence[int]:
    return (
        change.prs
        if isinstance(change, Unlisted)
        else [n for unit in change.units for n in unit.prs]
    )


def mark_entries(
    entries: dict[Note, Entry],
    statements: list[Revert],
    links: list[ChangeRevert],
    families: Families,
) -> None:
    """Give each reverting entry the PRs that it reverts, also those that no note lists."""
    for stated in statements:
        if isinstance(stated.by, Unit) and not families.of(stated.target):
            for note in stated.by.own_notes:
                entries[note].reverts.update(stated.target.prs)
    named: dict[Unit | Unlisted, set[int]] = defaultdict(set)
    for stated in statements:
        named[stated.by].update(stated.target.prs)
    for link in links:
        for unit in link.by.units if isinstance(link.by, Change) else ():
            numbers = named[unit].intersection(_prs(link.target)) or set(link.target.root.prs)
            for note in unit.notes:
                entries[note].reverts |= numbers


def report_missing_targets(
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
                f"{excerpt(change.summary(with_related=False))}"
            )
            project.report(notes[0], "revert-no-target", message)
