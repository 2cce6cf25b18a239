"""Sets each figure of a period beside that of the period before."""

from collections.abc import Callable

from relgraph.queries.reports.figures import NOTHING, Figure, Section
from relgraph.queries.reports.periods import Period
from relgraph.queries.reports.subject import Counts


def compared(
    title: str,
    period: Period,
    measure: Callable[[Period], Counts],
    remark: str = "",
    top: int | None = None,
    chart: bool = False,
) -> Section:
    before = measure(period.previous) if period.previous else {}
    figures = [
        Figure(label, count, before.get(label, NOTHING) if period.previous else None)
        for label, count in measure(period).items()
    ]
    if top and len(figures) > top:
        remark = f"The first {top} of {len(figures)}. {remark}".strip()
    return Section(title, figures[:top], remark, chart)
