"""Puts a plan together: its hops, the patch to land on in each, and their lines in order."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from relgraph.graph.lexicon.audience import AUDIENCES
from relgraph.graph.model.lifecycles import API
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Line, Version, line_name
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
from relgraph.queries.store.tags import version_of

_MOST_LOSSES = 8


class Hop(NamedTuple):
    line: Line
    # Where the hop before it ended.
    since: Version
    # The patch to land on. None where the graph cannot advise one.
    patch: Version | None
    # How far its changes go: to the patch, or in the last hop to the version that was asked for.
    until: Version | None
    # The advised patch, where that lies past the version that was asked for.
    better: Version | None = None


class Contents(NamedTuple):
    rows: Sequence[UpgradeRow]
    breaks: list[BreakRow]


def hops_of(targets: Targets, start: Version, end: Version, advised: Version | None) -> list[Hop]:
    """Kubernetes must be upgraded one minor version at a time. Other projects need not be."""
    hops, last = [], start
    if targets.evidence.timeline.project == KUBERNETES and start.major == end.major:
        for line in ((end.major, minor) for minor in range(start.minor + 1, end.minor)):
            target = targets.patch_in(last, line)
            patch = target.release if target else None
            hops.append(Hop(line, last, patch, patch))
            last = patch or last
    # The plan's steps go only as far as the version that was asked for.
    patch = advised and (None if advised == start else min(advised, end))
    if patch and targets.evidence.timeline.is_yanked(patch):
        patch = None
    return [*hops, Hop(end.line, last, patch, end, advised if advised and advised > end else None)]


def plan_table(
    targets: Targets, start: Version, hops: dict[Hop, Contents], fits: Callable[[Change], bool]
) -> Table:
    """`fits` tells which regressions the filters leave in."""
    project, last = targets.evidence.timeline.project, [*hops][-1]
    gained = _first_gained(hops)
    in_all, plan = sum(map(len, gained.values())), []
    for hop, (rows, stopping) in hops.items():
        steps = notes.by_step(gained[hop])
        gate_notes = [row for row, _ in steps[notes.GATE_REMOVAL]]
        found = _with_breaks(list(_listed(targets, hop, steps)), stopping, gate_notes)
        found += notes.routine(steps, in_all)
        found += _losses(hop.since, [row for row in rows if row.certain])
        if hop.until:
            found += _problems(targets, start, hop.patch or hop.until, hop.until, fits)
            found += _cves_fixed(*map(targets.known.of, (hop.since, hop.patch or hop.until)))
        if hop.better:
            found.append(_better(targets, start, hop.better))
        found = sorted(found, key=_order) or [_line(ALSO, "The graph has no change to list here.")]
        patch = str(hop.patch) if hop.patch else None
        plan += [
            replace(row, hop=line_name(hop.line), patch=patch, project=project) for row in found
        ]
    if project == KUBERNETES and start.line < last.line:
        command = f"relgraph audit {start} {last.patch or last.until} --cluster"
        plan.append(replace(_line(CHECK, command), project=project))
    return Table(
        PlanRow, plan, "Plan", ("hop", "patch", "step", "who", "prs", "summary"), in_brief_only=True
    )


def _first_gained(hops: dict[Hop, Contents]) -> dict[Hop, list[UpgradeRow]]:
    """A backport that one hop leaves behind is no news when a later hop has it again."""
    gained, seen = {}, set[str]()
    for hop, (rows, _) in hops.items():
        gained[hop] = [row for row in rows if row.effect == "gained" and row.change not in seen]
        seen.update(row.change for row in rows)
    return gained


def _listed(targets: Targets, hop: Hop, steps: notes.Steps) -> Iterator[PlanRow]:
    """A line names its release where the hop has many, or where it comes after the patch."""
    listed = [row for step in STEPS for row, _ in steps[step]]
    who = audiences_of(targets.evidence.session, listed)
    is_long = any(row.project != KUBERNETES and row.release != listed[0].release for row in listed)
    for step in STEPS:
        for row, clause in steps[step]:
            is_dated = is_long or (hop.patch and version_of(row.release) > hop.patch)
            for line in notes.lines_of(row, step, who.get(row.change), clause):
                yield replace(line, summary=f"{row.release}: {line.summary}") if is_dated else line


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
    targets: Targets, start: Version, patch: Version, until: Version, fits: Callable[[Change], bool]
) -> Iterator[PlanRow]:
    """Those of the patch that the start does not have, and any more that `until` has."""
    had, told = targets.known.of(start), set[str]()
    for version in dict.fromkeys((patch, until)):
        rows = list(_new_problems(targets, had, version, fits))
        yield from (row for row in rows if row.text not in told)
        told.update(row.text for row in rows)


def _new_problems(
    targets: Targets, had: Problems, version: Version, fits: Callable[[Change], bool]
) -> Iterator[PlanRow]:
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
