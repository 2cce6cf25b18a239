"""Which release to move to: the lowest patch of a line that has the fewest known problems."""

from collections import Counter
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple

from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Line, Version
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.losses import losses_along
from relgraph.queries.evidence.problems import KnownProblems, Problems
from relgraph.queries.store.changes import Change
from relgraph.queries.store.filters import NO_FILTERS
from relgraph.queries.store.matching import changes_that_may_differ
from relgraph.queries.store.reverts import RevertLink, load_reverts
from relgraph.queries.store.session import Session


class Cost(NamedTuple):
    cves: int
    doubts: int
    regressions: int
    known_issues: int
    losses: int
    security_fixes: int
    is_yanked: bool

    @property
    def weight(self) -> tuple[int, ...]:
        """CVEs count first. A patch that may still have one is better only than one that has it."""
        others = self.regressions + self.known_issues + self.losses
        flaws = self.cves + self.security_fixes
        return self.is_yanked, flaws + self.doubts, flaws, others, self.regressions


class Target(NamedTuple):
    release: Version
    # For each patch that was weighed, in order.
    problems: dict[Version, Problems]
    costs: dict[Version, Cost]
    # For each change that some patch loses, the runs of those that do, as places among the patches.
    losses: dict[Change, list[range]]

    def lost_in(self, patch: Version) -> list[Change]:
        place = list(self.costs).index(patch)
        return [one for one, runs in self.losses.items() if any(place in run for run in runs)]


def count_losses(losses: dict[Change, list[range]], patches: list[Version]) -> dict[Version, int]:
    steps = Counter(run.start for run in chain(*losses.values()))
    steps.subtract(run.stop for run in chain(*losses.values()))
    return dict(
        zip(patches, accumulate(steps[place] for place in range(len(patches))), strict=True)
    )


class Targets:
    """Keeps what it works out, as a fleet asks about the same lines again and again."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.known = evidence, KnownProblems(evidence)
        self._losses: dict[tuple[Line, tuple[Version, ...]], dict[Change, list[range]]] = {}

    def patch_to_take(self, start: Version, lowest: Version | None = None) -> Target:
        """For someone on `start`: a patch of its line, or of that of `lowest` and from it on."""
        lowest = lowest or start
        whole_line = sorted({*self.patches_of(lowest.line), lowest})
        skipped = whole_line.index(lowest)
        options = whole_line[skipped:]
        at_risk = self._at_risk(start.line, whole_line)
        losses = {
            change: [range(max(run.start - skipped, 0), max(run.stop - skipped, 0)) for run in runs]
            for change, verdict in self.evidence.decide(list(at_risk), start).items()
            if verdict.in_effect and (runs := at_risk[change])
        }
        counts = count_losses(losses, options)
        problems = self.known.along(options)
        costs = {
            patch: Cost(
                len(own.cves),
                len(own.doubts),
                len(own.regressions),
                len(own.known_issues),
                counts[patch],
                len(own.security_fixes),
                self.evidence.timeline.is_yanked(patch),
            )
            for patch, own in problems.items()
        }
        return Target(min(options, key=lambda one: costs[one].weight), problems, costs, losses)

    def patch_in(self, start: Version, line: Line) -> Target | None:
        """The same, among all the patches of a later line."""
        patches = self.patches_of(line)
        return self.patch_to_take(start, patches[0]) if patches else None

    def patches_of(self, line: Line) -> list[Version]:
        """Those that someone could install. An advisory can name one that the graph lacks yet."""
        timeline = self.evidence.timeline
        listed = list(filter(timeline.is_published, timeline.known_lines.get(line, ())))
        newer = (one for one in self._advised if listed and one.line == line and one > listed[-1])
        return [*listed, *sorted(newer)]

    def next_line(self, line: Line) -> Line | None:
        """The next that has a release. Kubernetes may skip none, so a hole in the graph counts."""
        timeline = self.evidence.timeline
        later = next(
            (one for one in timeline.known_lines if one > line and self.patches_of(one)), None
        )
        return (line[0], line[1] + 1) if later and timeline.project == KUBERNETES else later

    @cached_property
    def _advised(self) -> set[Version]:
        named = (fix for cve in self.known.cves for one in cve.advisories for fix in one.fixed)
        return {fix for fix in named if not fix.prerelease}

    def _at_risk(self, line: Line, options: list[Version]) -> dict[Change, list[range]]:
        """What someone on that line may have and some of the options certainly lack."""
        if (key := (line, tuple(options))) not in self._losses:
            changes = (
                self._reverted_in(line)
                if options[0].line == line
                else self._own_to(line, options[0])
            )
            listed = [one for one in changes if not one.unlisted]
            self._losses[key] = losses_along(self.evidence, listed, options)
        return self._losses[key]

    def _own_to(self, line: Line, other: Version) -> list[Change]:
        timeline, tags = self.evidence.timeline, self.evidence.timeline.tags
        own = timeline.known_lines.get(line, [])
        tagged = [one for one in own if one in tags and other in tags]
        left = tags.contained_in(tagged[-1]) - tags.contained_in(other) if tagged else ()
        patches = [one for one in own if not one.on_main]
        return changes_that_may_differ(self.evidence.session, timeline, patches, left, NO_FILTERS)

    def _reverted_in(self, line: Line) -> list[Change]:
        """Within a line, only a revert takes anything away."""
        own = (
            link.target
            for link in self._reverts
            for one in (*link.entries, *(link.by.landings if link.by else ()))
            if one.release and one.release.line == line
        )
        return list(dict.fromkeys(own))

    @cached_property
    def _reverts(self) -> list[RevertLink]:
        session, timeline = self.evidence.session, self.evidence.timeline
        reverted = changes_that_may_differ(session, timeline, (), (), NO_FILTERS)
        return load_reverts(session, [one for one in reverted if not one.unlisted])


def targets_of(session: Session, project: str) -> Targets:
    if project not in session.targets:
        session.targets[project] = Targets(Evidence(session, project))
    found: Targets = session.targets[project]
    return found
