"""The advice on which patch to take, in the same words wherever it is given."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import groupby

from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.support.text import counted, joined
from relgraph.queries.evidence.cves.claim import AFFECTED, UNKNOWN, CveStatus
from relgraph.queries.evidence.target import Target, Targets
from relgraph.queries.store.changes import Change
from relgraph.queries.store.tags import version_of
from relgraph.queries.store.timeline import Timeline

MAY_NOT_CALL = "A release can have such a module and never call the flawed code."
_MOST_NAMED = 3


def patch_for(targets: Targets, version: Version) -> Target | None:
    """None for a version that is newer than the graph knows its line to go."""
    known = targets.evidence.timeline.known_lines.get(version.line)
    return targets.patch_to_take(version) if known and version <= known[-1] else None


def go_to(timeline: Timeline, version: Version, target: Target | None) -> str:
    if not target:
        return f"Cannot tell which patch to take: {timeline.why_unknown(version)}."
    if timeline.is_yanked(target.release):
        return yanked(target.release)
    if target.release == version:
        why = "is known to do better" if len(target.costs) > 1 else "is in the graph"
        return f"Stay on {version}: no later patch of {line_name(version.line)} {why}."
    before, after = (target.problems[one] for one in (version, target.release))
    counts = {
        "CVE": sum(map(after.is_free_of, before.cves)),
        "regression": sum(map(after.is_free_of, before.regressions)),
        "known issue": max(len(before.known_issues) - len(after.known_issues), 0),
    }
    fixed = [counted(count, what) for what, count in counts.items() if count]
    if gained := before.security_fixes - after.security_fixes:
        fixed.append(flaws_with_no_cve(gained))
    why = f"fixes {joined(fixed)}" if fixed else "leaves less in doubt"
    if timeline.is_yanked(version):
        why = f"{why} and " * bool(fixed) + f"replaces the yanked {version}"
    return f"Go to: {target.release}, which {why}.{beyond_patch(timeline, target)}"


def yanked(version: Version) -> str:
    return f"Avoid {version}: it was yanked, and the graph has no later patch to replace it."


def flaws_with_no_cve(fixes: Collection[Change]) -> str:
    """By the notes that fix them."""
    labels = [one.label for one in sorted(fixes, key=lambda one: one.order)]
    named = ", ".join(labels[:_MOST_NAMED]) + ", …" * (len(labels) > _MOST_NAMED)
    return f"{counted(len(fixes), 'security flaw')} with no CVE ({named})"


def beyond_patch(timeline: Timeline, target: Target) -> str:
    """What to know of the patches after the advised one, or that it is past those in the graph."""
    best, newest = target.release, max(target.costs)
    if best not in timeline.known:
        return " An advisory names it, and the graph has no notes for it."
    is_as_good = newest != best and target.costs[newest].weight == target.costs[best].weight
    return " The newest patch is as good." if is_as_good else ""


def still_open(patch: Version, fixed_in: Iterable[str | None], what: str) -> str:
    """The second advice, of a higher line. `fixed_in` has the first fix of each that affects it."""
    firsts = [version_of(one) if one else None for one in fixed_in]
    left = [one for one in firsts if not one or one > patch]
    if not left:
        return ""
    by_line = [list(own) for _, own in groupby(sorted(filter(None, left)), lambda one: one.line)]
    parts = [f"{len(own)} until {own[-1]}" for own in by_line]
    parts += [f"{left.count(None)} with no confirmed fix"] * (None in left)
    return f"{counted(len(left), what)} would stay open: {joined(parts)}."


def about_dependencies(statuses: Iterable[CveStatus]) -> str:
    counts = Counter(one.status for one in statuses if one.by_module)
    if not counts:
        return ""
    doubt = f", and {counts[UNKNOWN]:,} may" if counts[UNKNOWN] else ""
    return (
        f"Counted apart: of {counted(counts.total(), 'advisory', 'advisories')} on Go and vendored "
        f"modules, {counts[AFFECTED]:,} apply to the versions that it has{doubt}. {MAY_NOT_CALL}"
    )
