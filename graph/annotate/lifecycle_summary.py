"""Sums a thing's milestones up: when it came, was deprecated, locked and removed."""

from typing import NamedTuple

from relgraph.graph.model.lifecycles import (
    ALPHA,
    DEPRECATED,
    DROPPED,
    FIELD,
    GATE_PAGE,
    GUIDE,
    INTRODUCED,
    KEP,
    LISTED,
    LOCKED,
    NOTES,
    OPENAPI,
    REMOVED,
    STAGES,
    UNLOCKED,
    Milestone,
)
from relgraph.graph.model.versions import Line


class LifecycleSummary(NamedTuple):
    introduced: Line | None
    deprecated: Line | None
    locked: Line | None
    removed: Line | None
    replacement: str | None


def summarise(milestones: list[Milestone]) -> LifecycleSummary:
    """`milestones` are one thing's, oldest first."""
    stated = [one for one in milestones if one.source in (GATE_PAGE, GUIDE)]

    def first(among: list[Milestone], *events: str) -> Line | None:
        return next((one.line for one in among if one.event in events), None)

    begun = next((one for one in milestones if one.source != NOTES), None)
    is_new = begun and begun.event == (ALPHA if begun.thing.kind == KEP else INTRODUCED)
    freed = max((one.line for one in milestones if one.event == UNLOCKED), default=(0, 0))
    successors = [one.replacement for one in (*milestones, *stated) if one.replacement]
    return LifecycleSummary(
        first(stated, INTRODUCED, *STAGES) or (begun.line if begun and is_new else None),
        first(stated, DEPRECATED) or first(milestones, DEPRECATED),
        first([one for one in milestones if one.line > freed], LOCKED),
        first(stated, REMOVED) or _removed(milestones),
        successors[-1] if successors else None,
    )


def _removed(milestones: list[Milestone]) -> Line | None:
    """A page omits things that still work, so its silence needs a note to confirm it."""
    entries = [one for one in milestones if one.event in (LISTED, INTRODUCED, DROPPED)]
    if entries and entries[-1].event != DROPPED:
        return None
    if entries and entries[-1].source == OPENAPI:
        return entries[-1].line
    told = [one for one in milestones if one.event == REMOVED and one.thing.kind != FIELD]
    return told[-1].line if told else None
