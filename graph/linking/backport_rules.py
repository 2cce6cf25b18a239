"""Which PRs can be a cherry-pick and its origin at all, however alike their notes are."""

import re
from difflib import SequenceMatcher

from relgraph.graph.lexicon.bumps import bump_in
from relgraph.graph.lexicon.cves import cves_in
from relgraph.graph.linking.similarity import specific_words
from relgraph.graph.linking.units import Unit, Wording
from relgraph.graph.support.text import prose

# Distances are in PR numbers. Kubernetes uses about 3,000 of them in a release cycle.
CLOSE, NEAR, _FAR = 400, 2500, 12000
# A cherry-pick is sometimes opened just before the PR that it copies.
_HEAD_START = 150
_BLAMED = re.compile(r"(?i)(?:introduced|caused|broken|regression|follow.?up)[^#.]{0,30}#(\d+)")


def may_be_cherry_pick(unit: Unit) -> bool:
    """A cherry-pick is made for one branch. That is cut only shortly before its x.y.0."""
    if (unit.main_line and len(unit.lines) > 1) or any(note.unreleased for note in unit.notes):
        return False
    return not unit.stages & {"alpha", "dev"}


def origin_numbers(pick: Unit) -> range:
    """Those that its origin can have. Before the x.y.0, a cherry-pick is made at once."""
    if pick.main_line:
        return range(pick.number - CLOSE, pick.number)
    return range(pick.number - _FAR, pick.number + _HEAD_START + 1)


def may_be_origin(pick: Unit, origin: Unit) -> bool:
    """`origin` has one of the `origin_numbers`."""
    distance = pick.number - origin.number
    if bool(pick.prs) != bool(origin.prs):
        return False
    if distance < 0 and not (pick.authors and origin.authors):
        return False
    if not pick.lines:
        return distance > 0 and (distance <= NEAR or bool(origin.main_line))
    if not origin.lines:
        return 0 < distance <= NEAR and not pick.main_line
    if pick.lines & origin.lines:
        return 0 < distance <= CLOSE and _lists_both_numbers(pick, origin)
    if pick.main_line:
        return _picked_before_final(pick, origin, distance)
    if origin.main_line:
        return origin.main_line > max(pick.lines)
    # A number that several branches list is the origin's, though the main branch does not list it.
    return len(origin.lines) > len(pick.lines) and distance > 0


def _lists_both_numbers(pick: Unit, origin: Unit) -> bool:
    """The generator may list a cherry-pick twice: under its own number and its origin's."""
    on_branch = not pick.main_line or "rc" in pick.stages
    if not on_branch or len(origin.lines) < 2 or set(pick.wordings).isdisjoint(origin.wordings):
        return False
    ours, theirs = ({n.release.final for n in one.notes if n.release} for one in (pick, origin))
    return bool(ours & theirs)


def _picked_before_final(pick: Unit, origin: Unit, distance: int) -> bool:
    """Whether a PR in an x.y.0 was cherry-picked after the branch was cut, not merged on main."""
    assert pick.main_line
    if not origin.main_line or origin.main_line != (pick.main_line[0], pick.main_line[1] + 1):
        return False
    if "rc" in pick.stages:
        return True
    return pick.stages == {"final"} and "alpha" in origin.stages and distance <= _HEAD_START


def contradict(pick: Unit, origin: Unit) -> bool:
    """Whether two similar notes differ in what matters: a version, a CVE, or being a revert."""
    ours, theirs = ({word for text in unit.wordings for word in text} for unit in (pick, origin))
    if pick.is_revert != origin.is_revert and any(_only_reverts(unit) for unit in (pick, origin)):
        return True
    texts = [prose(unit.own_notes[0].text) for unit in (pick, origin)]
    first, second = map(bump_in, texts)
    if first and second:
        same_subject = set(first.subject.split("-")) & set(second.subject.split("-"))
        return first.version != second.version or not same_subject
    our_cves, their_cves = map(cves_in, texts)
    if our_cves and their_cves and not our_cves & their_cves:
        return True
    if str(origin.number) in _BLAMED.findall(texts[0]) or _swaps_terms(
        pick.wordings[0], origin.wordings[0]
    ):
        return True
    if all(_numbers(side - other) for side, other in ((ours, theirs), (theirs, ours))):
        # "Fixes a 1.29 regression in …" differs from line to line, and is still one fix.
        names_regression = "regression" in ours & theirs
        return bool(first or second) or (
            len(specific_words(ours & theirs)) < 6 and not names_regression
        )
    return False


def _only_reverts(unit: Unit) -> bool:
    """A fix that works by reverting may be worded as a fix alone in another line."""
    return unit.is_revert and not any(wording[:1] == ("fix",) for wording in unit.wordings)


def _numbers(words: set[str]) -> bool:
    return any(word[0].isdigit() for word in words)


def _swaps_terms(ours: Wording, theirs: Wording) -> bool:
    """One sentence with other terms filled in: "… in the aws plugin", "… in the azure plugin"."""
    pairs = [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]]
    if len(ours) != len(theirs) or len(pairs) > max(len(ours) // 4, 1):
        return False
    return any(
        SequenceMatcher(None, one[:40], other[:40]).ratio() <= 0.7 or one.isdecimal()
        for one, other in pairs
        # Each line's note may name its own version.
        if len(specific_words((one, other))) == 2 and "." not in one + other and one not in theirs
    )
