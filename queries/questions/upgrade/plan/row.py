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
_LONGEST = 260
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
    plain = _LABEL.sub("", " ".join(unlink(text).replace("`", "").split()))
    plain = f"For{plain[3:]}" if plain.startswith("for ") else plain
    if len(plain) <= _LONGEST:
        return plain
    place = plain.find(clause[:30]) if clause else -1
    if not clause or place < 0 or place + len(clause) <= _LONGEST:
        return opening(plain, _LONGEST)
    # Of a note that is not much longer, the middle often has the replacement.
    if len(plain) <= _LONGEST * 1.6:
        return plain
    lead = opening(clauses(plain)[0], _LONGEST // 2).removesuffix("…").rstrip() if place else ""
    return f"{lead} … " * bool(lead) + opening(plain[place:], _LONGEST - len(lead))
