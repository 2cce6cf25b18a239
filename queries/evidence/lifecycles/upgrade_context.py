"""The lifecycles of things, as seen from one upgrade."""

from collections.abc import Collection, Iterable

from relgraph.graph.model.lifecycles import Thing
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Line, Version, line_name
from relgraph.graph.rdf.vocabulary import thing_iri
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.store.changes import load_changes
from relgraph.queries.store.lifecycles import Lifecycle, load_lifecycles
from relgraph.queries.store.matching import changes_about
from relgraph.queries.store.milestones import Step, load_editions
from relgraph.queries.store.names import Entity
from relgraph.queries.store.session import Session


class UpgradeContext:
    def __init__(self, session: Session, start: Version, end: Version) -> None:
        self.session, self.start, self.end = session, start, end
        self.target = line_name(end.line)
        self.editions = load_editions(session)
        # The sources that a verdict needed and the graph lacks.
        self.lacking: set[str] = set()
        self._evidence = Evidence(session, KUBERNETES)

    @property
    def hops(self) -> list[Line]:
        return [(self.end.major, n) for n in range(self.start.minor + 1, self.end.minor + 1)]

    @property
    def hops_without_notes(self) -> list[Line]:
        return [line for line in self.hops if line not in self._evidence.timeline.lines]

    def load(self, things: Iterable[Thing]) -> None:
        """`lifecycle` loads what it lacks, but many are loaded faster together."""
        load_lifecycles(self.session, set(things))

    def lifecycle(self, thing: Thing) -> Lifecycle:
        return load_lifecycles(self.session, [thing])[thing]

    def has(self, step: Step, version: Version) -> bool:
        """A note does not count where it was reverted, or left out of the final release."""
        if not step.by:
            return step.line <= version.line
        verdict = self._evidence.decide([step.by], version)[step.by]
        return verdict.in_effect and not verdict.doubt

    def brought(self, thing: Thing, events: Collection[str]) -> list[Step]:
        """The steps that the upgrade brings, oldest first."""
        return [
            step
            for step in self.lifecycle(thing).steps
            if step.event in events and step.line >= self.start.line
            if self.has(step, self.end) and not self.has(step, self.start)
        ]

    def has_note_on(self, gate: Thing) -> bool:
        """Whether a change that names a gate is listed in the target's line, or an older one."""
        entity = Entity("FeatureGate", thing_iri(KUBERNETES, gate), gate.name, gate.name)
        changes = load_changes(self.session, changes_about(self.session, entity))
        return any(one.line <= self.end.line for change in changes for one in change.releases)
