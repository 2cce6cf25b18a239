"""Recognises a note that deprecates, locks or renames something."""

import re
from collections.abc import Collection, Iterator

from relgraph.graph.lexicon.clauses import OPENING, clauses
from relgraph.graph.model.lifecycles import FLAG, GATE, LOCKED, METRIC, UNLOCKED

_DEPRECATES = re.compile(
    rf"{OPENING}deprecat(?:e|es|ed|ing|ion of):? (?P<object>(?:(?! (?:in favou?r|use|please|is|are"
    r"|has|have|was|were)\b).)+)(?:$| (?:in favou?r|use|please))"
    r"|^(?P<subject>.+?) (?:is|are|ha(?:s|ve) been)(?: now| also| marked(?: as)?)? deprecated",
    re.I,
)
_PART_OF_IT = re.compile(
    r"(?i)\b(?:values?|labels?|modes?|options? (?:of|for)|setting|using|use of|behaviou?r|via)\b"
)
_LOCKS = re.compile(r"(?i)\b(un)?lock(?:ed|s)?\b")
_NOT_NOW = re.compile(
    r"(?i)\b(?:will|to) be (?:\w+ )?lock|\bnot (?:yet )?lock|\bsince\b|\bremoved\b(?! in)"
)
_NAME = r"[\"']?(--[a-z][\w-]{1,80}|[A-Za-z]\w{4,120})[\"']?"
_NOUN = r"(?: (?:feature.gate|gate|flag|metric))?"
_RENAMED = re.compile(
    rf"(?<![\w-]){_NAME}{_NOUN} (?:(?:(?:is|was|has been)(?: now)? )?(?:renamed|replaced) "
    rf"(?:to|by|with|as)(?: the)?{_NOUN}|-?->|→) {_NAME}"
    rf"|\b[Rr]enam(?:e[sd]?|ing)(?: the)?{_NOUN} {_NAME}{_NOUN} to {_NAME}"
)


def deprecates(clause: str) -> str | None:
    """The words for what a clause deprecates as a whole."""
    found = _DEPRECATES.search(clause)
    words = found and (found["object"] or found["subject"])
    return words if words and not _PART_OF_IT.search(re.sub(r"--[\w-]+", "", words)) else None


def lock_in(plain: str, gates: Collection[str]) -> Iterator[tuple[str, str]]:
    for clause in clauses(plain) if gates and "ock" in plain else ():
        found = _LOCKS.search(clause)
        if found and not _NOT_NOW.search(clause.partition(" will be removed")[0]):
            meant = gates if len(gates) == 1 else [name for name in gates if name in clause]
            yield from ((name, UNLOCKED if found[1] else LOCKED) for name in meant)


def renamings_in(plain: str, gates: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """The kind, the old name and the new one."""
    for found in _RENAMED.findall(plain) if re.search("enam|eplaced|->|→", plain) else ():
        old, new = filter(None, found)
        if old.startswith("--") and new.startswith("--"):
            yield FLAG, old, new
        elif old.count("_") > 1 and new.count("_") > 1:
            yield METRIC, old, new
        elif old in gates or new in gates:
            yield GATE, old, new
