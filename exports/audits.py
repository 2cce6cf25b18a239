"""Writes an audit for a person, with each finding once, and as SARIF for a CI system."""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote

from relgraph.exports.answers import write_sheet
from relgraph.exports.tabular import cells, sheets
from relgraph.exports.tabular.sheets import Sheet
from relgraph.queries.audit.rows import NOTHING, AuditRow, FileRow
from relgraph.queries.store.session import SAMPLE_NOTICE

_LEVELS = {"breaks": "error", "review": "warning", "deprecated": "note", "unknown": "warning"}
MEANINGS = {
    "breaks": "Removed, or locked to the other value.",
    "review": "The sources disagree or only hint, or a default or a behaviour changes.",
    "deprecated": "It works, and is on its way out.",
    "unknown": "No source knows it. It may be a typing mistake.",
}


class Finding(NamedTuple):
    """What rows share, and the lines of each file in which they stand."""

    row: AuditRow
    places: dict[str, list[int]]


def write_audit(sheet: Sheet, form: str, width: int | None = None) -> str:
    if form == "sarif":
        return _as_sarif(sheet)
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
    if others := [table for table in sheet.tables if table.row_type is FileRow and table.rows]:
        parts.append(
            sheets.as_text(replace(sheet, headline="", sample=False, tables=others), width)
        )
    return "\n".join(parts).rstrip() + "\n"


def _lines(finding: Finding, width: int | None) -> Iterator[str]:
    row = finding.row
    facts = (row.since and f"since {row.since}", cells.display("prs", row.prs))
    yield ", ".join(filter(None, (_title(row), *facts)))
    places = [f"{file}:{', '.join(map(str, lines))}" for file, lines in finding.places.items()]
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


def page_context(sheet: Sheet) -> dict[str, Any]:
    files = [row for table in sheet.tables if table.row_type is FileRow for row in table.rows]
    return {"sheet": sheet, "groups": by_verdict(sheet), "meanings": MEANINGS, "files": files}


def _as_html(sheet: Sheet) -> str:
    from relgraph.exports.html.pages import render

    return render("audit.html", title="Upgrade audit", sample=sheet.sample, **page_context(sheet))


def _as_sarif(sheet: Sheet) -> str:
    rows: list[AuditRow] = list(sheet.main.rows)
    rules = sorted({(row.kind, row.verdict) for row in rows})
    files: list[FileRow] = page_context(sheet)["files"]
    remarks = [SAMPLE_NOTICE] * sheet.sample + [sheet.headline, *sheet.notes]
    notifications = [{"level": "note", "message": _message(text)} for text in remarks] + [
        {
            "level": "note" if one.status == NOTHING else "error",
            "message": _message(f"{one.file}: {one.status}: {one.reason}"),
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": _uri(one.file)}}}],
        }
        for one in files
    ]
    run = {
        "tool": {"driver": {"name": "relgraph", "rules": [_rule(*rule) for rule in rules]}},
        "invocations": [
            {"executionSuccessful": sheet.is_complete, "toolExecutionNotifications": notifications}
        ],
        "results": list(map(_result, rows)),
    }
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }
    return json.dumps(log, indent=2, ensure_ascii=False) + "\n"


def _message(text: str) -> dict[str, str]:
    """In SARIF, square brackets make a link unless they are escaped."""
    return {"text": text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")}


def _uri(file: str) -> str:
    return ("file://" if PurePosixPath(file).is_absolute() else "") + quote(file, errors="replace")


def _rule(kind: str, verdict: str) -> dict[str, object]:
    return {
        "id": f"{kind}/{verdict}",
        "shortDescription": {"text": f"{cells.heading(verdict)}: {kind}"},
        "fullDescription": {"text": MEANINGS[verdict]},
        "defaultConfiguration": {"level": _LEVELS[verdict]},
    }


def _result(row: AuditRow) -> dict[str, object]:
    advice = f" Use {row.replacement}." if row.replacement else ""
    place = {"artifactLocation": {"uri": _uri(row.file)}, "region": {"startLine": row.line}}
    return {
        "ruleId": f"{row.kind}/{row.verdict}",
        "level": _LEVELS[row.verdict],
        "message": _message(f"{_title(row)}: {row.evidence}{advice}"),
        "locations": [{"physicalLocation": place}],
        "properties": {"name": row.name, "since": row.since, "prs": row.prs},
    }
