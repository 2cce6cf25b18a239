"""Loads what the sources say of the lifecycles of APIs, flags, gates, fields, metrics and KEPs."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from relgraph.graph.model.lifecycles import ACTION, INTRODUCED, LISTED, STAGES, Edition, Editions
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Line, parse_line
from relgraph.graph.rdf.vocabulary import RG, Iri, local_name
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.names import entities_of_kinds
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session

MILESTONES = Query[tuple[Iri, Iri, Iri, str]]("milestones")
_REFERENCES = Query[tuple[str, str, str, bool, str | None]]("references")
_COMPONENT_FLAGS = Query[tuple[Iri, str]]("component_flags")
# Within a line, these come before what can follow from them.
_EARLY = (LISTED, INTRODUCED, *STAGES, ACTION)


class Step(NamedTuple):
    # The end of its thing's name, by which a note would spell it.
    name: str
    event: str
    line: Line
    source: str
    # The source's file and line.
    place: str
    program: str | None
    value: str | None
    replacement: str | None
    remark: str | None
    # The change whose note states it; for another source, those of the line that name the thing.
    by: Change | None
    named_by: list[Change]
    iri: Iri

    @property
    def prs(self) -> list[int]:
        return [change.prs[0] for change in ([self.by] if self.by else self.named_by) if change.prs]


def load_steps(session: Session, things: Iterable[Iri]) -> dict[Iri, list[Step]]:
    """Oldest first, for those of the things that have any."""
    stated: dict[tuple[Iri, Iri], dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for thing, node, relation, value in session.run(MILESTONES, thing=sorted(set(things))):
        stated[thing, node][relation.removeprefix(RG)].append(value)
    nodes = (Iri(one) for facts in stated.values() for one in (*facts["by"], *facts["namedBy"]))
    changes: dict[str, Change] = {change.iri: change for change in load_changes(session, nodes)}
    steps: dict[Iri, list[Step]] = {}
    for (thing, node), facts in sorted(stated.items()):
        steps.setdefault(thing, []).append(_step(thing, node, facts, changes))
    for own in steps.values():
        own.sort(key=lambda step: (step.line, step.event not in _EARLY, step.event, step.source))
    return steps


def _step(thing: Iri, node: Iri, facts: dict[str, list[str]], changes: dict[str, Change]) -> Step:
    def optional(relation: str) -> str | None:
        return min(facts[relation], default=None)

    return Step(
        local_name(thing),
        facts["event"][0],
        parse_line(facts["inLine"][0]),
        facts["statedBy"][0],
        f"{facts['sourceFile'][0]}:{facts['sourceLine'][0]}",
        optional("program"),
        optional("default"),
        optional("replacement"),
        optional("remark"),
        changes.get(optional("by") or ""),
        [changes[one] for one in sorted(facts["namedBy"])],
        node,
    )


def load_editions(session: Session) -> Editions:
    editions = (
        (Edition(source, kind, program, parse_line(line)), bool(exact))
        for source, kind, line, exact, program in session.run_cached(_REFERENCES)
    )
    return session.cached(_REFERENCES, lambda: Editions(editions))


def names_of_type(session: Session, kind: str) -> set[str]:
    names = (entity.name for entity in entities_of_kinds(session, [kind], KUBERNETES))
    return session.cached((names_of_type, kind), lambda: set(names))


def component_flags(session: Session, flag: Iri) -> dict[Iri, str]:
    """The flag of each binary that has one of this name."""
    return {row[0]: row[1] for row in sorted(session.run(_COMPONENT_FLAGS, flag=[flag]))}
