"""Whether a version can have had the bug that a change fixes."""

from collections import defaultdict
from collections.abc import Sequence

from relgraph.graph.model.lifecycles import ALPHA, INTRODUCED, LISTED
from relgraph.graph.model.versions import Line, Version, line_name
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.regressions import regressions_of
from relgraph.queries.store.changes import Change
from relgraph.queries.store.filters import NO_FILTERS
from relgraph.queries.store.labels import named_by_changes
from relgraph.queries.store.milestones import Step, load_steps
from relgraph.queries.store.regressions import load_regressions
from relgraph.queries.store.reverts import LIKELY, load_reverts

_NAMED = ("featureGate", "api", "flag", "metric")


class Applicability:
    """What the graph knows of where the bugs behind some changes came from."""

    def __init__(self, evidence: Evidence, changes: Sequence[Change]) -> None:
        session, wanted = evidence.session, set(changes)
        self._evidence = evidence
        fixes = load_regressions(session, evidence.timeline.project, NO_FILTERS)
        self._regressions = {one.change: one for one in fixes if one.change in wanted}
        # For each change, the things that its notes name, kind by kind.
        self._named: dict[Change, list[Sequence[Iri]]] = defaultdict(list)
        for labels in (named_by_changes(session, relation) for relation in _NAMED):
            for change in (one for one in changes if one.iri in labels):
                self._named[change].append(labels[change.iri])
        things = (thing for kinds in self._named.values() for own in kinds for thing in own)
        self._steps = load_steps(session, things)
        self._reverted: dict[Change | None, list[Change]] = defaultdict(list)
        for link in load_reverts(session, changes):
            if link.is_revert and link.confidence >= LIKELY:
                self._reverted[link.by].append(link.target)

    def regression_in(self, change: Change, version: Version) -> bool | None:
        """Whether the version has the regression's cause. None if no note says where it came."""
        fix = self._regressions.get(change)
        if not fix or not fix.origins:
            return None
        return bool(regressions_of(self._evidence, [fix], version))

    def why_not(self, change: Change, version: Version) -> str | None:
        """Why the version never had what the change fixes, if the graph can show that."""
        if (has_cause := self.regression_in(change, version)) is not None:
            came = min(one.version for one in self._regressions[change].origins)
            return None if has_cause else f"it fixes a regression that came in {came}"
        if targets := self._reverted.get(change):
            verdicts = self._evidence.decide(targets, version).values()
            if not any(one.entry or one.uncovered for one in verdicts):
                return f"it reverts {targets[0].label}"
        for things in self._named.get(change, ()):
            firsts = [_arrival(self._steps.get(thing, ()), change) for thing in things]
            if all(first and version.line < first.line <= _oldest_line(change) for first in firsts):
                first = next(filter(None, firsts))
                return f"it is about {first.name}, which came in {line_name(first.line)}"
        return None


def _arrival(steps: Sequence[Step], change: Change) -> Step | None:
    """A gate or flag that comes with the fix itself tells nothing of the bug's age."""
    first = [one for one in steps if one.line == steps[0].line]
    if any(one.event == LISTED or one.by is change for one in first):
        return None
    return next((one for one in first if one.event in (INTRODUCED, ALPHA)), None)


def _oldest_line(change: Change) -> Line:
    """A fix that went to a line without the thing is about more than that thing."""
    return min((one.line for one in change.first_releases), default=(0, 0))
