"""Which patch to go to: the lowest that loses least and leaves the fewest known faults."""

from typing import NamedTuple

from relgraph.graph.versions import Version, line_name
from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.decision import Evidence
from relgraph.queries.evidence.regressions import known_issues_of, regressions_of
from relgraph.queries.evidence.vulnerabilities import AFFECTED, exposure
from relgraph.queries.questions.upgrade.rows import candidates, is_certain_loss
from relgraph.queries.records.advisories import Cve
from relgraph.queries.records.changes import Change
from relgraph.queries.records.dependencies import bumps_of
from relgraph.queries.records.known_issues import KnownProblem
from relgraph.queries.records.regressions import RegressionFix


class Faults(NamedTuple):
    """What is known against a target, by what there is to know."""

    cves: list[Cve]
    regressions: list[RegressionFix]
    known_issues: list[KnownProblem]


class Cost(NamedTuple):
    """In the order in which they count."""

    losses: int
    cves: int
    regressions: int
    known_issues: int


def advise(
    session: Session, evidence: Evidence, start: Version, end: Version, filters: str, faults: Faults
) -> list[str]:
    timeline = evidence.timeline
    # A later patch can lose a fix that this target still has, so all the start's patches count.
    patches = [v for v in timeline.lines[start.line] if v <= start and not v.on_main]
    tags = timeline.tags.held_by(start) - timeline.tags.held_by(end) if end in timeline.tags else ()
    had = evidence.decide(candidates(session, timeline, patches, tags, filters), start)
    at_risk = [change for change, verdict in had.items() if verdict.stands and not change.unlisted]
    options = timeline.patches_from(end)
    losses = _certain_losses(session, evidence, at_risk, options)
    costs = {option: _cost(evidence, option, len(losses[option]), faults) for option in options}
    best = min(options, key=costs.__getitem__)
    if best == end:
        later = (
            "no later patch in the graph is known to do better"
            if options[1:]
            else f"it is the newest of {line_name(end.line)} in the graph"
        )
        lines = [f"Go to: {end}; {later}."]
    else:
        lines = [f"Go to: {best}, which {_gains(costs[end], costs[best])} than {end}."]
    return lines + ([_lossless(evidence, losses, end)] if losses[end] else [])


def _certain_losses(
    session: Session, evidence: Evidence, at_risk: list[Change], options: list[Version]
) -> dict[Version, list[Change]]:
    bumps = bumps_of(session, evidence.timeline)
    losses = {}
    back: dict[Change, Version] = {}
    for option in reversed(options):
        verdicts = evidence.decide(at_risk, option)
        back |= {change: option for change, verdict in verdicts.items() if verdict.stands}
        losses[option] = [
            change
            for change, verdict in verdicts.items()
            if not verdict.stands
            and is_certain_loss(change, verdict, option, back.get(change))
            and (verdict.listing or not bumps.supersedes(option, change))
        ]
    return losses


def _cost(evidence: Evidence, option: Version, losses: int, faults: Faults) -> Cost:
    return Cost(
        losses,
        sum(exposure(evidence, cve, option).status == AFFECTED for cve in faults.cves),
        sum(bool(one.is_affected) for one in regressions_of(evidence, faults.regressions, option)),
        sum(one.is_open for one in known_issues_of(evidence, faults.known_issues, option)),
    )


def _gains(asked: Cost, best: Cost) -> str:
    nouns = (
        ("loss", "losses"),
        ("CVE", "CVEs"),
        ("regression", "regressions"),
        ("known issue", "known issues"),
    )
    parts = [
        f"{abs(before - after)} {'fewer' if after < before else 'more'} "
        f"{noun[abs(before - after) != 1]}"
        for before, after, noun in zip(asked, best, nouns, strict=True)
        if before != after
    ]
    return f"has {' and '.join(filter(None, [', '.join(parts[:-1]), parts[-1]]))}"


def _lossless(evidence: Evidence, losses: dict[Version, list[Change]], end: Version) -> str:
    least = min(sorted(losses), key=lambda option: len(losses[option]))
    if not losses[least]:
        return f"The lowest target that loses nothing: {least}."
    fewest = (
        f"In {line_name(end.line)}, the lowest target that loses least is {least}, which still "
        f"loses {len(losses[least])}."
    )
    back = [evidence.first_release_with(change, least) for change in losses[least]]
    if all(back):
        return f"{fewest} What it loses is back by {max(filter(None, back))}."
    return fewest
