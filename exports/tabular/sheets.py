"""An answer laid out as tables, and written as text, markdown, JSON or CSV."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from relgraph.exports.tabular import cells, terminal
from relgraph.graph.rdf.vocabulary import GITHUB
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import Detail
from relgraph.queries.answers.answer import Answer, Table
from relgraph.queries.answers.declaration import Question
from relgraph.queries.store.session import SAMPLE_NOTICE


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
    # The side tables by name, if it has the whole answer.
    sides: dict[str, Table] = field(default_factory=dict)
    is_complete: bool = True

    @property
    def plan(self) -> Table | None:
        """An upgrade's plan has a layout of its own."""
        return next((table for table in self.tables if table.in_brief_only and table.rows), None)


def sheet_of(
    question: Question[..., Any],
    answer: Answer[Any],
    limit: int | None = None,
    side_table: str | None = None,
    is_brief: bool = False,
) -> Sheet:
    """`side_table` picks one of the answer's side tables in place of everything else.

    `is_brief` lets a person have less than that, where the answer has a short form.
    """
    main = answer.tables[side_table] if side_table else question.table(answer)
    if main.unknown:
        raise RelgraphError(main.unknown)
    notes = list(answer.notes)

    def limited(table: Table, of: str = "") -> Table:
        if not limit or len(table.rows) <= limit:
            return table
        notes.append(
            f"Showing the first {limit} of {len(table.rows):,} rows{of}; a limit of 0 shows all."
        )
        return replace(table, rows=table.rows[:limit])

    main = limited(main)
    others = [
        limited(one, f" of “{one.title}”") if one.is_limited else one
        for one in answer.tables.values()
        if not (side_table or one.in_brief_only)
    ]
    between = [table for table in others if table.urgent and table.rows]
    split = sum(row.urgent for row in main.rows) if between else 0
    tables = [
        *(table for table in others if table.leads),
        replace(main, rows=main.rows[:split]),
        *between,
        replace(main, rows=main.rows[split:]),
        *(table for table in others if not (table.leads or table.urgent)),
    ]
    if is_brief and answer.brief is not None and not (limit or side_table):
        tables, notes = answer.brief, [one for one in notes if not isinstance(one, Detail)]
    return Sheet(
        cells.heading(question.name),
        answer.headline,
        tables,
        main,
        notes,
        answer.sample,
        answer.status,
        {} if side_table else answer.tables,
        answer.is_complete,
    )


def shown_columns(table: Table, rows: Sequence[Any] | None = None) -> list[str]:
    """The table's columns for a person, less those that these rows leave empty."""
    rows = rows or table.rows
    names = list(table.shown or table.columns)
    if "project" not in names and len({getattr(row, "project", None) for row in rows} - {None}) > 1:
        names.insert(0, "project")
    return [name for name in names if any(getattr(row, name) not in (None, "", []) for row in rows)]


def pr_url(row: object) -> str | None:
    project = getattr(row, "project", None)
    return f"{GITHUB}{project}/pull/" if project else None


def opening_of(sheet: Sheet) -> list[str]:
    return [SAMPLE_NOTICE] * sheet.sample + [sheet.headline] * bool(sheet.headline)


def as_text(sheet: Sheet, width: int | None) -> str:
    tables = (_terminal(table, width) for table in sheet.tables if table.rows)
    return "\n\n".join([*opening_of(sheet), *tables]) + "\n"


def as_markdown(sheet: Sheet) -> str:
    parts = [cells.markdown(line) for text in opening_of(sheet) for line in text.split("\n")]
    parts += [f"> {cells.markdown(note)}" for note in sheet.notes]
    parts += [_markdown(table) for table in sheet.tables if table.rows]
    return "\n\n".join(parts) + "\n"


def whole_answer(sheet: Sheet) -> dict[str, Any]:
    def rows(table: Table) -> list[dict[str, Any]]:
        names = table.columns
        return [{name: getattr(row, name) for name in names} for row in table.rows]

    return {
        "status": sheet.status,
        "headline": sheet.headline,
        "notes": [SAMPLE_NOTICE] * sheet.sample + sheet.notes,
        "sample": sheet.sample,
        "rows": rows(sheet.main),
        "tables": {name: rows(table) for name, table in sheet.sides.items()},
    }


def as_data(sheet: Sheet, form: str) -> str:
    names = sheet.main.columns
    mark = {"sample": True} if sheet.sample else {}
    rows = [{name: getattr(row, name) for name in names} | mark for row in sheet.main.rows]
    if form == "json":
        return json.dumps(rows, indent=2, ensure_ascii=False) + "\n"
    return cells.csv_text([*names, *mark], (row.values() for row in rows))


def _terminal(table: Table, width: int | None) -> str:
    names = shown_columns(table)
    most = None if not width else 2 if len(table.rows) > terminal.MANY_ROWS else 4
    lines = [
        terminal.Line(
            [cells.display(name, getattr(row, name), most) for name in names],
            getattr(row, table.group_by) if table.group_by else None,
            pr_url(row),
        )
        for row in table.rows
    ]
    body = terminal.columns(
        list(map(cells.heading, names)), lines, width, cut="Text" if "text" in names else "Value"
    )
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
