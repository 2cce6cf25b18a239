"""The verdicts on a thing that is in use, each worded with its sources."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from relgraph.graph.model.lifecycles import DROPPED
from relgraph.graph.model.versions import Line, line_name
from relgraph.graph.support.text import excerpt, prose
from relgraph.queries.store.milestones import Step

BREAKS, REVIEW, DEPRECATED_USE, UNKNOWN = VERDICTS = "breaks", "review", "deprecated", "unknown"
# These two give no row.
FINE, NOT_CHECKED = "fine", "not checked"
_QUOTED = 200


class Ruling(NamedTuple):
    verdict: str
    evidence: str = ""
    since: Line | None = None
    replacement: str | None = None
    prs: tuple[int, ...] = ()
    # It is not known to break, but the sources cannot rule that out. No all-clear is given then.
    may_break: bool = False
    # The state of the phase in which it stops working.
    state: str = ""


WORKS, UNCHECKED = Ruling(FINE), Ruling(NOT_CHECKED)


def ruling(verdict: str, words: str, *grounds: Step | None, since: Line | None = None) -> Ruling:
    """The first of the grounds gives the line. The PRs are those that state it, or else name it."""
    steps = list({step.iri: step for step in grounds if step}.values())
    prs = [pr for step in steps if step.by for pr in step.prs]
    return Ruling(
        verdict,
        " ".join([f"{words}.", *dict.fromkeys(map(_cited, steps))]),
        since or (steps[0].line if steps else None),
        next((step.replacement for step in steps if step.replacement), None),
        tuple(dict.fromkeys(prs or (pr for step in steps for pr in step.prs))),
    )


review = partial(ruling, REVIEW)


def doubt(words: str, *grounds: Step | None) -> Ruling:
    return review(words, *grounds)._replace(may_break=True)


def _cited(step: Step) -> str:
    if step.by:
        label = step.by.label if step.by.prs else "A note"
        return f"{label} ({step.place}): “{_passage(prose(step.by.text), step.name)}”"
    line = line_name(step.line)
    if step.event == DROPPED:
        return f"The {step.source} drops it in {line} ({step.place.rpartition(':')[0]})."
    remark = f": {step.remark.rstrip('.')}" if step.remark else ""
    return f"The {step.source} has it as {step.event} in {line} ({step.place}){remark}."


def _passage(note: str, name: str) -> str:
    """A long note's opening, and then the place where it names the thing."""
    place = note.find(name)
    if place + len(name) < _QUOTED:
        return excerpt(note, _QUOTED)
    return f"{excerpt(note, _QUOTED // 3)} {excerpt(note[place:], _QUOTED * 2 // 3)}"


def unknown(name: str, what: str, known: Iterable[str]) -> Ruling:
    import difflib

    spellings = {one.lower(): one for one in known if one != name}
    close = difflib.get_close_matches(name.lower()[:200], spellings, n=1, cutoff=0.85)
    hint = f" Did you mean {spellings[close[0]]}?" if close else ""
    return Ruling(UNKNOWN, f"No source knows {what}.{hint}", may_break=True)
