"""Which release to move to: the lowest of those with the fewest known problems."""

from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import accumulate, chain
from typing import NamedTuple

from relgraph.graph.model.versions import Version
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.claim import AFFECTED
from relgraph.queries.evidence.cves.status import cve_status, later_releases
from relgraph.queries.evidence.losses import is_certainly_missing
from relgraph.queries.evidence.regressions import known_issues_of, regressions_of
from relgraph.queries.store.advisories import Cve
from relgraph.queries.store.changes import Change
from relgraph.queries.store.dependencies import bumps_of
from relgraph.queries.store.filters import Selection
from relgraph.queries.store.known_issues import KnownIssue
from relgraph.queries.store.matching import changes_that_may_differ
from relgraph.queries.store.regressions import RegressionFix


class KnownProblems(NamedTuple):
    """What is known against a target, by what there is to know."""

    cves: list[Cve]
    regressions: list[RegressionFix]
    known_issues: list[KnownIssue]


class Cost(NamedTuple):
    """In the order in which they count."""

    losses: int
    cves: int
    regressions: int
    known_issues: int


class Target(NamedTuple):
    release: Version
    # For each patch from the one that was asked for.
    costs: dict[Version, Cost]
    # For each change that some patch loses, the runs of those that do, as places among `costs`.
    losses: dict[Change, list[range]]

    def lost_in(self, patch: Version) -> list[Change]:
        place = list(self.costs).index(patch)
        return [one for one, runs in self.losses.items() if any(place in run for run in runs)]


class Fixing(NamedTuple):
    release: Version
    # How many of the problems it fixes.
    fixed: int


def best_patch(
    evidence: Evidence, start: Version, end: Version, selection: Selection, problems: KnownProblems
) -> Target:
    """For an upgrade from `start`: `end`, or a later patch of its line."""
    timeline, tags = evidence.timeline, evidence.timeline.tags
    # A later patch can lose a fix that this target still has, so all the start's patches count.
    patches = [v for v in timeline.lines[start.line] if v <= start and not v.on_main]
    left = tags.contained_in(start) - tags.contained_in(end) if end in tags else ()
    had = evidence.decide(
        changes_that_may_differ(evidence.session, timeline, patches, left, selection), start
    )
    at_risk = [one for one, verdict in had.items() if verdict.in_effect and not one.unlisted]
    options = timeline.patches_from(end)
    losses = _certain_losses(evidence, at_risk, options)
    runs = list(chain(*losses.values()))
    steps = Counter(run.start for run in runs)
    steps.subtract(run.stop for run in runs)
    counts = accumulate(steps[place] for place in range(len(options)))
    costs = {
        option: _cost(evidence, option, count, problems)
        for option, count in zip(options, counts, strict=True)
    }
    return Target(min(options, key=costs.__getitem__), costs, losses)


def release_fixing_cves(evidence: Evidence, cves: list[Cve], version: Version) -> Fixing | None:
    return _fixing_most(
        later_releases(evidence.timeline, cves, version),
        lambda option: [cve_status(evidence, cve, option).is_clear for cve in cves],
    )


def patch_with_fixes(evidence: Evidence, fixes: list[Change], version: Version) -> Fixing | None:
    return _fixing_most(
        evidence.timeline.patches_from(version),
        lambda option: [verdict.in_effect for verdict in evidence.decide(fixes, option).values()],
    )


def _fixing_most(options: list[Version], fixes: Callable[[Version], list[bool]]) -> Fixing | None:
    best = None
    for option in options:
        fixed = fixes(option)
        if sum(fixed) > (best.fixed if best else 0):
            best = Fixing(option, sum(fixed))
        if all(fixed):
            break
    return best


def _certain_losses(
    evidence: Evidence, at_risk: list[Change], options: list[Version]
) -> dict[Change, list[range]]:
    bumps = bumps_of(evidence.session, evidence.timeline)
    places = {option: place for place, option in enumerate(options)}
    losses = defaultdict(list)
    for change, verdicts in evidence.verdicts_along(at_risk, options).items():
        back, stop = None, len(options)
        for option, verdict in reversed(verdicts.items()):
            if verdict.in_effect:
                back = option
            elif is_certainly_missing(change, verdict, option, back) and (
                verdict.entry or not bumps.supersedes(option, change)
            ):
                losses[change].append(range(places[option], stop))
            stop = places[option]
    return losses


def _cost(evidence: Evidence, option: Version, losses: int, problems: KnownProblems) -> Cost:
    return Cost(
        losses,
        sum(cve_status(evidence, cve, option).status == AFFECTED for cve in problems.cves),
        sum(
            bool(one.is_affected) for one in regressions_of(evidence, problems.regressions, option)
        ),
        sum(one.is_open for one in known_issues_of(evidence, problems.known_issues, option)),
    )
