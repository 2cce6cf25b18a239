"""Finds feature gates, and the stage that a note moves them to.

No list of gates is needed: a name is learnt wherever some note calls it a gate, and is then
recognised in the notes that do not say so.
"""

import re
from collections.abc import Iterable

from relgraph.graph.lexicon.tables import table

_NAME = r"(?=\w{0,60}[a-z])[A-Z][a-z0-9]{0,20}(?:[A-Z][a-z0-9]{0,20}){1,40}"
_QUOTED = rf"[\"'“]?{_NAME}[\"'”]?"
_LIST = rf"{_QUOTED}(?:(?:,? and |,? or |, ?| - | & ){_QUOTED}){{0,25}}"
_GATE = r"(?i:feature[ -]?(?:gate|flag)s?|gates?)"
_CALLED_A_GATE = re.compile(
    rf"(?<![\w./-])({_LIST}),?(?: \(?(?i:alpha|beta|GA|deprecated)\)?)? {_GATE}\b"
    rf"|\b{_GATE}(?: named| called| for)?(?:[:,]| -|: -)? \(?({_LIST})"
    rf"|(?<![\w.])({_NAME})=(?:true|false)"
)
_GRADUATES = re.compile(
    rf"(?<![\w./-])({_LIST})(?: alpha| beta)? features?(?: "
    rf"(?:is|has|have|are|was|been|now)){{0,3}} "
    r"(?:graduate|promoted|moved|to (?:GA|[Bb]eta|stable)|GA\b|[Bb]eta\b|enabled|disabled|on\b"
    r"|deprecated|locked|can no longer)"
    rf"|\b(?:[Ff]eature|[Ee]nabling|[Gg]ated (?:by|behind)) ({_LIST})(?= "
    r"(?:feature|is|to|has)\b|[.)])"
)
_WORD = re.compile(rf"(?<![\w./-]){_NAME}(?![\w/])")
_ABOUT_FEATURES = re.compile(
    r"(?i)\b(?:gate[sd]?|features?|featuregates?|graduat|promot|beta\b|GA\b)"
)
_SENTENCE_END = re.compile(r"(?<=[\w)\"'])(?:\. (?=[A-Z])|; |, (?:while|but) )")
_STAGE = r"(?:alpha|beta|GA|stable|general availability|generally available)"
_MOVED = re.compile(
    r"\b(?:to|is|are|now|as|becomes?|became|reached|graduated?|graduates)(?: now)?"
    r"(?: an?| in| the)? "
    rf"[\"']?({_STAGE})\b(?! api| since| in \S{{1,20}} \S{{1,9}} is now)",
    re.I,
)
_NEW_ALPHA = re.compile(r"(?i)\b(?:add|new|introduc|implement).{0,200}\balpha\b|^\W?alpha\b")
_FUTURE = re.compile(
    r"(?i)\b"
    r"(?:will|would|to be|planned|scheduled|marked for|once|until|before|when it)\b[^.;]{0,200}"
)
_REMOVED = re.compile(
    r"(?i)^(?:[\w-]{1,30}: )?(?:remov|drop|delet)\w{0,3} "
    r"(?:(?! from | when | if | behind | with ).){0,300}?"
    r"(?:gate|feature flag)|(?:gate|feature flag)s?\b.{0,400}\b(?:been|is|are|was|were|now) "
    r"(?:removed|dropped)"
    r"|can no longer be specified"
)
_REVERT = re.compile(r"(?i)\W?(?:[\w-]{1,30}: )?revert")
_DEPRECATED = re.compile(r"(?i)(?:gate|flag)s?\b.{0,200}\b(?:is|are|now|been) deprecated|^deprecat")
_NOT_GATES = frozenset(table("wording")["not_gates"])


def learn_gates(texts: Iterable[str]) -> set[str]:
    """The names that any of these plain texts calls a feature gate."""
    found = set()
    for text in texts:
        if "eature" in text or "gate" in text:
            for groups in (*_CALLED_A_GATE.findall(text), *_GRADUATES.findall(text)):
                found.update(re.findall(_NAME, " ".join(groups)))
    return found - _NOT_GATES


def gates_in(text: str, known: set[str]) -> dict[str, str | None]:
    """The gates in a plain text, each with the stage it moves to, where the text says."""
    if not known or not _ABOUT_FEATURES.search(text):
        return {}
    gates: dict[str, str | None] = {}
    sentences = _SENTENCE_END.split(text)
    for sentence in sentences:
        names = [name for name in _WORD.findall(sentence) if name in known]
        stage = _stage(sentence) if names else None
        for name in names:
            gates[name] = gates.get(name) or stage
    # "X is now beta. Its feature gate Y is on by default."
    if (
        len(gates) == 1
        and not _REVERT.match(text)
        and (moved := _MOVED.search(_FUTURE.sub("", sentences[0])))
    ):
        return {name: stage or _stage_name(moved[1]) for name, stage in gates.items()}
    return gates


def _stage(sentence: str) -> str | None:
    present = _FUTURE.sub("", sentence[:2000])
    if _REVERT.match(present):
        # Any other stage in a revert is the one that it reverts.
        back = re.search(r"(?i)\b(?:back to|to) (alpha)\b|\bback to (beta)\b", present)
        return (back[1] or back[2]).lower() if back and '"' not in present else None
    if _REMOVED.search(present):
        return "removed"
    if moved := _MOVED.search(present):
        return _stage_name(moved[1])
    if _DEPRECATED.search(present):
        return "deprecated"
    return "alpha" if _NEW_ALPHA.search(present) and not present.startswith("Fix") else None


def _stage_name(written: str) -> str:
    return written.lower() if written.lower() in ("alpha", "beta") else "stable"
