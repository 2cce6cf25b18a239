"""What the prose around a release's lists is for: to introduce one, or to stand in for one."""

import re
from collections.abc import Collection

from relgraph.graph.lexicon.kinds import REMOVAL, SECURITY, kind_of
from relgraph.graph.readers.notes.non_notes import says_nothing_changed
from relgraph.graph.readers.notes.unread import is_withdrawn

_POINTS_ELSEWHERE = re.compile(
    r"(?i)\W{0,3}(?:please )?(?:see|read|refer|visit|download|for (?:more|details|the|a)|thanks?"
    r"|learn more|more (?:info|details)|details|(?:the )?(?:full )?(?:release )?notes)\b"
)
_REMOVES = re.compile(r"(?i)^\W*(?:remov|drop|delet)|\b(?:removed|dropped|no longer)\b")
_LABEL = re.compile(
    r"(?:[*_]{0,2}(\w[\w ]{3,20})[*_]{0,2}:[*_]{0,2}|(?:\*\*|__)(\w[\w ]{3,20})(?:\*\*|__))\s+\S"
)


def points_elsewhere(text: str) -> bool:
    return bool(_POINTS_ELSEWHERE.match(text))


def kind_of_a_lead(text: str) -> str | None:
    """What is only going to be removed is deprecated."""
    if re.search(r"(?i)\b(?:will|to) be\b|\b(?:future|planned)\b|^\W*deprecat", text):
        return "deprecation" if re.search("(?i)deprecat|remov|drop", text) else None
    if _REMOVES.search(text):
        return REMOVAL
    return "deprecation" if "deprecated" in text.lower() else kind_of(text.partition(" ")[0])


def kind_by_its_opening(text: str, kinds: Collection[str]) -> str | None:
    """So "Deprecations: the…" names its kind, and "Removed…" among deprecations is a removal."""
    if "deprecation" in kinds and re.match(r"(?i)\W{0,3}(?:remove[sd]?|drop(?:s|ped)?) ", text):
        return REMOVAL
    label = _LABEL.match(text)
    kind = kind_of(label[1] or label[2]) if label else None
    return kind if kind in ("deprecation", REMOVAL, SECURITY) else None


def meaning_for_a_list(paragraph: str, warns: bool) -> tuple[str, ...]:
    """As the headings that would say the same."""
    last = re.split(r"\.\s+", paragraph.rstrip("*_ "))[-1]
    if not last.endswith(":"):
        return ()
    return ("Breaking",) * warns + ("Removed",) * (kind_of_a_lead(last) == REMOVAL)


def may_tell_a_release(text: str) -> bool:
    is_prose = not text.startswith(("```", "~~~", "|", "<", ">", "![")) and not text.endswith(":")
    says_other = says_nothing_changed(text) or is_withdrawn(text) or points_elsewhere(text)
    return is_prose and len(text.split()) > 2 + (": " in text) and not says_other
