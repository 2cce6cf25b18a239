"""Writes a report or a ranking as HTML, markdown, JSON or CSV."""

import json
from itertools import chain, groupby
from typing import Any

from relgraph.exports.answers import REPORT_FORMATS
from relgraph.exports.tabular import cells
from relgraph.graph.rdf.vocabulary import Iri, pr_iri, project_of
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import excerpt
from relgraph.queries.reports.figures import Count, Ranking, Report, Section, number
from relgraph.queries.store.changes import Change
from relgraph.queries.store.labels import origin_numbers
from relgraph.queries.store.session import SAMPLE_NOTICE

_PLURALS = {"author": "Authors", "sig": "SIGs", "component": "Components"}
_LINKED_PRS = 5
KEP_URL = "https://github.com/kubernetes/enhancements/issues/"
_DOUBT = " (reached, or only planned)"


def title_of(report: Report | Ranking) -> str:
    return report.label if isinstance(report, Report) else _PLURALS[report.kind]


def write_report(report: Report | Ranking, form: str, **page: Any) -> str:
    if form not in REPORT_FORMATS:
        raise RelgraphError(f"A report can be written as: {', '.join(REPORT_FORMATS)}.")
    if form == "html":
        from relgraph.exports.html.report_page import report_page

        return report_page(report, title_of(report), kep_url=KEP_URL, doubt=_DOUBT, **page)
    if form == "json":
        return json.dumps(_json(report), indent=2, ensure_ascii=False) + "\n"
    return _csv(report) if form == "csv" else _markdown(report)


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
    content["changes"] = [one.columns() | {"in_period": one in own} for one in report.changes]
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


def _pr_links(changes: tuple[Iri, ...]) -> str:
    """The newest few, linked; the list at the end of the report has them all."""
    prs = sorted(((n, project_of(c)) for c in changes for n in origin_numbers([c])), reverse=True)
    links = [f"[#{n}]({pr_iri(project, n)})" for n, project in prs[:_LINKED_PRS]]
    rest = len(changes) - len(links)
    return " ".join([*links, *([f"and {rest:,} more"] if rest and links else [])])


def _markdown(report: Report | Ranking) -> str:
    escape = cells.markdown
    parts = [f"# {escape(title_of(report))}: {report.period.name}"]
    parts += [f"> {escape(note)}" for note in [SAMPLE_NOTICE] * report.sample + report.notes]
    if isinstance(report, Ranking):
        names = list(report.rows[0].counts) if report.rows else []
        several = len({row.project for row in report.rows}) > 1
        rows = (
            [
                str(place),
                escape(f"{row.name} ({row.project})" if several else row.name),
                *map(number, row.counts.values()),
                _pr_links(row.counts["changes"].changes),
            ]
            for place, row in enumerate(report.rows, 1)
        )
        parts.append(
            cells.markdown_table(["Rank", "Name", *map(cells.heading, names), "PRs"], rows)
        )
    else:
        first, *others = (_markdown_section(report, section) for section in report.sections)
        parts += [*first, *_markdown_keps(report), *chain(*others)]
    parts += ["## How this is counted", "\n".join(f"- {rule}" for rule in report.rules)]
    if isinstance(report, Report):
        changes = map(_markdown_change, report.own_changes)
        parts += [
            "## The changes",
            cells.markdown_table(["PR", "Releases", "Kinds", "Authors", "Note"], changes),
        ]
    return "\n\n".join(parts) + "\n"


def _markdown_section(report: Report, section: Section) -> list[str]:
    previous = report.period.previous
    header = ["", report.period.name, *([previous.name] if previous else []), "PRs"]
    rows = (
        [
            cells.markdown(label),
            number(now),
            *([number(before)] if previous else []),
            _pr_links(now.changes),
        ]
        for label, now, before in section.figures
    )
    remark = [cells.markdown(section.remark)] if section.remark else []
    return [f"## {section.title}", *remark, cells.markdown_table(header, rows)]


def _markdown_keps(report: Report) -> list[str]:
    lines = []
    for stage, steps in groupby(report.keps, lambda step: step.stage):
        lines.append(f"- {stage.capitalize()}")
        for step in steps:
            name = cells.markdown(" - ".join(filter(None, (str(step.number), step.title))))
            lines.append(
                f"  - [{name}]({KEP_URL}{step.number}) - v{step.line}{_DOUBT * (not step.is_sure)}"
            )
    return [f"## KEP work in {report.period.name}", "\n".join(lines)] if lines else []


def _markdown_change(change: Change) -> list[str]:
    plain = (list(map(str, change.first_releases)), change.kinds, change.authors)
    note = excerpt(cells.display("text", change.text), 200)
    return [
        _pr_links((change.iri,)),
        *(cells.markdown(", ".join(names)) for names in plain),
        cells.markdown(note),
    ]
