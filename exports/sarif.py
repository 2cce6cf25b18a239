"""An audit as SARIF 2.1.0, within GitHub's rules for code scanning."""

import json
import os
from collections import Counter
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from relgraph.exports.tabular import cells
from relgraph.exports.tabular.sheets import Sheet
from relgraph.graph.support.text import digest
from relgraph.queries.audit.rows import AuditRow
from relgraph.queries.store.session import SAMPLE_NOTICE

MEANINGS = {
    "breaks": "It stops working: it is removed, switched off, or locked to the other value.",
    "unread": "It could not be read or checked, so it may hide something that breaks.",
    "review": "The sources disagree or only hint, or a default or a behaviour changes.",
    "deprecated": "It works, and is on its way out.",
    "unknown": "No source knows it. It may be a typing mistake.",
}
_ADVICE = {
    "breaks": "Remove or replace it before the upgrade. The result names the change that did it.",
    "unread": "Mend the input, or render it as the result says, and run the audit again.",
    "review": "Read the evidence in the result, and decide whether it applies to this cluster.",
    "deprecated": "Plan to replace it before the version that removes it.",
    "unknown": "Check its spelling against the reference of the target version.",
}
_LEVELS = {"breaks": "error", "unread": "error", "deprecated": "note"}
# GitHub refuses a run with more.
_MOST_RESULTS = 25_000


def as_sarif(sheet: Sheet) -> str:
    rows: list[AuditRow] = list(sheet.main.rows[:_MOST_RESULTS])
    rules = sorted({(row.kind, row.verdict) for row in rows})
    remarks = [SAMPLE_NOTICE] * sheet.sample + [sheet.headline, *sheet.notes]
    if left_out := len(sheet.main.rows) - len(rows):
        remarks.append(f"The {left_out:,} least urgent findings are left out. JSON has them all.")
    notifications = [{"level": "note", "message": _message(text)} for text in remarks]
    notifications += [
        {"level": "error", "message": _message(f"{row.file}: {row.evidence}")}
        for row in rows
        if row.verdict == "unread"
    ]
    uri, results = lru_cache(None)(_uri), []
    seen: Counter[str] = Counter()
    for row in rows:
        # Without the line, so that an alert outlives an edit above it.
        mark = digest(uri(row.file), row.kind, row.name, row.component)
        seen[mark] += 1
        results.append(_result(row, uri(row.file), f"{mark}:{seen[mark]}", rules))
    driver = {
        "name": "relgraph",
        "version": version("relgraph"),
        "rules": [_rule(*r) for r in rules],
    }
    invocation = {
        "executionSuccessful": sheet.is_complete,
        "toolExecutionNotifications": notifications,
    }
    log = {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "invocations": [invocation], "results": results}],
    }
    return json.dumps(log, indent=2, ensure_ascii=False) + "\n"


def _message(text: str) -> dict[str, str]:
    """In SARIF, square brackets make a link unless they are escaped."""
    return {"text": text.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")}


def _uri(file: str) -> str:
    """Relative to the file's repository, else to the working folder, else to the root."""
    path = Path(file)
    if os.path.lexists(path):
        path = Path(os.path.abspath(path))  # noqa: PTH100 - a link keeps its own name
        repositories = (one for one in path.parents if os.path.lexists(one / ".git"))
        root = next(repositories, Path.cwd())
        path = path.relative_to(root) if path.is_relative_to(root) else path
    return quote(path.as_posix().lstrip("/"), errors="replace")


def _rule(kind: str, verdict: str) -> dict[str, object]:
    return {
        "id": f"{kind}/{verdict}",
        "name": f"{kind.capitalize()}{verdict.capitalize()}",
        "shortDescription": {"text": f"{cells.heading(verdict)}: {kind}"},
        "fullDescription": {"text": MEANINGS[verdict]},
        "help": {"text": _ADVICE[verdict]},
        "defaultConfiguration": {"level": _LEVELS.get(verdict, "warning")},
    }


def _result(row: AuditRow, uri: str, mark: str, rules: list[tuple[str, str]]) -> dict[str, object]:
    advice = f" Use {row.replacement}." if row.replacement else ""
    what = " ".join(filter(None, (row.component, row.kind)))
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": row.line}}
    return {
        "ruleId": f"{row.kind}/{row.verdict}",
        "ruleIndex": rules.index((row.kind, row.verdict)),
        "level": _LEVELS.get(row.verdict, "warning"),
        "message": _message(f"{row.name} ({what}): {row.evidence}{advice}"),
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"primaryLocationLineHash": mark},
        "properties": {"name": row.name, "since": row.since, "prs": row.prs},
    }
