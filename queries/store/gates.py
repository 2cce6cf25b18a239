"""Loads the stages that notes give to feature gates, and the KEPs behind those."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from relgraph.graph.model.lifecycles import KEP, STAGES
from relgraph.graph.model.versions import Line, parse_line
from relgraph.graph.rdf.vocabulary import Iri, iri
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session

_STAGES = Query[tuple[Iri, str]]("gate_stages")
_MOVES = Query[tuple[Iri, str]]("gate_moves")
_KEPS = Query[tuple[Iri]]("keps_of_gate")
_KEP_FACTS = Query[tuple[Iri, str | None, Iri | None, Iri | None]]("keps")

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
    return _by_change(session.run(_MOVES, change=changes))


def _by_change(rows: list[tuple[Iri, str]]) -> dict[Iri, list[str]]:
    stages = defaultdict(list)
    for change, stage in sorted(rows):
        stages[change].append(stage)
    return stages


def keps_of_gate(session: Session, gate: Iri) -> list[Iri]:
    return [kep for (kep,) in session.run(_KEPS, gate=[gate])]


def load_keps(session: Session) -> dict[Iri, KepFacts]:
    keps: dict[Iri, KepFacts] = defaultdict(KepFacts)
    # CVEs have titles too, and fields have gates. The engine would take longer to leave them out.
    for node, title, sig, gate in session.run_cached(_KEP_FACTS):
        if node.startswith(iri(KEP, "")):
            facts = keps[node]
            facts.title, facts.sig = title or facts.title, sig or facts.sig
            facts.gates = sorted([*facts.gates, gate]) if gate else facts.gates
    return dict(sorted(keps.items()))


def stage_steps(session: Session, things: Iterable[Iri]) -> dict[Iri, list[StageStep]]:
    """What each source says of the stages of these gates and KEPs, oldest first."""
    found = defaultdict(list)
    for thing, event, line, source, remark in session.run(
        _STAGE_MILESTONES, thing=sorted({*things})
    ):
        if event in STAGES:
            found[thing].append(StageStep(parse_line(line), event, source, remark or ""))
    return {thing: sorted(steps) for thing, steps in found.items()}
