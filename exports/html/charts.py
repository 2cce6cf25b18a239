"""Bar charts of a report's section, as SVG that the page's own styles colour."""

import re

import pygal
from markupsafe import Markup

from relgraph.queries.reports.figures import NOTHING, Section
from relgraph.queries.reports.periods import Period

_MOST_LABELS = 16


def bar_chart(section: Section, period: Period, anchors: list[tuple[str, str]]) -> Markup:
    """`anchors` has, for each figure, where its two bars lead."""
    labels = [figure.label for figure in section.figures]
    # Where no label has both periods, a bar can have its whole slot.
    overlap = any(
        figure.now.value and (figure.previous or NOTHING).value for figure in section.figures
    )
    chart = (pygal.Bar if overlap else pygal.StackedBar)(
        width=620,
        height=270,
        margin=8,
        js=[],
        css=[],
        show_legend=False,
        disable_xml_declaration=True,
        x_labels=labels,
        x_labels_major=labels[:: len(labels) // _MOST_LABELS + 1],
        show_minor_x_labels=False,
        x_label_rotation=35 if max(map(len, labels)) * min(len(labels), _MOST_LABELS) > 75 else 0,
        truncate_label=22,
        max_scale=6,
        order_min=0,
        style=pygal.style.Style(label_font_size=13, major_label_font_size=13),
    )
    # pygal would otherwise put a random id in every chart.
    chart.uuid = re.sub(r"\W", "", section.title)
    previous = period.previous if any(figure.previous for figure in section.figures) else None
    series = [(period.name, 0), *([(previous.name, 1)] if previous else [])]
    for name, side in series:
        bars = [
            {
                "value": (figure[1 + side] or NOTHING)[0],
                "xlink": {"href": links[side], "target": "_self"},
            }
            for figure, links in zip(section.figures, anchors, strict=True)
        ]
        chart.add(name, bars)
    svg = chart.render(is_unicode=True)
    return Markup(
        re.sub(r"<script.*?(</script>|/>)|<!--.*?-->|<title>.*?</title>", "", svg, flags=re.S)
    )
