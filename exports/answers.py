"""Writes a question's answer as a table, JSON, CSV, markdown or HTML."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from relgraph.exports import cells, terminal
from relgraph.graph.vocabulary import GITHUB
from relgraph.queries.question import Answer, Question, Table
from relgraph.queries.session import SAMPLE_NOTICE

FORMATS = ("table", "json", "csv", "markdown", "html")
# These hold rows alone, so the headline and the notes have to go elsewhere.
DATA_FORMATS = ("json", "csv")


@dataclass
class Sheet:
    """An answer, ready to write."""

    title: str
    headline: str
    tables: list[Table]
    main: Table
    notes: list[str]
    sample: bool = False
    status: int = 0


def sheet_of(
    question: Question[..., Any],
    answer: Answer[Any],
    limit: int | None = None,
    only: str | None = None,
) -> Sheet:
    """`only` picks one of the answer's side tables in place of everything else."""
    main = answer.tables[only] if only else question.table(answer)
    notes = list(answer.notes)
    if limit and len(main.rows) > limit:
        notes.append(
            f"Showing the first {limit} of {len(main.rows):,} rows; a limit of 0 shows all."
        )
        main = replace(main, rows=main.rows[:limit])
    others = [] if only else list(answer.tables.values())
    tables = [*(t for t in others if t.leads), main, *(t for t in others if not t.leads)]
    return Sheet(
        cells.heading(question.name),
        answer.headline,
        tables,
        main,
        notes,
        answer.sample,
        answer.status,
    )


def shown_columns(table: Table, rows: Sequence[Any] | None = None) -> list[str]:
    """The table's columns for a person, less those that these rows leave empty."""
    rows = rows or table.rows
    names = list(table.shown or table.columns)
    if "project" not in names and len({getattr(row, "project", None) for row in rows}) > 1:
        names.insert(0, "project")
    return [name for name in names if any(getattr(row, name) not in (None, "", []) for row in rows)]


def pr_url(row: object) -> str | None:
    project = getattr(row, "project", None)
    return f"{GITHUB}{project}/pull/" if project else None


def write_sheet(sheet: Sheet, form: str, width: int = 160, links: bool = False) -> str:
    if form in DATA_FORMATS:
        return _data(sheet, form)
    if form == "html":
        from relgraph.exports.pages import render

        return render("answer.html", title=sheet.title, sheet=sheet, sample=sheet.sample)
    opening = [SAMPLE_NOTICE] * sheet.sample + [sheet.headline] * bool(sheet.headline)
    filled = [table for table in sheet.tables if table.rows]
    if form == "markdown":
        parts = [cells.markdown(line) for text in opening for line in text.split("\n")]
        parts += [f"> {cells.markdown(note)}" for note in sheet.notes]
        return "\n\n".join([*parts, *map(_markdown, filled)]) + "\n"
    return "\n\n".join([*opening, *(_terminal(table, width, links) for table in filled)]) + "\n"


def _data(sheet: Sheet, form: str) -> str:
    names = sheet.main.columns
    mark = {"sample": True} if sheet.sample else {}
    rows = [{name: getattr(row, name) for name in names} | mark for row in sheet.main.rows]
    if form == "json":
        return json.dumps(rows, indent=2, ensure_ascii=False) + "\n"
    return cells.csv_text([*names, *mark], (row.values() for row in rows))


def _terminal(table: Table, width: int, links: bool) -> str:
    names = shown_columns(table)
    most = 2 if len(table.rows) > 30 else 4
    lines = [
        terminal.Line(
            [cells.display(name, getattr(row, name), most) for name in names],
            getattr(row, table.group_by) if table.group_by else None,
            pr_url(row) if links else None,
        )
        for row in table.rows
    ]
    body = terminal.columns(list(map(cells.heading, names)), lines, width, cut="Text")
    return f"== {table.title}\n{body}" if table.title else body


def grouped(table: Table) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for row in table.rows:
        groups.setdefault(
            getattr(row, table.group_by) if table.group_by else table.title, []
        ).append(row)
    return groups


def _markdown(table: Table) -> str:
    names = shown_columns(table)
    parts = []
    for title, rows in grouped(table).items():
        parts += [f"### {cells.markdown(title)}"] if title else []
        body = ([_markdown_cell(row, name) for name in names] for row in rows)
        parts.append(cells.markdown_table(list(map(cells.heading, names)), body))
    return "\n\n".join(parts)


def _markdown_cell(row: object, name: str) -> str:
    value = getattr(row, name)
    if name in ("pr", "prs") and value and (url := pr_url(row)):
        return " ".join(f"[#{n}]({url}{n})" for n in (value if name == "prs" else [value])[:10])
    return cells.markdown(cells.display(name, value, 10))
