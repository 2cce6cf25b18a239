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
_ON, _OFF = (
    "true|enabled|(?:(?:switched|turned) )?on",
    "false|disabled|(?:(?:switched|turned) )?off",
)
_LOCKED_TO = re.compile(
    rf"(?i)\block\w* (?:\S+ ){{0,4}}?to (?:\w+ ){{0,3}}?\W?(?:(?P<true>{_ON})|(?P<false>{_OFF}))\b"
)
_BARRED = re.compile(
    rf"(?i)\bcan(?:not| no longer) be (?:set to )?(?:(?P<false>{_ON})|(?P<true>{_OFF}))\b"
    r"(?! (?:if|when|unless|with|without|on|for|at|in|together)\b)"
)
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


def deprecated_words(clause: str) -> str | None:
    found = _DEPRECATES.search(clause)
    return (found["object"] or found["subject"]) if found else None


def deprecates(clause: str) -> str | None:
    """The words for what a clause deprecates as a whole."""
    words = deprecated_words(clause)
    return words if words and not _PART_OF_IT.search(re.sub(r"--[\w-]+", "", words)) else None


def lock_in(plain: str, gates: Collection[str]) -> Iterator[tuple[str, str, str | None]]:
    """A gate, whether it is locked or unlocked, and the value that the note locks it to."""
    for clause in clauses(plain) if gates and re.search("ock|no longer|cannot", plain) else ():
        found, barred = _LOCKS.search(clause), _BARRED.search(clause)
        if (found or barred) and not _NOT_NOW.search(clause.partition(" will be removed")[0]):
            meant = gates if len(gates) == 1 else [name for name in gates if name in clause]
            to = barred or _LOCKED_TO.search(clause)
            event = UNLOCKED if found and found[1] else LOCKED
            yield from ((name, event, to.lastgroup if to else None) for name in meant)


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
