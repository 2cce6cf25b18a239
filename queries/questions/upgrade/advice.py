"""Says which patch to go to, and why."""

from relgraph.graph.model.versions import Version, line_name
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.target import Cost, Target


def advice(evidence: Evidence, target: Target, end: Version) -> list[str]:
    best, costs, _ = target
    if best == end:
        later = (
            "no later patch in the graph is known to do better"
            if len(costs) > 1
            else f"it is the newest of {line_name(end.line)} in the graph"
        )
        lines = [f"Go to: {end}; {later}."]
    else:
        lines = [f"Go to: {best}, which {_gains(costs[end], costs[best])} than {end}."]
    return lines + ([_lossless(evidence, target, end)] if costs[end].losses else [])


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


def _lossless(evidence: Evidence, target: Target, end: Version) -> str:
    least = min(target.costs, key=lambda option: target.costs[option].losses)
    if not (lost := target.lost_in(least)):
        return f"The lowest target that loses nothing: {least}."
    fewest = (
        f"In {line_name(end.line)}, the lowest target that loses least is {least}, which still "
        f"loses {len(lost)}."
    )
    back = [evidence.first_release_with(change, least) for change in lost]
    if all(back):
        return f"{fewest} What it loses is back by {max(filter(None, back))}."
    return fewest
