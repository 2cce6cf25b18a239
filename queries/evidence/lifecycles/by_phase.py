"""Turns the phase that a thing has in the target into a verdict on the upgrade."""

from relgraph.graph.model import lifecycles as kinds
from relgraph.graph.model.lifecycles import (
    ABSENT,
    DEPRECATED,
    FIELD,
    GATE,
    NOTES,
    REMOVED,
    STOPPING,
    UNKNOWN_STATE,
    Phase,
    Thing,
    phase_in,
)
from relgraph.graph.model.versions import Line, line_name
from relgraph.queries.evidence.lifecycles import verdicts
from relgraph.queries.evidence.lifecycles.coverage import lacks_reference
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, DEPRECATED_USE, REVIEW, Ruling
from relgraph.queries.store.milestones import Step

# Each of these shows by itself that a thing is gone. The other references need a note.
_DECISIVE = (kinds.GUIDE, kinds.OPENAPI, kinds.GATE_PAGE, kinds.GATE_LIST)


def by_phase(context: UpgradeContext, thing: Thing, setting: str | None, line: Line) -> Ruling:
    lifecycle = context.lifecycle(thing)
    phase = phase_in(lifecycle.phases, line, setting)
    grounds = sorted(lifecycle.grounds.get(phase, []), key=lambda step: not step.by)
    if phase.state in STOPPING:
        return _stopping(context, thing, phase, grounds, setting)
    if phase.state == UNKNOWN_STATE:
        return verdicts.UNCHECKED
    ending = ending_after(context, thing, line, setting)
    if phase.state != DEPRECATED and not (
        ending and thing.kind == GATE and _is_locked(context, thing, line)
    ):
        return verdicts.WORKS
    words = phase.reason or "Stable"
    if ending:
        words = (
            f"{words.partition('.')[0]}, and removed in {line_name(ending.since or ending.line)}"
        )
    found = verdicts.ruling(
        DEPRECATED_USE, words, *grounds, *(lifecycle.grounds[ending] if ending else ())
    )
    found = found._replace(since=phase.since, replacement=phase.replacement or found.replacement)
    # Only a note would tell that a hidden flag is gone.
    is_open = not phase.is_certain and context.hops_without_notes
    return found._replace(verdict=REVIEW, may_break=True) if is_open else found


def ending_after(
    context: UpgradeContext, thing: Thing, line: Line, setting: str | None = None
) -> Phase | None:
    later = (one for one in context.lifecycle(thing).phases if one.line > line)
    endings = (one for one in later if one.state == REMOVED and one.is_certain)
    return next((one for one in endings if one.setting in (None, setting)), None)


def _is_locked(context: UpgradeContext, gate: Thing, line: Line) -> bool:
    phases = context.lifecycle(gate).phases
    return any(phase_in(phases, line, one).state == kinds.LOCKED for one in ("true", "false"))


def _stopping(
    context: UpgradeContext, thing: Thing, phase: Phase, grounds: list[Step], setting: str | None
) -> Ruling:
    words, is_certain = phase.reason, phase.is_certain
    # A phase is for a whole line, and a patch can differ from that.
    notes = [one for one in grounds if one.source == NOTES and one.line == context.end.line]
    is_alone = not any(one.source in _DECISIVE for one in grounds)
    if is_certain and is_alone and not all(context.has(one, context.end) for one in notes):
        words, is_certain = (
            f"A note says so, but {context.end} reverts it or does not list it",
            False,
        )
    if is_certain and phase.state == ABSENT and thing.kind == GATE:
        is_certain = not context.has_note_on(thing)
    before = phase_in(context.lifecycle(thing).phases, context.start.line, setting)
    is_old = before == phase and phase.line <= context.start.line
    if is_old and thing.kind == FIELD and is_alone:
        # A key's name is too common for an old note to be about this one.
        if "/" not in thing.name:
            return verdicts.WORKS
        is_certain = False
    # Some distributions keep a label, or reuse a value, and this one already runs with it.
    if is_old and thing.kind in (kinds.LABEL, kinds.VALUE):
        is_certain = False
    # A name can come back, and only a reference would show that.
    if is_old and all(one.by for one in grounds) and lacks_reference(context, thing):
        is_certain = False
    verdict = BREAKS if is_certain else REVIEW
    # A doubt that the start has too is not the upgrade's doing, unless a binary refuses the name.
    may_break = not is_certain and (not is_old or thing.kind in (GATE, kinds.API, kinds.FLAG))
    found = verdicts.ruling(verdict, words, *grounds)
    return found._replace(
        since=phase.since, replacement=phase.replacement, may_break=may_break, state=phase.state
    )
