"""A thing's lifecycle, as `history` and `show` tell it."""

from dataclasses import dataclass

from relgraph.graph.model.lifecycles import ACTION, DROPPED, FLAG_PAGE, GATE_PAGE, LISTED, NOTES
from relgraph.graph.model.versions import line_name
from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.graph.support.text import capitalised
from relgraph.queries.answers.answer import Table
from relgraph.queries.store.milestones import Step, component_flags, load_steps
from relgraph.queries.store.names import Entity
from relgraph.queries.store.nodes import facts_of
from relgraph.queries.store.session import Session

_WITH_LIFECYCLE = ("Api", "Flag", "ComponentFlag", "Field", "FeatureGate", "Metric", "Kep")
_PHRASES = {
    "title": "{}",
    "owningSig": "owned by SIG {}",
    "progress": "{}",
    "introducedIn": "came in {}",
    "deprecatedIn": "deprecated in {}",
    "lockedIn": "locked in {}",
    "removedIn": "removed in {}",
    "replacement": "replaced by {}",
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
    steps = [step for own in loaded.values() for step in own if step.event != ACTION]
    # A gate's page says it better than its coming and going in the binaries' lists.
    if any(step.source == GATE_PAGE for step in steps):
        steps = [step for step in steps if step.source != FLAG_PAGE]
    return sorted(steps, key=lambda step: step.line)


def in_a_sentence(session: Session, thing: Entity) -> list[str]:
    lines = []
    for node, program in _nodes(session, thing).items():
        facts = facts_of(session, node)
        if sentence := ", ".join(
            phrase.format(local_name(value) if isinstance(value, Iri) else value)
            for key, phrase in _PHRASES.items()
            for value in facts.get(key, ())[-1:]
        ):
            lines.append(f"{program}: {sentence}." if program else f"{capitalised(sentence)}.")
    return lines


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
