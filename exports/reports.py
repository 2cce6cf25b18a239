"""Writes a report or a ranking as JSON or CSV, or has it written for people."""

import json
from typing import Any

from relgraph.exports.answers import REPORT_FORMATS
from relgraph.exports.tabular import cells
from relgraph.exports.tabular.report_markdown import report_markdown
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.reports.figures import Count, Ranking, Report
from relgraph.queries.store.labels import origin_numbers

_PLURALS = {"author": "Authors", "team": "Teams", "sig": "SIGs", "component": "Components"}


def title_of(report: Report | Ranking) -> str:
    return report.label if isinstance(report, Report) else _PLURALS[report.kind]


def write_report(report: Report | Ranking, form: str, in_full: bool = False, **page: Any) -> str:
    if form not in REPORT_FORMATS:
        raise RelgraphError(f"A report can be written as: {', '.join(REPORT_FORMATS)}.")
    if form == "html":
        from relgraph.exports.html.report_page import report_page

        return report_page(report, title_of(report), in_full=in_full, **page)
    if form == "json":
        return json.dumps(_json(report), indent=2, ensure_ascii=False) + "\n"
    return _csv(report) if form == "csv" else report_markdown(report, title_of(report), in_full)


def _counted(count: Count) -> dict[str, Any]:
    members = {} if count.members is None else {"members": [name for name, _ in count.members]}
    return {"value": count.value, "changes": list(count.changes), **members}


def _json(report: Report | Ranking) -> dict[str, Any]:
    previous = report.period.previous
    content: dict[str, Any] = {
        "title": title_of(report),
        "kind": report.kind,
        "period": report.period.name,
        "previous_period": previous and previous.name,
        "sample": report.sample,
        "notes": report.notes,
        "rules": report.rules,
    }
    if isinstance(report, Ranking):
        content["ranking"] = [
            {"name": row.name, "project": row.project}
            | {name: count.value for name, count in row.counts.items()}
            | {"behind": {name: list(count.changes) for name, count in row.counts.items()}}
            for row in report.rows
        ]
        return content
    content["figures"] = [
        {
            "section": section.title,
            "label": label,
            **_counted(now),
            "previous": before and _counted(before),
        }
        for section in report.sections
        for label, now, before in section.figures
    ]
    own = set(report.own_changes)
    reverted = {
        node
        for one in report.figures_of("Summary")
        if one.label == "Reverted"
        for node in one.now.changes
    }
    content["changes"] = [
        one.columns() | {"in_period": one in own, "reverted": one.iri in reverted}
        for one in report.changes
    ]
    for name in ("opening", "highlights", "themes", "asides"):
        content[name] = [
            one._asdict() | {"changes": [change.iri for change in one.changes]}
            for one in getattr(report, name)
        ]
    content["keps"] = [step._asdict() for step in report.keps]
    if report.unlisted:
        content["unlisted"] = [change.columns() for change in report.unlisted]
    return content


def _csv(report: Report | Ranking) -> str:
    mark = ["sample"] * report.sample
    rows: list[list[object]]
    if isinstance(report, Ranking):
        header = ["name", "project", *(report.rows[0].counts if report.rows else ()), "prs"]
        rows = [
            [
                row.name,
                row.project,
                *(count.value for count in row.counts.values()),
                origin_numbers(row.counts["changes"].changes),
            ]
            for row in report.rows
        ]
    else:
        header = ["section", "label", "value", "previous", "prs", "previous_prs"]
        rows = [
            [
                section.title,
                label,
                now.value,
                before and before.value,
                origin_numbers(now.changes),
                before and origin_numbers(before.changes),
            ]
            for section in report.sections
            for label, now, before in section.figures
        ]
    return cells.csv_text(header + mark, ([*row, *[True] * len(mark)] for row in rows))
