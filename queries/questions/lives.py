"""A thing's life, as `history` and `show` tell it."""

from dataclasses import dataclass

from relgraph.graph.lifecycles import ACTION, DROPPED, FLAG_PAGE, GATE_PAGE, LISTED, NOTES
from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.graph.versions import line_name
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.questions.answer import Table
from relgraph.queries.records.milestones import Step, component_flags, load_steps
from relgraph.queries.records.names import Entity

_OUTLINE = Query[tuple[Iri, Iri, str]](__file__, "outline")
_WITH_LIVES = ("Api", "Flag", "ComponentFlag", "Field", "FeatureGate", "Metric", "Kep")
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
class LifeRow:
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
    """Each with its binary: a flag has a life in every binary that has it."""
    if thing.kind == "Flag":
        return component_flags(session, thing.iri)
    return {thing.iri: ""} if thing.kind in _WITH_LIVES else {}


def steps_of(session: Session, thing: Entity) -> list[Step]:
    loaded = load_steps(session, _nodes(session, thing))
    steps = [step for own in loaded.values() for step in own if step.event != ACTION]
    # A gate's page says it better than its coming and going in the binaries' lists.
    if any(step.source == GATE_PAGE for step in steps):
        steps = [step for step in steps if step.source != FLAG_PAGE]
    return sorted(steps, key=lambda step: step.line)


def in_a_sentence(session: Session, thing: Entity) -> list[str]:
    nodes = _nodes(session, thing)
    facts = {
        (node, local_name(relation)): local_name(value) if isinstance(value, Iri) else value
        for node, relation, value in session.run(_OUTLINE, thing=nodes)
    }
    lines = []
    for node, program in nodes.items():
        said = [
            text.format(facts[node, key]) for key, text in _PHRASES.items() if (node, key) in facts
        ]
        if said:
            sentence = ", ".join(said)
            lines.append(
                f"{program}: {sentence}." if program else f"{sentence[0].upper()}{sentence[1:]}."
            )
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


def life_table(steps: list[Step], project: str | None) -> Table:
    """With notes alone, `history` says all that this could."""
    rows = [
        LifeRow(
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
    return Table(LifeRow, rows, "Its life", shown, leads=True)
