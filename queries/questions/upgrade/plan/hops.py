"""Puts a plan together: its hops, the patch to land on in each, and their lines in order."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from relgraph.graph.lexicon.audience import AUDIENCES
from relgraph.graph.model.lifecycles import API
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Line, Version, line_name, parse_line
from relgraph.graph.support.text import capitalised, counted, joined
from relgraph.queries.answers.answer import Table
from relgraph.queries.evidence.problems import Problems
from relgraph.queries.evidence.target import Targets
from relgraph.queries.questions.upgrade.breaks import BreakRow
from relgraph.queries.questions.upgrade.plan import breaks, notes
from relgraph.queries.questions.upgrade.plan.audiences import audiences_of
from relgraph.queries.questions.upgrade.plan.row import (
    ALSO,
    CHECK,
    KNOWN_ISSUES,
    LOST,
    STEPS,
    STOPS,
    PlanRow,
    summary_of,
)
from relgraph.queries.questions.upgrade.rows import UpgradeRow
from relgraph.queries.store.changes import Change

_MOST_LOSSES = 8


class Hop(NamedTuple):
    line: Line
    # None where the graph cannot advise one.
    patch: Version | None
    # The version whose problems the plan gives: the patch, or in the last hop the one asked for.
    looked_at: Version | None
    # The advised patch, where that lies past the version that was asked for.
    better: Version | None = None


def hops_of(targets: Targets, start: Version, end: Version, advised: Version | None) -> list[Hop]:
    """Kubernetes must be upgraded one minor version at a time. Other projects need not be."""
    hops, last = [], start
    if targets.evidence.timeline.project == KUBERNETES and start.major == end.major:
        for line in ((end.major, minor) for minor in range(start.minor + 1, end.minor)):
            target = targets.patch_in(last, line)
            last = target.release if target else last
            hops.append(Hop(line, target and last, target and last))
    # The plan's steps go only as far as the version that was asked for.
    patch = advised and (None if advised == start else min(advised, end))
    if patch and targets.evidence.timeline.is_yanked(patch):
        patch = None
    return [*hops, Hop(end.line, patch, end, advised if advised and advised > end else None)]


def plan_table(
    targets: Targets,
    start: Version,
    hops: list[Hop],
    rows: Sequence[UpgradeRow],
    breaks_by_hop: dict[Line, list[BreakRow]],
    fits: Callable[[Change], bool],
) -> Table:
    """`fits` tells which regressions the filters leave in."""
    project, gained = targets.evidence.timeline.project, defaultdict(list)
    lines = {hop.line for hop in hops}
    for row in (one for one in rows if one.effect == "gained"):
        gained[line if (line := parse_line(row.hop)) in lines else hops[0].line].append(row)
    steps = {hop: notes.by_step(gained[hop.line]) for hop in hops}
    listed = [row for own in steps.values() for step in STEPS for row, _ in own[step]]
    who, plan = audiences_of(targets.evidence.session, listed), []
    had = targets.known.of(start)
    is_long_hop = project != KUBERNETES and len({row.release for row in listed}) > 1
    for hop, own in steps.items():
        found = [
            replace(line, summary=f"{row.release}: {line.summary}") if is_long_hop else line
            for step in STEPS
            for row, clause in own[step]
            for line in notes.lines_of(row, step, who.get(row.change), clause)
        ]
        found = _with_breaks(
            found, breaks_by_hop.get(hop.line, []), [row for row, _ in own[notes.GATE_REMOVAL]]
        )
        found += notes.routine(own, sum(map(len, gained.values())))
        if hop.looked_at:
            found += _problems(targets, had, hop.looked_at, fits)
        if hop is hops[-1]:
            found += _losses(start, [row for row in rows if row.certain])
            found += _cves_fixed(had, targets.known.of(hop.looked_at or start))
        if hop.better:
            found.append(_better(targets, start, hop.better))
        found = sorted(found, key=_order) or [_line(ALSO, "The graph has no change to list here.")]
        patch = str(hop.patch) if hop.patch else None
        plan += [
            replace(row, hop=line_name(hop.line), patch=patch, project=project) for row in found
        ]
    if project == KUBERNETES and start.line < hops[-1].line:
        command = f"relgraph audit {start} {hops[-1].looked_at} --cluster"
        plan.append(replace(_line(CHECK, command), project=project))
    return Table(
        PlanRow, plan, "Plan", ("hop", "patch", "step", "who", "prs", "summary"), in_brief_only=True
    )


def _line(step: str, summary: str) -> PlanRow:
    return PlanRow(step=step, summary=summary, text=summary)


def _better(targets: Targets, start: Version, patch: Version) -> PlanRow:
    if patch in targets.evidence.timeline.known:
        return _line(ALSO, f"Better, go to {patch}. Its plan: relgraph upgrade {start} {patch}")
    return _line(ALSO, f"Better, go on to {patch}. The graph has no notes to plan that by.")


def _order(row: PlanRow) -> tuple[int, bool, int]:
    return STEPS.index(row.step), bool(row.folds), (*AUDIENCES, None).index(row.who)


def _with_breaks(
    found: list[PlanRow], stopping: list[BreakRow], gate_notes: list[UpgradeRow]
) -> list[PlanRow]:
    """An API's own line says more in fewer words than the note that removes it."""
    of_apis = {pr for row in stopping if row.kind == API for pr in row.prs}
    kept = [row for row in found if row.step != STOPS or of_apis.isdisjoint(row.prs)]
    told = {pr for row in kept for pr in row.prs}
    return [*breaks.named_lines(stopping, told), *kept, *breaks.routine_lines(stopping, gate_notes)]


