"""The headline of one version, and of a fleet."""

import datetime
from collections import Counter
from collections.abc import Sequence

from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.support.text import capitalised, counted, joined
from relgraph.queries.answers.advice import about_dependencies, flaws_with_no_cve, go_to, still_open
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, Table
from relgraph.queries.evidence.cves.status import cve_status
from relgraph.queries.questions.status.standing import NEEDS_A_PATCH, Standing
from relgraph.queries.store.timeline import Timeline


def of_a_version(standing: Standing, name: str | None, tables: dict[str, Table]) -> list[str]:
    version, target, timeline = standing.version, standing.target, standing.timeline
    cves, regressions = (tables[one].rows for one in ("cves", "regressions"))
    found = [counted(len(cves), "CVE"), counted(len(regressions), "regression")]
    if issues := len(tables["known-issues"].rows):
        found.append(counted(issues, "known issue"))
    if lacking := standing.problems.security_fixes:
        found.append(flaws_with_no_cve(lacking))
    subject = f"{name} ({version})" if name else str(version)
    if standing.since:
        releases = counted(len(standing.later_patches), "later patch", "later patches")
        summary = f"{subject}: new since {standing.since} are {joined([releases, *found])}."
    else:
        summary = f"{subject} is affected by {joined(found)}."
    advice = go_to(timeline, version, target)
    if standing.since and target and target.release != version:
        advice += f" That counts those from before {standing.since} too."
    lines = [f"{summary} {_support(standing)}", advice]
    if target:
        for rows, what in ((cves, "CVE"), (regressions, "regression")):
            lines.append(still_open(target.release, (row.fixed_in for row in rows), what))
        lines.append(_next(standing))
    if not standing.since:
        evidence, known = standing.targets.evidence, standing.targets.known
        lines.append(
            about_dependencies(
                cve_status(evidence, one, version) for one in known.cves if one.modules
            )
        )
    return lines


def _support(standing: Standing) -> str:
    line = line_name(standing.version.line)
    if standing.supported is None:
        return f"The graph has no end of life for {line}."
    if standing.supported:
        return f"{line} is supported until {standing.end_of_life}."
    return f"{line} is out of support since {standing.end_of_life}."


def _next(standing: Standing) -> str:
    landing = standing.next_release
    if not isinstance(landing, Version):
        return f"Next minor version: {landing}, which the graph lacks." if landing else ""
    assert standing.target
    # A patch that only an advisory names has no notes to plan by.
    start, end = (
        min(one, standing.timeline.newest(one.line)) for one in (standing.target.release, landing)
    )
    plan = f"relgraph upgrade {start} {end}"
    return f"Next minor version: {line_name(landing.line)}, at {landing}. The plan: {plan}"


def of_a_fleet(statuses: Sequence[int], unsupported: int, since: str | None) -> list[str]:
    counts = Counter(statuses)
    parts = [
        f"{counts[NEEDS_A_PATCH]:,} with a patch to take"
        + f" for what is new since {since}" * bool(since),
        *[f"{counts[CANNOT_TELL]:,} that the graph cannot tell"] * bool(counts[CANNOT_TELL]),
        *[f"{counts[ANSWERED]:,} with none"] * bool(counts[ANSWERED]),
    ]
    ended = f" {unsupported:,} out of support." * bool(unsupported)
    return [f"{len(statuses):,} versions, worst first: {joined(parts)}.{ended}"]


def age_of(timeline: Timeline, named: bool) -> str:
    """What came out since is not in the answer."""
    dated = [one for one in timeline.known if timeline.date(one) and timeline.is_published(one)]
    whose = f"the graph's newest release{f' of {timeline.project}' * named}"
    if not dated:
        newest = max(timeline.known, default=None)
        return capitalised(f"{whose} is {newest}, and has no date.") if newest else ""
    newest = max(dated, key=lambda one: (timeline.date(one), one))
    day = datetime.date.fromisoformat(timeline.date(newest) or "")
    age = counted(max((datetime.date.today() - day).days, 0), "day")
    return capitalised(f"{whose} is {newest} of {day}, {age} old.")
