"""Finds the change that brings back what a revert took away."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator

from relgraph.graph.lexicon.bumps import bump_in
from relgraph.graph.lexicon.clauses import CONDITIONAL, clauses
from relgraph.graph.lexicon.gates import gates_in
from relgraph.graph.lexicon.reverts import LANDS_AGAIN
from relgraph.graph.linking.backport_rules import contradict
from relgraph.graph.linking.corrections import Corrections
from relgraph.graph.linking.reverts import Revert, Unlisted
from relgraph.graph.linking.similarity import WordIndex, is_distinctive
from relgraph.graph.linking.units import Unit, units_by_number
from relgraph.graph.model.records import RevertLink
from relgraph.graph.model.versions import loose_order
from relgraph.graph.support.text import prose, unlink

_SAYS_SO = re.compile(
    r"(?i)\b(?:re-?land|re-?appl(?:y|ie)|re-?introduc|re-?submit|re-?merg|un-?revert|roll(?:s"
    r"|ed)? forward)\w{0,4}"
    r"(?: (?:of|the|changes?|fix|in|from|PR)){0,4}:? \(?#(\d{1,9})"
)
_SWITCHES_ON = re.compile(r"(?i)(?<!not )\b(?:re-?)?(?:enabled?|on|true)\b.{0,12} by default")
_STAYS_OFF = re.compile(r"(?i)\b(?:disabled|off|false)\b.{0,12} by default")
_NAME = re.compile(r"--[\w-]{1,80}|\b\w{1,60}?(?:[a-z][A-Z]|_)\w{1,60}")
_MOST_CANDIDATES = 4000


Reland = RevertLink[Unit, Unit]


def find_relands(reverts: list[Revert], units: list[Unit], index: WordIndex) -> list[Reland]:
    numbered = [unit for unit in units if unit.prs and unit.notes]
    stated: dict[int, list[Unit]] = defaultdict(list)
    for unit in numbered if reverts else ():
        for text in {note.text for note in unit.own_notes if "#" in note.text}:
            for number in _SAYS_SO.findall(unlink(text)):
                stated[int(number)].append(unit)
    undone_by: dict[Unit | Unlisted, list[Revert]] = defaultdict(list)
    for revert in reverts:
        undone_by[revert.target].append(revert)
    found: dict[tuple[Unit, Unit], Reland] = {}
    for revert in reverts:
        target = revert.target
        if not target.notes:
            continue
        after = max(target.number, *revert.by.prs, 0)
        options = [
            *(
                Reland(by, target, "number", 1.0, f"it names {target.name}")
                for by in stated[target.number]
            ),
            *(
                Reland(again.by, target, again.method, again.confidence, "it reverts the revert")
                for again in undone_by[revert.by]
                if isinstance(again.by, Unit) and not (revert.partial or again.partial)
            ),
            *_with_its_text(revert, index),
            *_moving_on(revert, numbered, after),
        ]
        for one in options:
            if one.by is not revert.by and one.by is not target:
                found.setdefault((one.by, target), one)
    return list(found.values())


def _follows(unit: Unit, revert: Revert) -> bool:
    """A re-land can keep an old PR open, so a later release counts as well as a higher number."""
    by, own = revert.by, unit.first_release
    start = by.first_release if isinstance(by, Unit) else by.release
    if not (start and own) or unit.is_revert or unit.number < revert.target.number:
        return False
    is_later = own > start and (own.on_main or own.line == start.line)
    return is_later or unit.number > max(by.prs, default=unit.number)


def _with_its_text(revert: Revert, index: WordIndex) -> Iterator[Reland]:
    target = revert.target
    if not target.wordings or not is_distinctive(target.wordings[0]):
        return
    for unit in dict.fromkeys(
        [*index.worded(target.wordings[0]), *index.candidates(target, later=True)]
    ):
        if unit is target or not _follows(unit, revert):
            continue
        overlap = index.overlap(unit, target)
        same_author = bool(unit.authors & target.authors)
        says_so = LANDS_AGAIN.search(unit.own_notes[0].text)
        if overlap.identical:
            yield Reland(
                unit, target, "same-text", 0.95 if same_author else 0.9, "it has the same text"
            )
        elif overlap.score >= (0.3 if says_so else 0.7 if same_author else 0.85) and (
            says_so or _names_the_same(unit, target)
        ):
            evidence = (
                f"its text is {overlap.score:.0%} alike"
                + ", and says that it lands again" * bool(says_so)
            )
            yield Reland(unit, target, "similar-text", 0.8, evidence)


def _names_the_same(unit: Unit, target: Unit) -> bool:
    """The same sentence about another plugin or flag is another change."""
    ours, theirs = (set(_NAME.findall(prose(one.own_notes[0].text))) for one in (unit, target))
    return ours == theirs and not contradict(unit, target)


def _moving_on(revert: Revert, numbered: list[Unit], after: int) -> Iterator[Reland]:
    """The next change that takes the same gate forward again, or goes to the version again."""
    if not revert.topic:
        return
    start = bisect_left(numbered, after + 1, key=lambda unit: unit.number)
    key = revert.topic.lower()
    before = prose(revert.target.own_notes[0].text)
    for unit in numbered[start : start + _MOST_CANDIDATES]:
        text = unit.own_notes[0].text
        if key not in text.lower() or not unit.main_line or unit.is_revert:
            continue
        plain = prose(text)
        if revert.method == "version":
            old, new = bump_in(before), bump_in(plain)
            if (
                old
                and new
                and old.subject == new.subject
                and loose_order(new.version) >= loose_order(old.version)
            ):
                yield Reland(
                    unit, revert.target, "version", 0.9, f"it moves {new.subject} to {new.version}"
                )
                return
        elif _takes_forward(plain, revert.topic, before):
            yield Reland(
                unit, revert.target, "gate", 0.85, f"it moves {revert.topic} forward again"
            )
            return


def _takes_forward(text: str, gate: str, reverted: str) -> bool:
    gates = gates_in(text, {gate})
    own = [clause for clause in clauses(text) if re.search(rf"\b{re.escape(gate)}\b", clause)]
    if (
        not own
        or CONDITIONAL.search(own[0].partition(gate)[0])
        or (_STAYS_OFF.search(text) and not _STAYS_OFF.search(reverted))
    ):
        return False
    was_stable = gates_in(reverted, {gate}).get(gate) == "stable"
    if gates.get(gate) == "stable" or was_stable:
        return gates.get(gate) == "stable"
    return gates.get(gate) == "beta" or bool(_SWITCHES_ON.search(own[0]))


def corrected_relands(
    found: list[Reland], units: list[Unit], corrections: Corrections
) -> list[Reland]:
    by_number = units_by_number(units)
    stated = [
        Reland(
            by_number[rule.prs[0]], by_number[target], "correction", 1.0, f"stated {rule.evidence}"
        )
        for rule in corrections.relands
        if not rule.denied
        for target in rule.prs[1:]
    ]
    return [*stated, *found]
