"""Says which patch to go to, and why."""

from collections.abc import Container

from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.support.text import joined
from relgraph.queries.answers.advice import beyond_patch, yanked
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.target import Cost, Target, Targets, count_losses

_MOST_NAMED = 3


def target_of(targets: Targets, start: Version, end: Version, is_whole_line: bool) -> Target:
    """Within a line, or for a bare line, it is what `status` advises, even if that is lower."""
    if start.line == end.line:
        return targets.patch_to_take(start)
    return (is_whole_line and targets.patch_in(start, end.line)) or targets.patch_to_take(
        start, end
    )


def advice(
    targets: Targets, target: Target, start: Version, end: Version, shown: Container[str] | None
) -> list[str]:
    """`shown` are the changes that fit the filters, if there are any."""
    best = target.release
    asked = target if end in target.costs else targets.patch_to_take(start, end)
    difference = _difference(asked.costs[end], target.costs[best])
    timeline = targets.evidence.timeline
    if timeline.is_yanked(best):
        lines = [yanked(best)]
    elif timeline.is_yanked(end):
        lines = [f"{'Stay on' if best == start else 'Go to:'} {best}, as {end} was yanked."]
    elif best == end:
        later = (
            "no later patch in the graph is known to do better"
            if max(target.costs) > end
            else f"it is the newest of {line_name(end.line)} in the graph"
        )
        lines = [f"Go to: {end}; {later}."]
    elif best == start:
        worse = f", which has {difference} than {end}" if difference else ""
        lines = [f"No known CVE or regression calls for leaving {start}{worse}."]
    elif best < end and asked.costs[end].weight == target.costs[best].weight:
        lines = [f"Go to: {best} or later; {end} is as good."]
    else:
        beyond = beyond_patch(timeline, target) if best > end else ""
        why = f"has {difference}" if difference else "leaves less in doubt"
        lines = [f"Go to: {best}, which {why} than {end}.{beyond}"]
    return [
        *lines,
        _lossless(
            targets.evidence, asked, min(end, best) if start.line == end.line else end, best, shown
        ),
    ]


def _difference(asked: Cost, best: Cost) -> str:
    parts = (
        (best.losses - asked.losses, "lost change", "lost changes"),
        (best.cves - asked.cves, "CVE", "CVEs"),
        (best.security_fixes - asked.security_fixes, "security flaw", "security flaws"),
        (best.regressions - asked.regressions, "regression", "regressions"),
        (best.known_issues - asked.known_issues, "known issue", "known issues"),
    )
    return joined(
        f"{abs(more)} {'more' if more > 0 else 'fewer'} {nouns[abs(more) != 1]}"
        for more, *nouns in parts
        if more
    )


def _lossless(
    evidence: Evidence, target: Target, end: Version, best: Version, shown: Container[str] | None
) -> str:
    losses = {one: runs for one, runs in target.losses.items() if shown is None or one.iri in shown}
    target = target._replace(losses=losses)
    counts = {one: n for one, n in count_losses(losses, list(target.costs)).items() if one >= end}
    if not counts[end]:
        return ""
    least = min(counts, key=counts.__getitem__)
    if not (lost := target.lost_in(least)):
        return "" if least == best else f"To lose nothing, {least} is enough."
    more = [f"{len(lost) - _MOST_NAMED} more"] * (len(lost) > _MOST_NAMED)
    names = joined([*(one.label for one in lost[:_MOST_NAMED]), *more])
    said = (
        f"No patch of {line_name(end.line)} has all that you have now: even {least} lacks {names}."
    )
    back = [evidence.first_release_with(change, least) for change in lost]
    if all(back):
        return f"{said} {max(filter(None, back))} has {'them' if lost[1:] else 'it'} again."
    return said