def _problems(
    targets: Targets, had: Problems, version: Version, fits: Callable[[Change], bool]
) -> Iterator[PlanRow]:
    """Those that the start does not have."""
    known = targets.known
    has = known.of(version)

    def until(fixed_in: Version | None) -> str:
        return f"in {version}, {f'fixed in {fixed_in}' if fixed_in else 'with no known fix'}"

    for cve in (one for one in has.cves if one not in had.cves):
        said = f"{cve.id} {until(known.first_fix_after(cve, version))}: {summary_of(cve.text)}"
        yield PlanRow(step=KNOWN_ISSUES, summary=said, text=cve.text)
    for fix in sorted(has.regressions.keys() - had.regressions.keys(), key=lambda one: one.order):
        if fits(fix):
            said = (
                f"Regression {until(known.first_fix_after(fix, version))}: {summary_of(fix.text)}"
            )
            yield PlanRow(step=KNOWN_ISSUES, prs=fix.prs[:1], summary=said, text=fix.text)
    for issue, _, fixed_in in has.known_issues:
        said = f"Open {until(fixed_in)}: {summary_of(issue.text)}"
        yield PlanRow(step=KNOWN_ISSUES, prs=issue.prs, summary=said, text=issue.text)


def _losses(start: Version, lost: Sequence[UpgradeRow]) -> Iterator[PlanRow]:
    for row in lost[:_MOST_LOSSES]:
        line = notes.line_of(row, LOST)
        facts = [f"reverted by #{row.reverted_by}"] * bool(row.reverted_by)
        facts += [f"back in {row.back_in}"] * bool(row.back_in)
        lead = f"{capitalised(', '.join(facts))}: " if facts else ""
        yield replace(line, summary=lead + line.summary)
    if rest := lost[_MOST_LOSSES:]:
        yield notes.folded(
            LOST, rest, f"{counted(len(rest), 'more change')} of {start}. --all lists them."
        )


def _cves_fixed(had: Problems, has: Problems) -> Iterator[PlanRow]:
    if names := [cve.id for cve in had.cves if has.is_free_of(cve)]:
        yield _line(ALSO, f"Fixes {joined(names)}.")
