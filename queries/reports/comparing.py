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
    chart: bool = False,
    leads_to: str | None = None,
) -> Section:
    """A chart also has what only the period before had."""
    now, before = measure(period), measure(period.previous) if period.previous else {}
    figures = [
        Figure(
            label, now.get(label, NOTHING), before.get(label, NOTHING) if period.previous else None
        )
        for label in (now | before if chart else now)
    ]
    return Section(title, figures, remark, chart, leads_to)
