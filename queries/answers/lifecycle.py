"""A thing's lifecycle, as `history` and `show` tell it."""

from dataclasses import dataclass

from relgraph.graph.model.lifecycles import (
    ACTION,
    DROPPED,
    FLAG_PAGE,
    GATE_LIST,
    GATE_PAGE,
    INTRODUCED,
    LISTED,
    MENTIONED,
    NOTES,
    REMOVED,
    Thing,
)
from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.graph.support.text import capitalised
from relgraph.queries.answers.answer import Table
from relgraph.queries.evidence.lifecycles.judge import Judge
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import DEPRECATED_USE, FINE
from relgraph.queries.store.lifecycles import thing_of
from relgraph.queries.store.milestones import Step, component_flags, load_editions, load_steps
from relgraph.queries.store.names import Entity
from relgraph.queries.store.nodes import facts_of
from relgraph.queries.store.session import Session

_WITH_LIFECYCLE = (
    "Api",
    "Flag",
    "ComponentFlag",
    "Field",
    "FeatureGate",
    "Metric",
    "Kep",
    "Interface",
)
_PHRASES = {
    "title": "{}",
    "owningSig": "owned by SIG {}",
    "progress": "{}",
    "introducedIn": "came in {}",
    "deprecatedIn": "deprecated in {}",
}


@dataclass(frozen=True, kw_only=True)
class LifecycleRow:
    line: str
    event: str
    component: str | None
    default: str | None
    replacement: str | None
    prs: list[int]
    source: str
    text: str
    project: str | None


def _nodes(session: Session, thing: Entity) -> dict[Iri, str]:
    """Each with its binary: a flag has a lifecycle in every binary that has it."""
    if thing.kind == "Flag":
        return component_flags(session, thing.iri)
    return {thing.iri: ""} if thing.kind in _WITH_LIFECYCLE else {}


def steps_of(session: Session, thing: Entity) -> list[Step]:
    loaded = load_steps(session, _nodes(session, thing))
    steps = [
        step for own in loaded.values() for step in own if step.event not in (ACTION, MENTIONED)
    ]
    # A gate's page says it better than its coming and going in the binaries' lists.
    if any(step.source in (GATE_PAGE, GATE_LIST) for step in steps):
        steps = [one for one in steps if one.source != FLAG_PAGE]
        steps = [one for one in steps if one.event not in (LISTED, INTRODUCED)]
    return sorted(steps, key=lambda step: step.line)


def in_a_sentence(session: Session, thing: Entity) -> list[str]:
    lines = []
    for node, program in _nodes(session, thing).items():
        facts = facts_of(session, node)
        parts = [
            phrase.format(local_name(value) if isinstance(value, Iri) else value)
            for key, phrase in _PHRASES.items()
            for value in facts.get(key, ())[-1:]
        ]
        steps = load_steps(session, [node]).get(node, [])
        owners = {step.program for step in steps}
        for owner in sorted(owners, key=str) or [None]:
            own = parts * (owner in (None, program) or len(owners) == 1)
            if owners and thing.kind != "Kep":
                own += _endings(session, thing_of(node, str(facts["name"][0]), owner), steps)
            if sentence := ", ".join(own):
                lines.append(f"{owner}: {sentence}." if owner else f"{capitalised(sentence)}.")
    return lines


def _endings(session: Session, thing: Thing, steps: list[Step]) -> list[str]:
    """Its replacement is the one for the last line that a source speaks of."""
    lines = [one.line for one in load_editions(session) if one.kind == thing.kind]
    last = Version(*max([*lines, *(step.line for step in steps)]))
    judge = Judge(UpgradeContext(session, last, last))
    words, found = judge.ends_of(thing), judge.rule(thing)
    if found.verdict in (FINE, DEPRECATED_USE):
        words = [one for one in words if REMOVED not in one]
    return words + [f"replaced by {found.replacement}"] * bool(found.replacement)


def source_of(step: Step) -> str:
    return f"{step.source}, {step.place}"


def words_of(step: Step) -> str:
    if step.by:
        return step.by.text
    meanings = {LISTED: "The first edition in the graph has it", DROPPED: "No longer listed"}
    parts = (
        step.program,
        meanings.get(step.event),
        step.remark,
        step.value and f"default {step.value}",
        step.replacement and not step.remark and f"use {step.replacement}",
    )
    return "; ".join(part for part in parts if part)


def lifecycle_table(steps: list[Step], project: str | None) -> Table:
    """With notes alone, `history` says all that this could."""
    rows = [
        LifecycleRow(
            line=line_name(step.line),
            event=step.event,
            component=step.program,
            default=step.value,
            replacement=step.replacement,
            prs=step.prs,
            source=source_of(step),
            text=step.by.text if step.by else step.remark or "",
            project=project or next((one.project for one in step.named_by), None),
        )
        for step in (steps if any(step.source != NOTES for step in steps) else [])
    ]
    shown = ("line", "event", "component", "default", "replacement", "prs", "source", "text")
    return Table(LifecycleRow, rows, "Its lifecycle", shown, leads=True)
