"""Sums a thing's milestones up: when it came, was deprecated, locked and removed."""

from typing import NamedTuple

from relgraph.graph.model.lifecycles import (
    ALPHA,
    DEPRECATED,
    FIELD,
    GATE_LIST,
    GATE_PAGE,
    GUIDE,
    INTRODUCED,
    KEP,
    LOCKED,
    NOTES,
    REMOVED,
    STAGES,
    Milestone,
    Phase,
    final_phase,
)
from relgraph.graph.model.versions import Line


class LifecycleSummary(NamedTuple):
    introduced: Line | None
    deprecated: Line | None
    locked: Line | None
    removed: Line | None
    replacement: str | None


def summarise(milestones: list[Milestone], phases: list[Phase]) -> LifecycleSummary:
    """`milestones` are one thing's, oldest first."""
    stated = [one for one in milestones if one.source in (GATE_PAGE, GATE_LIST, GUIDE)]

    def first(among: list[Milestone], *events: str) -> Line | None:
        return next((one.line for one in among if one.event in events), None)

    begun = next((one for one in milestones if one.source != NOTES), None)
    is_new = begun and begun.event == (ALPHA if begun.thing.kind == KEP else INTRODUCED)
    successors = [one.replacement for one in (*milestones, *stated) if one.replacement]
    return LifecycleSummary(
        first(stated, INTRODUCED, *STAGES) or (begun.line if begun and is_new else None),
        first(stated, DEPRECATED) or first(milestones, DEPRECATED),
        _final_line(milestones, phases, LOCKED),
        _final_line(milestones, phases, REMOVED),
        successors[-1] if successors else None,
    )


def _final_line(standing: list[Milestone], phases: list[Phase], state: str) -> Line | None:
    """A page omits things that still work, so its silence needs a note to confirm it."""
    phase = final_phase(phases, state)
    if not phase or phase.is_certain:
        return phase.since or phase.line if phase else None
    told = (one for one in phase.grounds if one.event == state and one.thing.kind != FIELD)
    return next((one.line for one in told if one in standing), None)
