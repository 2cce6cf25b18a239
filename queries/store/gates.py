"""Loads the stages that notes give to feature gates, and the KEPs behind those."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from relgraph.graph.model.lifecycles import STAGES
from relgraph.graph.model.versions import Line, parse_line
from relgraph.graph.rdf.vocabulary import RG, Iri
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session

_STAGES = Query[tuple[Iri, str]]("gate_stages")
_MOVES = Query[tuple[Iri, str]]("gate_moves")
_KEPS = Query[tuple[Iri]]("keps_of_gate")
_KEP_FACTS = Query[tuple[Iri, Iri, str]]("keps")

_STAGE_MILESTONES = Query[tuple[Iri, str, str, str, str | None]]("stage_milestones")


class StageStep(NamedTuple):
    line: Line
    event: str
    source: str
    remark: str


@dataclass
class KepFacts:
    """What a KEP's own file says."""

    title: str | None = None
    sig: str | None = None
    gates: list[Iri] = field(default_factory=list)


def stages_of_gate(session: Session, gate: Iri) -> dict[Iri, list[str]]:
    """For each change that moves the gate, the stages that it moves it to."""
    return _by_change(session.run(_STAGES, gate=[gate]))


def stages_of_changes(session: Session, changes: Iterable[Iri]) -> dict[Iri, list[str]]:
    """The same, of any gate."""
    # There are few moves, so to load them all is quicker than to name the changes.
    wanted = set(changes)
    return _by_change([row for row in session.run_cached(_MOVES) if row[0] in wanted])


def _by_change(rows: list[tuple[Iri, str]]) -> dict[Iri, list[str]]:
    stages = defaultdict(list)
    for change, stage in sorted(rows):
        stages[change].append(stage)
    return stages


def keps_of_gate(session: Session, gate: Iri) -> list[Iri]:
    return [kep for (kep,) in session.run(_KEPS, gate=[gate])]


def load_keps(session: Session) -> dict[Iri, KepFacts]:
    keps: dict[Iri, KepFacts] = defaultdict(KepFacts)
    for kep, relation, value in sorted(session.run_cached(_KEP_FACTS)):
        if relation == f"{RG}gatedBy":
            keps[kep].gates.append(Iri(value))
        elif relation == f"{RG}title":
            keps[kep].title = value
        else:
            keps[kep].sig = value
    return dict(keps)


def stage_steps(session: Session, things: Iterable[Iri]) -> dict[Iri, list[StageStep]]:
    """What each source says of the stages of these gates and KEPs, oldest first."""
    found = defaultdict(list)
    for thing, event, line, source, remark in session.run(
        _STAGE_MILESTONES, thing=sorted({*things})
    ):
        if event in STAGES:
            found[thing].append(StageStep(parse_line(line), event, source, remark or ""))
    return {thing: sorted(steps) for thing, steps in found.items()}
