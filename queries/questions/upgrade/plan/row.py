"""One line of a plan, and how a note is cut down to fit it."""

import re
from dataclasses import dataclass, field

from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.support.text import opening, unlink

STEPS = BEFORE, STOPS, DIFFERS, DEPRECATED, LOST, KNOWN_ISSUES, SECURITY_FIXES, ALSO, CHECK = (
    "Do before",
    "Stops working",
    "Behaves differently",
    "Deprecated",
    "Lost",
    "Known issues",
    "Security fixes",
    "Also",
    "Check your own cluster",
)
_LONGEST, _LONGEST_INSTRUCTION = 260, 490
_LABEL = re.compile(r"(?i)^\W*\baction[ -]required\b\W*(?=\w)|\*\*")


@dataclass(frozen=True, kw_only=True)
class PlanRow:
    # The release line that it is a step to, and the patch to land on there.
    hop: str = ""
    patch: str | None = None
    step: str
    # Whom it hits, for Kubernetes.
    who: str | None = None
    prs: list[int] = field(default_factory=list)
    # What the plan says, and the whole of the note or evidence behind that.
    summary: str
    text: str
    # How many changes or things the line stands for, if it folds the routine.
    folds: int = 0
    project: str = ""


def summary_of(text: str, clause: str | None = None) -> str:
    """A note's opening, and the clause that calls for action where that comes later."""
    plain = _plain(text)
    if len(plain) <= _LONGEST:
        return plain
    place = plain.find(clause[:30]) if clause else -1
    if not clause or place < 0 or place + len(clause) <= _LONGEST:
        return opening(plain, _LONGEST)
    # Of a note that is not much longer, the middle often has the replacement.
    if len(plain) <= _LONGEST * 1.6:
        return plain
    lead = _lead(plain, place)
    return lead + opening(plain[place:], _LONGEST - len(lead))


def instruction_of(text: str, clause: str | None) -> str:
    """What must be done is of no use in part, so this has more room and ends with a sentence."""
    plain = _plain(text)
    if len(plain) <= _LONGEST_INSTRUCTION:
        return plain
    marked = re.search(r"(?i)\baction[ -]required\b", plain)
    place = marked.start() if marked else max(plain.find(clause[:30]) if clause else 0, 0)
    place = 0 if place < _LONGEST // 2 else place
    lead = _lead(plain, place)
    rest = opening(plain[place:], _LONGEST_INSTRUCTION - len(lead))
    whole, _, cut = rest.rpartition(". ")
    return lead + (f"{whole}. …" if cut.endswith("…") and len(whole) > len(cut) else rest)


def _plain(text: str) -> str:
    plain = _LABEL.sub("", " ".join(unlink(text).replace("`", "").split()))
    return f"For{plain[3:]}" if plain.startswith("for ") else plain


def _lead(plain: str, place: int) -> str:
    """What a note is about, to stand before its words from `place` on."""
    lead = opening(clauses(plain)[0], _LONGEST // 2).removesuffix("…").rstrip()
    return f"{lead} … " if place else ""
