"""Writes an audit for a person, with each finding once, and as SARIF for a CI system."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from relgraph.exports.answers import write_sheet
from relgraph.exports.sarif import MEANINGS, as_sarif
from relgraph.exports.tabular import cells, sheets
from relgraph.exports.tabular.sheets import Sheet
from relgraph.queries.answers.answer import Table
from relgraph.queries.audit.rows import NOTHING, AuditRow, FileRow

_MOST_PLACES = 20


class Finding(NamedTuple):
    """What rows share, and the lines of each file in which they stand."""

    row: AuditRow
    places: dict[str, list[int]]


def write_audit(sheet: Sheet, form: str, width: int | None = None) -> str:
    if form == "sarif":
        return as_sarif(sheet)
    # A side table is written as any other.
    if not sheet.main.group_by or form not in ("table", "html"):
        return write_sheet(sheet, form, width)
    return _as_text(sheet, width) if form == "table" else _as_html(sheet)


def by_verdict(sheet: Sheet) -> dict[str, list[Finding]]:
    found: dict[tuple[object, ...], Finding] = {}
    for row in sheet.main.rows:
        key = row.kind, row.name, row.component, row.evidence
        found.setdefault(key, Finding(row, {})).places.setdefault(row.file, []).append(row.line)
    groups: dict[str, list[Finding]] = {}
    for finding in found.values():
        groups.setdefault(finding.row.verdict, []).append(finding)
    return groups


def _title(row: AuditRow) -> str:
    return f"{row.name} ({' '.join(filter(None, (row.component, row.kind)))})"


def _as_text(sheet: Sheet, width: int | None) -> str:
    parts = [sheets.as_text(replace(sheet, tables=[]), width)]
    for verdict, findings in by_verdict(sheet).items():
        count = sum(row.verdict == verdict for row in sheet.main.rows)
        parts.append(f"== {verdict} ({count:,})")
        parts += ["\n".join(_lines(finding, width)) + "\n" for finding in findings]
    if idle := _idle_files(sheet):
        others = [Table(FileRow, idle, "Files with nothing to check", ("file", "reason"))]
        parts.append(
            sheets.as_text(replace(sheet, headline="", sample=False, tables=others), width)
        )
    return "\n".join(parts).rstrip() + "\n"


def _lines(finding: Finding, width: int | None) -> Iterator[str]:
    row = finding.row
    facts = (row.since and f"since {row.since}", cells.display("prs", row.prs))
    yield ", ".join(filter(None, (_title(row), *facts)))
    places = [f"{file}:{', '.join(map(str, lines))}" for file, lines in finding.places.items()]
    if len(places) > _MOST_PLACES:
        places[_MOST_PLACES:] = [
            f"and {len(places) - _MOST_PLACES:,} more, which --format csv lists"
        ]
    for text in filter(
        None, (*places, row.replacement and f"Use {row.replacement}.", row.evidence)
    ):
        flat = cells.display("", text)
        yield textwrap.indent(
            textwrap.fill(flat, width - 2, break_on_hyphens=False, break_long_words=False)
            if width and width > 20
            else flat,
            "  ",
        )


def _idle_files(sheet: Sheet) -> list[FileRow]:
    """Those that were not read are among the findings."""
    tables = (table for table in sheet.tables if table.row_type is FileRow)
    return [row for table in tables for row in table.rows if row.status == NOTHING]


def page_context(sheet: Sheet) -> dict[str, Any]:
    files = _idle_files(sheet)
    return {"sheet": sheet, "groups": by_verdict(sheet), "meanings": MEANINGS, "files": files}


def _as_html(sheet: Sheet) -> str:
    from relgraph.exports.html.pages import render

    return render("audit.html", title="Upgrade audit", sample=sheet.sample, **page_context(sheet))
