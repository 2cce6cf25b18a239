"""An audit's findings, and its account of each file."""

from collections.abc import Iterator
from dataclasses import dataclass

from relgraph.graph.model.lifecycles import API, FIELD, METRIC
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import line_name
from relgraph.graph.support.text import capitalised, clean, excerpt
from relgraph.queries.audit.inputs.files import ClusterFile
from relgraph.queries.audit.inputs.uses import REQUEST, UNREAD, VERSION, Use
from relgraph.queries.audit.rules.judge import Judge
from relgraph.queries.audit.rules.skew import hops
from relgraph.queries.evidence.lifecycles.metrics import metric_of
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import VERDICTS, Ruling

UNREADABLE, PARTLY_READ, NOTHING = "not read", "partly read", "nothing to check"


@dataclass(frozen=True, kw_only=True)
class AuditRow:
    # api, flag, gate, field, metric or version.
    kind: str
    name: str
    component: str | None
    # breaks, review, deprecated or unknown.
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


def findings(files: list[ClusterFile], judge: Judge, context: UpgradeContext) -> list[AuditRow]:
    rows = [
        _row(file.name, _as_shown(use, judge, context), ruling)
        for file in files
        for use in dict.fromkeys(file.uses)
        if use.kind != UNREAD and (ruling := judge.rule(use)).verdict in VERDICTS
    ]
    versions = ((file, use) for file in files for use in file.uses if use.kind == VERSION)
    if (first := next(versions, None)) and (way := hops(context)):
        use = Use(VERSION, way[0], first[1].line, "kube-apiserver")
        rows.append(_row(first[0].name, use, way[1]))
    # Two series of one metric can share a line.
    distinct = {(r.file, r.line, r.kind, r.name, r.component, r.evidence): r for r in rows}
    return sorted(
        distinct.values(), key=lambda row: (VERDICTS.index(row.verdict), row.file, row.line)
    )


def _as_shown(use: Use, judge: Judge, context: UpgradeContext) -> Use:
    if use.kind == METRIC:
        return use._replace(name=metric_of(context, use.name))
    if use.kind == REQUEST:
        return use._replace(kind=API, name=judge.apis.of_request(use.name))
    if use.kind == FIELD and " " in use.name:
        return use._replace(name=use.name.partition(" ")[2])
    return use


def _row(file: str, use: Use, ruling: Ruling) -> AuditRow:
    context = f"{capitalised(use.context)}. " if use.context else ""
    return AuditRow(
        kind=use.kind,
        name=excerpt(clean(use.name), 250),
        component=use.component,
        verdict=ruling.verdict,
        since=line_name(ruling.since) if ruling.since else None,
        file=file,
        line=use.line,
        replacement=ruling.replacement,
        prs=list(ruling.prs),
        evidence=context + clean(ruling.evidence),
        project=KUBERNETES,
    )


def file_rows(files: list[ClusterFile]) -> Iterator[FileRow]:
    """Those that were not simply read and checked."""
    for file in files:
        if file.remark:
            status = UNREADABLE if file.is_unread else NOTHING
            yield FileRow(file=file.name, status=status, reason=file.remark)
        for use in file.uses:
            if use.kind == UNREAD:
                reason = f"line {use.line}: {excerpt(clean(use.name), 250)}"
                yield FileRow(file=file.name, status=PARTLY_READ, reason=reason)
