"""The lines of a hop that come from what stops working, by name."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from relgraph.graph.model.lifecycles import API, FIELD, GATE, LOCKED, METRIC
from relgraph.graph.support.text import counted, joined
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS
from relgraph.queries.questions.upgrade.breaks import BreakRow
from relgraph.queries.questions.upgrade.plan.audiences import audience_of_break
from relgraph.queries.questions.upgrade.plan.row import STOPS, PlanRow
from relgraph.queries.questions.upgrade.rows import UpgradeRow

_MOST_NAMED = 3


def named_lines(breaks: Sequence[BreakRow], told: Collection[int]) -> Iterator[PlanRow]:
    """One for each API version, and for what else no note in the plan tells of."""
    groups = defaultdict(list)
    for row in breaks:
        if row.kind in (API, FIELD) or (
            row.kind not in (GATE, METRIC) and {*row.prs}.isdisjoint(told)
        ):
            version = row.name.split()[0] if row.kind in (API, FIELD) else ""
            groups[row.kind, version, row.component, row.event, row.verdict].append(row)
    for (kind, version, component, event, verdict), own in groups.items():
        names = joined(row.name.removeprefix(version).strip() or "every kind" for row in own)
        what = " ".join(filter(None, (version, component, "" if kind == API else kind)))
        event = "no longer served" if kind == API else event
        instead = [
            row.replacement.split()[0] if kind == API else row.replacement
            for row in own
            if row.replacement
        ]
        where = " where it has the kind" * (len(instead) < len(own) and kind == API)
        use = f" Use {joined(dict.fromkeys(instead))}{where}." if instead else ""
        yield PlanRow(
            step=STOPS,
            who=audience_of_break(own[0]),
            prs=list(dict.fromkeys(pr for row in own for pr in row.prs)),
            summary=f"{what} ({names}) {'is' if verdict == BREAKS else 'may be'} {event}.{use}",
            text=" ".join(dict.fromkeys(row.evidence for row in own)),
        )


def routine_lines(
    breaks: Sequence[BreakRow], gate_notes: Sequence[UpgradeRow]
) -> Iterator[PlanRow]:
    gates = [row for row in breaks if row.kind == GATE]
    locked = sorted({row.name for row in gates if row.event == LOCKED})
    removed = sorted(
        {
            *(row.name for row in gates if row.event != LOCKED),
            *(name for row in gate_notes for name in row.affects),
        }
    )
    if parts := [
        _some(names, "feature gate", what)
        for names, what in ((removed, "removed"), (locked, "locked"))
        if names
    ]:
        yield PlanRow(
            step=STOPS,
            prs=[row.prs[0] for row in gate_notes if row.prs],
            summary=f"{joined(parts)}. Take any that you set out of --feature-gates.",
            text=", ".join([*removed, *locked]),
            folds=len(removed) + len(locked),
        )
    if metrics := sorted({row.name for row in breaks if row.kind == METRIC}):
        summary = f"{_some(metrics, 'metric', 'hidden or removed')}."
        yield PlanRow(step=STOPS, summary=summary, text=", ".join(metrics), folds=len(metrics))


def _some(names: Sequence[str], noun: str, what: str) -> str:
    named = f" ({', '.join(names)})" if len(names) <= _MOST_NAMED else ""
    return f"{counted(len(names), noun)} {what}{named}"
