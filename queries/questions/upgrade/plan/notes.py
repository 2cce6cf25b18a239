"""The lines of a hop that come from its notes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from relgraph.graph.lexicon import actions
from relgraph.graph.lexicon.kinds import DEFAULT_CHANGE, REMOVAL, SECURITY
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.support.text import counted, prose, says_nothing
from relgraph.queries.questions.upgrade.plan.row import (
    ALSO,
    BEFORE,
    DEPRECATED,
    DIFFERS,
    SECURITY_FIXES,
    STOPS,
    PlanRow,
    instruction_of,
    summary_of,
)
from relgraph.queries.questions.upgrade.rows import UpgradeRow

GATE_REMOVAL, PROMOTION, DEPRECATION, OTHER = "gate removal", "promotion", "deprecation", "other"
_STEP_OF = {actions.STOPS: STOPS, actions.DIFFERS: DIFFERS}
_GATES_ALONE = re.compile(r"(?i)\bfeature[ -]?(?:gate|flag)")
_PROMOTES = re.compile(
    r"(?i)\b(?:promot|graduat)|\b(?:to|in|is|now) (?:beta|stable|GA)\b|\(beta\)|enabled by def"
)
_NEEDS_A_VERSION = re.compile(
    r"(?i)\b(?:bump|rais|increas|updat|set)\w* (?:the )?minim\w+ (?:\S+ ){0,3}version\b"
    r"|\bminim\w+ (?:\S+ ){0,3}version (?:\S+ ){0,3}is now\b|^(?:now )?requires? \S+ v?\d"
)
_RENAMES = re.compile(r"(?i)--[\w-]+ (?:flag )?to --[\w-]+|\b(?:and|then) renamed\b")
_LABELLED = re.compile(r"[*_]{0,2}\w[\w ./-]{0,40}[*_]{0,2}:[*_]{0,2} \S")
_FEW = 15
_LONGEST_ROUTINE = 320

# For each step, its changes with the words that put them there.
Steps = dict[str, list[tuple[UpgradeRow, str | None]]]


def step_of(row: UpgradeRow) -> tuple[str, str | None]:
    """Its step of the plan, or what it is folded as; and the words that say so."""
    plain = prose(row.text)
    action = actions.action_in(plain)
    clause = action.clause if action else None
    is_urgent = bool(action and action.step != actions.DIFFERS)
    if row.action_required or (action and action.step == actions.TO_DO):
        return BEFORE, clause
    if REMOVAL in row.kinds:
        are_gates = row.affects and all(re.fullmatch(r"[A-Z]\w+", one) for one in row.affects)
        is_routine = are_gates and _GATES_ALONE.search(plain) and len(plain) < _LONGEST_ROUTINE
        return GATE_REMOVAL if is_routine else STOPS, clause
    if action and (is_urgent or not _PROMOTES.search(plain)):
        return _STEP_OF[action.step], clause
    if DEFAULT_CHANGE in row.kinds:
        return PROMOTION if _PROMOTES.search(plain) else DIFFERS, clause
    if SECURITY in row.kinds:
        return SECURITY_FIXES, None
    if row.project != KUBERNETES and (step := _step_in_another_project(row, plain)):
        return step, None
    return DEPRECATION if "deprecation" in row.kinds else OTHER, None


def _step_in_another_project(row: UpgradeRow, plain: str) -> str | None:
    """Kubernetes has too many of these to list, and other sources for those that matter."""
    if _NEEDS_A_VERSION.search(plain):
        return BEFORE
    if "deprecation" in row.kinds:
        return DIFFERS if "no longer" in plain else DEPRECATED
    is_fix = "bug" in row.kinds
    return DIFFERS if "change" in row.kinds or (_RENAMES.search(plain) and not is_fix) else None


def by_step(rows: Sequence[UpgradeRow]) -> Steps:
    found = defaultdict(list)
    for row in rows:
        step, clause = step_of(row)
        found[step].append((row, clause))
    return found


def line_of(
    row: UpgradeRow, step: str, who: str | None = None, clause: str | None = None
) -> PlanRow:
    summary = (instruction_of if step == BEFORE else summary_of)(row.text, clause)
    return PlanRow(step=step, who=who, prs=row.prs[:1], summary=summary, text=row.text)


def lines_of(row: UpgradeRow, step: str, who: str | None, clause: str | None) -> list[PlanRow]:
    """One PR can have a note for each component. In one line, the first would hide the others."""
    notes = row.text.split("\n\n")
    if row.project == KUBERNETES or not all(map(_LABELLED.match, notes)):
        notes = [row.text]
    return [line_of(replace(row, text=text), step, who, clause) for text in notes]


def folded(step: str, rows: Sequence[UpgradeRow], summary: str) -> PlanRow:
    prs = [row.prs[0] for row in rows if row.prs]
    return PlanRow(step=step, prs=prs, summary=summary, text=summary, folds=len(rows))


def routine(steps: Steps, in_all: int) -> Iterator[PlanRow]:
    """`in_all` is the number of changes in the whole upgrade. A short one is listed whole."""
    promoted, deprecated, others = (
        [row for row, _ in steps[one]] for one in (PROMOTION, DEPRECATION, OTHER)
    )
    if in_all <= _FEW:
        yield from (line_of(row, DIFFERS) for row in promoted)
        yield from (
            line_of(row, ALSO) for row in (*deprecated, *others) if not says_nothing(row.text)
        )
        return
    if promoted:
        gates = (name for row in promoted for name in row.affects if name[0].isupper())
        names = ", ".join(dict.fromkeys(gates))
        summary = f"On by default now, as beta or stable: {counted(len(promoted), 'feature')}"
        yield folded(
            DIFFERS, promoted, f"{summary}, among them {names}." if names else f"{summary}."
        )
    counts = [
        counted(len(own), what)
        for own, what in ((deprecated, "deprecation"), (others, "other change"))
        if own
    ]
    if counts:
        yield folded(
            ALSO,
            [*deprecated, *others],
            f"{' and '.join(counts)}, in which no need to act was found. --all lists them.",
        )
