"""An audit's findings, and its account of each file."""

from collections.abc import Iterator
from dataclasses import dataclass

from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import line_name
from relgraph.graph.support.text import capitalised, clean, excerpt
from relgraph.queries.audit.inputs.files import ClusterFile
from relgraph.queries.audit.inputs.uses import UNREAD, Use
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, VERDICTS, Ruling

UNREADABLE, PARTLY_READ, NOTHING = "not read", "partly read", "nothing to check"
_ORDER = (BREAKS, UNREAD, *VERDICTS[1:])


@dataclass(frozen=True, kw_only=True)
class AuditRow:
    # api, flag, gate, field, metric, plugin, volume, provider, label, taint, value, version, file.
    kind: str
    name: str
    component: str | None
    # breaks, unread, review, deprecated or unknown.
    verdict: str
    # The line from which that is so.
    since: str | None
    file: str
    line: int
    replacement: str | None
    prs: list[int]
    evidence: str
    project: str


@dataclass(frozen=True, kw_only=True)
class FileRow:
    file: str
    # not read, partly read or nothing to check.
    status: str
    reason: str


def row_of(file: str, use: Use, ruling: Ruling) -> AuditRow:
    context = f"{capitalised(clean(use.context))}. " if use.context else ""
    return AuditRow(
        kind=use.kind,
        name=excerpt(clean(use.name), 250),
        component=use.component,
        verdict=ruling.verdict,
        since=line_name(ruling.since) if ruling.since else None,
        file=clean(file),
        line=max(use.line, 1),
        replacement=ruling.replacement,
        prs=list(ruling.prs),
        evidence=context + clean(ruling.evidence),
        project=KUBERNETES,
    )


def unread_row(file: str, line: int, reason: str, context: str | None = None) -> AuditRow:
    use = Use("file", file.rstrip("/").rpartition("/")[2] or file, line, context=context)
    return row_of(file, use, Ruling(UNREAD, reason))


def unread_rows(files: list[ClusterFile]) -> Iterator[AuditRow]:
    for file in files:
        if file.is_unread:
            yield unread_row(file.name, 1, f"Not read: {file.remark}")
        for use in (one for one in file.uses if one.kind == UNREAD):
            # A parser can name the line after the last.
            yield unread_row(
                file.name, min(use.line, file.lines), f"Not read: {use.name}", use.context
            )


def in_order(rows: list[AuditRow]) -> list[AuditRow]:
    # Two series of one metric can share a line.
    distinct = {(r.file, r.line, r.kind, r.name, r.component, r.evidence): r for r in rows}
    return sorted(
        distinct.values(), key=lambda row: (_ORDER.index(row.verdict), row.file, row.line)
    )


def file_rows(files: list[ClusterFile]) -> Iterator[FileRow]:
    """Those that were not simply read and checked."""
    for file in files:
        if file.remark:
            status = UNREADABLE if file.is_unread else NOTHING
            yield FileRow(file=file.name, status=status, reason=file.remark)
        unread = [use for use in dict.fromkeys(file.uses) if use.kind == UNREAD]
        status = PARTLY_READ if len(unread) < len(set(file.uses)) else UNREADABLE
        for use in unread:
            reason = f"line {use.line}: {excerpt(clean(use.name), 250)}"
            yield FileRow(file=file.name, status=status, reason=reason)
