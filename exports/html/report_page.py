"""A report or a ranking as a page, in which each number leads to the changes behind it."""

from collections.abc import Iterator, Sequence
from typing import Any

from markupsafe import Markup

from relgraph.exports.html.drill_down import DrillDown
from relgraph.exports.html.pages import render
from relgraph.exports.html.rows import link
from relgraph.exports.tabular import report_words
from relgraph.graph.lexicon.sigs import sig_label
from relgraph.queries.reports.figures import (
    Count,
    Figure,
    Ranking,
    Report,
    Section,
    count_of,
    number,
)
from relgraph.queries.store.changes import Change


def report_page(report: Report | Ranking, title: str, **page: Any) -> str:
    rows = report.changes + report.unlisted if isinstance(report, Report) else []
    drill_down = DrillDown([change.iri for change in rows])
    previous = report.period.previous

    def anchors(section: Section, figure: Figure) -> tuple[str, str]:
        """Where its two numbers lead."""
        name = (figure.label,) if section.title == "Summary" else (section.title, figure.label)
        now = drill_down.anchor(figure.now, *name)
        if not (previous and figure.previous):
            return now, ""
        return now, drill_down.anchor(figure.previous, *name, previous.name)

    def linked(section: Section, figures: list[Figure]) -> Iterator[tuple[str, str, str]]:
        for figure in figures:
            now, before = anchors(section, figure)
            yield figure.label, _linked(figure.now, now), _linked(figure.previous, before)

    def behind(changes: Sequence[Change], *name: str) -> str:
        return drill_down.anchor(count_of(changes), *name)

    if isinstance(report, Report):
        # The first list is the one that the page opens with.
        anchors(report.sections[0], report.sections[0].figures[0])

    def chart(section: Section) -> str:
        from relgraph.exports.html.charts import bar_chart

        return bar_chart(section, report.period, [anchors(section, one) for one in section.figures])

    return render(
        "report.html" if isinstance(report, Report) else "ranking.html",
        title=title,
        report=report,
        sample=report.sample,
        anchors=anchors,
        linked=linked,
        drill_down=drill_down,
        chart=chart,
        number=number,
        sig_label=sig_label,
        words=report_words,
        behind=behind,
        **page,
    )


def _linked(count: Count | None, anchor: str) -> str:
    has_no_list = not count or (count.value and not count.changes)
    return number(count) if has_no_list else Markup(link(anchor, number(count)))
