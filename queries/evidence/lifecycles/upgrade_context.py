"""What the sources say of things, as seen from one upgrade."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from relgraph.graph.model.lifecycles import DROPPED, INTRODUCED, LISTED, Thing
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Line, Version, line_name
from relgraph.graph.rdf.vocabulary import Iri, thing_iri
from relgraph.queries.evidence.containment import Evidence, Verdict
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.matching import changes_about
from relgraph.queries.store.milestones import Edition, Step, load_editions, load_steps
from relgraph.queries.store.names import Entity
from relgraph.queries.store.session import Session


class Lifecycle(NamedTuple):
    """One thing's steps."""

    every: list[Step]
    # Those that the target has, which a reverted note's are not.
    reached: list[Step]
    # Of those, the ones that the upgrade brings.
    new: list[Step]
    # Notes that the target has only in doubt, as when its final leaves out what a pre-release said.
    doubted: list[Step]

    def last(self, *events: str, source: str | None = None) -> Step | None:
        return latest(self.reached, events, source)

    def next(self, *events: str, source: str | None = None) -> Step | None:
        """The first that comes after the target."""
        ahead = [step for step in self.every if step not in self.reached]
        return latest(ahead[::-1], events, source)

    def in_reference(self, source: str) -> Step | None:
        """What a reference last did with it, up to the target."""
        return self.last(LISTED, INTRODUCED, DROPPED, source=source)

    @property
    def replacement(self) -> str | None:
        return next((step.replacement for step in self.reached[::-1] if step.replacement), None)

    def is_listed(self, source: str) -> bool:
        return (step := self.in_reference(source)) is not None and step.event != DROPPED


NO_LIFECYCLE = Lifecycle([], [], [], [])


def latest(steps: list[Step], events: Collection[str], source: str | None = None) -> Step | None:
    fitting = (step for step in reversed(steps) if step.event in events)
    return next((step for step in fitting if source in (None, step.source)), None)


class UpgradeContext:
    def __init__(self, session: Session, start: Version, end: Version) -> None:
        self.session, self.start, self.end = session, start, end
        self.target = line_name(end.line)
        self.editions = load_editions(session)
        # The references that the files needed and the graph lacks.
        self.lacking: set[str] = set()
        self._evidence = Evidence(session, KUBERNETES)
        self._steps: dict[Iri, list[Step]] = {}
        self._contained: dict[Change, tuple[Verdict, Verdict]] = {}

    def load(self, things: Iterable[Thing]) -> None:
        """`lifecycle` loads what it lacks, but many are loaded faster together."""
        wanted = {thing_iri(KUBERNETES, thing) for thing in things} - self._steps.keys()
        loaded = load_steps(self.session, wanted)
        self._steps |= {node: loaded.get(node, []) for node in wanted}
        changes = list({step.by for steps in loaded.values() for step in steps if step.by})
        before, after = (self._evidence.decide(changes, one) for one in (self.start, self.end))
        self._contained |= {one: (before[one], after[one]) for one in changes}

    def lifecycle(self, thing: Thing) -> Lifecycle:
        node = thing_iri(KUBERNETES, thing)
        if node not in self._steps:
            self.load([thing])
        every = [step for step in self._steps[node] if step.program == thing.component]
        reached = [step for step in every if self._has(step, self.end)]
        doubted = [one for one in every if one.by and self._contained[one.by][1].doubt]
        # A note that the target should have and lacks was reverted, and says nothing any more.
        every = [step for step in every if step in reached or step.line > self.end.line]
        new = [step for step in reached if not self._has(step, self.start)]
        return Lifecycle(every, reached, new, doubted)

    def _has(self, step: Step, version: Version) -> bool:
        if not step.by:
            return step.line <= version.line
        verdict = self._contained[step.by][version == self.end]
        return verdict.in_effect and not verdict.doubt

    def has_note_on(self, gate: Thing) -> bool:
        """Whether a change that names a gate is listed in the target's line, or an older one."""
        entity = Entity("FeatureGate", thing_iri(KUBERNETES, gate), gate.name, gate.name)
        changes = load_changes(self.session, changes_about(self.session, entity))
        return any(one.line <= self.end.line for change in changes for one in change.releases)

    def lines(self, source: str, kind: str, program: str | None = None) -> list[Line]:
        return sorted(one.line for one in self.editions if one[:3] == (source, kind, program))

    def has_edition(self, source: str, kind: str, program: str | None = None) -> bool:
        return Edition(source, kind, program, self.end.line) in self.editions

    def is_exact(self, source: str, kind: str, program: str | None = None) -> bool:
        return self.editions.get(Edition(source, kind, program, self.end.line), False)
