"""Which release to move to: the lowest of those with the fewest known problems."""

from collections.abc import Callable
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
    losses: dict[Version, list[Change]]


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
    costs = {option: _cost(evidence, option, len(losses[option]), problems) for option in options}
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
) -> dict[Version, list[Change]]:
    bumps = bumps_of(evidence.session, evidence.timeline)
    losses = {}
    back: dict[Change, Version] = {}
    for option in reversed(options):
        verdicts = evidence.decide(at_risk, option)
        back |= {change: option for change, verdict in verdicts.items() if verdict.in_effect}
        losses[option] = [
            change
            for change, verdict in verdicts.items()
            if not verdict.in_effect
            and is_certainly_missing(change, verdict, option, back.get(change))
            and (verdict.entry or not bumps.supersedes(option, change))
        ]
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
