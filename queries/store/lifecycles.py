"""Loads each thing's lifecycle: its phases, with the milestones that they rest on."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from relgraph.graph.model.lifecycles import INTERFACES, Milestone, Phase, Thing
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Line, line_name, parse_line
from relgraph.graph.rdf.vocabulary import RG, Iri, thing_iri
from relgraph.queries.store.milestones import Step, load_editions, load_steps
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session

PHASES = Query[tuple[Iri, Iri, Iri, Any]]("phases")
_IN_LINES = Query[tuple[Iri, str, str | None]]("phases_in_lines")
_INTERFACES = Query[tuple[str, str, str | None]]("interfaces")
FIRST_FORMAT_WITH_PHASES = 3


class Lifecycle(NamedTuple):
    # Both oldest first.
    steps: list[Step]
    phases: list[Phase]
    grounds: dict[Phase, list[Step]]


def load_lifecycles(session: Session, things: Collection[Thing]) -> dict[Thing, Lifecycle]:
    kept: dict[Thing, Lifecycle] = session.lifecycles
    if fresh := [one for one in things if one not in kept]:
        kept |= _load(session, fresh)
    return {thing: kept[thing] for thing in things}


def _load(session: Session, things: Collection[Thing]) -> dict[Thing, Lifecycle]:
    nodes = {thing: thing_iri(KUBERNETES, thing) for thing in things}
    steps = load_steps(session, nodes.values())
    stated: dict[Iri, dict[Iri, dict[str, list[Any]]]] = defaultdict(dict)
    for node, phase, relation, value in session.run(PHASES, thing=sorted(steps)):
        stated[node].setdefault(phase, {}).setdefault(relation.removeprefix(RG), []).append(value)
    found = {}
    for thing, node in nodes.items():
        own = [step for step in steps.get(node, ()) if step.program == thing.component]
        if session.format < FIRST_FORMAT_WITH_PHASES:
            grounds = _weighed_now(session, thing, own)
        else:
            grounds = {
                _phase(facts): [step for step in own if step.iri in facts.get("restsOn", ())]
                for facts in stated[node].values()
                if facts.get("program", [None]) == [thing.component]
            }
        found[thing] = Lifecycle(own, sorted(grounds, key=lambda phase: phase.line), grounds)
    return found


def _phase(facts: dict[str, list[Any]]) -> Phase:
    one = {relation: values[0] for relation, values in facts.items()}
    return Phase(
        one["state"],
        bool(one["certain"]),
        one.get("evidence", ""),
        since=parse_line(one["since"]) if "since" in one else None,
        replacement=one.get("replacement"),
        line=parse_line(one["inLine"]),
        setting=one.get("setting"),
    )


def _weighed_now(session: Session, thing: Thing, steps: list[Step]) -> dict[Phase, list[Step]]:
    """A graph of format 2 has the milestones alone."""
    from relgraph.graph.annotate.phases.weighing import weigh

    said = {
        Milestone(thing, s.event, s.line, s.source, s.iri, 0, s.value, s.replacement, s.remark): s
        for s in steps
    }
    doubted = [one for one, s in said.items() if s.by and (s.by.missing_from or s.by.has_reverts)]
    phases = weigh(said, load_editions(session), doubted).get(thing, [])
    return {phase: [said[one] for one in phase.grounds] for phase in phases}


def thing_of(node: Iri, name: str, program: str | None) -> Thing:
    kind = node.split(":")[2]
    return Thing(node.split("/")[2] if kind == "interface" else kind, name, program)


def things_entering(session: Session, states: Iterable[str], lines: Iterable[Line]) -> list[Thing]:
    """Those with a phase of these that starts in one of the lines."""
    rows = session.run(_IN_LINES, state=states, line=map(line_name, lines))
    return [thing_of(*row) for row in rows]


def known_interfaces(session: Session) -> set[Thing]:
    rows = session.run_cached(_INTERFACES, category=INTERFACES)
    return {Thing(*row) for row in rows}
