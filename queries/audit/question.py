"""The question itself: the status, the headline, and what was not checked."""

from collections import Counter
from collections.abc import Iterable

from relgraph.graph.model.lifecycles import API, FLAG, GATE, METRIC, PLUGIN, PROVIDER, VOLUME
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.gc_pause import gc_paused
from relgraph.graph.support.text import clean, counted, excerpt
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, Answer, Table
from relgraph.queries.answers.declaration import question
from relgraph.queries.audit.inputs.cluster import Cluster, read_cluster
from relgraph.queries.audit.inputs.files import (
    ClusterFile,
    Given,
    Pasted,
    read_files,
    with_missing_files,
)
from relgraph.queries.audit.inputs.uses import AS_SERVED, CHECKED, UNREAD, VERSION, Use
from relgraph.queries.audit.rows import (
    NOTHING,
    AuditRow,
    FileRow,
    file_rows,
    in_order,
    row_of,
    unread_row,
    unread_rows,
)
from relgraph.queries.audit.rules.skew import hops
from relgraph.queries.audit.rules.uses import Rules, watched_keys
from relgraph.queries.evidence.lifecycles.judge import Judge
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, NOT_CHECKED, VERDICTS, Ruling
from relgraph.queries.store.end_of_life import note_support
from relgraph.queries.store.lifecycles import PHASES
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of
from relgraph.queries.store.typed_versions import one_version, require_version

_SOMETHING_BREAKS, _MOST_NAMED = 1, 8
_NOUNS = {
    API: "object",
    FLAG: "flag",
    GATE: "gate",
    METRIC: "metric",
    PLUGIN: "plugin",
    VOLUME: "in-tree volume",
    PROVIDER: "cloud provider",
    VERSION: "version",
}


@question(
    AuditRow,
    "name component since file line replacement prs evidence",
    group_by="verdict",
    tables=("files",),
    explain=(PHASES,),
)
def audit(
    session: Session,
    from_version: str,
    to_version: str,
    given: Iterable[Given],
    cluster: Cluster | None = None,
) -> Answer[AuditRow]:
    """Find what an upgrade breaks in a cluster's files, and which change did it."""
    start, end = _versions(session, from_version, to_version)
    judge, watched = Judge(UpgradeContext(session, start, end)), watched_keys(session)
    with gc_paused():
        files = list(with_missing_files(list(read_files(given, watched))))
        of_cluster = read_cluster(cluster, watched, judge.apis.groups) if cluster else []
        if not (files or cluster):
            raise RelgraphError("Give a file, a folder, - for standard input, or --cluster.")
        places = [counted(len(files), "file")] * bool(files) + ["the cluster"] * bool(cluster)
        files += of_cluster
        tally = _Tally(judge, files)
    odd, lacking = list(file_rows(files)), _lacking(judge.context)
    unread = sorted({row.file for row in odd if row.status != NOTHING})
    rows = tally.rows + list(unread_rows(files))
    breaks = any(row.verdict == BREAKS for row in rows)
    # A script that reads only the rows must not take their absence for an all-clear.
    if not (breaks or unread or tally.doubts) and (lacking or not tally.checked):
        words = lacking or "Nothing was checked: no input has anything that a source speaks of"
        rows.append(unread_row(files[0].name, 1, words))
    idle = [row.file for row in odd if row.status == NOTHING]
    lines = [
        f"{start} → {end}: {_verdicts(rows := in_order(rows))}.",
        tally.in_words(" and ".join(places)),
        lacking,
        f"Could not read all of {_some(unread)}." if unread else "",
        f"Cannot tell whether these go on working: {_some(tally.doubts)}." if tally.doubts else "",
        f"Nothing to check in {_some(idle)}." if idle else "",
    ]
    _note_notes(judge.context)
    if served := sum(use.role == AS_SERVED for file in files for use in file.uses):
        session.note(
            f"For {counted(served, 'object')}, the dump has only the API version that the server "
            "gave. `kubectl get --show-managed-fields` also has the one that each writer uses."
        )
    note_support(session, KUBERNETES, end)
    is_complete = bool(tally.checked) and not (unread or lacking)
    status = (
        _SOMETHING_BREAKS
        if breaks
        else ANSWERED
        if is_complete and not tally.doubts
        else CANNOT_TELL
    )
    tables = {"files": Table(FileRow, odd, "Files that were not checked in full")}
    return Answer(rows, "\n".join(filter(None, lines)), status, tables, is_complete=is_complete)


class _Tally:
    """The findings, and what was checked without one."""

    def __init__(self, judge: Judge, files: list[ClusterFile]) -> None:
        self._judge, rules = judge, Rules(judge, files)
        self.rows: list[AuditRow] = []
        self.doubts: list[str] = []
        self.checked: Counter[str] = Counter()
        self._left: dict[str, list[str]] = {}
        for file in files:
            for use, ruling in rules.findings(file):
                self._add(file.name, use, ruling)
        versions = ((file, use) for file in files for use in file.uses if use.kind == VERSION)
        if (first := next(versions, None)) and (way := hops(judge.context)):
            use = Use(VERSION, way[0], first[1].line, "kube-apiserver")
            self.rows.append(row_of(first[0].name, use, way[1]))
        self.doubts = list(dict.fromkeys(self.doubts))

    def _add(self, file: str, use: Use, ruling: Ruling) -> None:
        noun = use.name if use.kind == CHECKED else _NOUNS.get(use.kind)
        if ruling.verdict in VERDICTS:
            self.rows.append(row_of(file, use, ruling))
            self.doubts += [use.name] * (ruling.may_break and ruling.verdict != BREAKS)
            self.checked[noun or use.kind] += 1
        elif noun and ruling.verdict != NOT_CHECKED:
            self.checked[noun] += 1
        elif noun:
            is_custom = use.kind == API and self._judge.apis.is_custom(use.name)
            self._left.setdefault("custom resource" if is_custom else noun, []).append(use.name)

    def in_words(self, places: str) -> str:
        for noun, names in self._left.items():
            self._judge.context.session.note(
                f"No source covers these {noun}s: {_some(sorted(set(names)))}."
            )
        done = ", ".join(counted(count, noun) for noun, count in self.checked.most_common())
        rest = ", ".join(counted(len(names), noun) for noun, names in self._left.items())
        return f"Checked {done or 'nothing'} in {places}." + f" Not checked: {rest}." * bool(rest)


def _versions(session: Session, *written: str) -> tuple[Version, Version]:
    typed = [require_version(text) for text in written]
    if KUBERNETES not in session.projects:
        raise RelgraphError("An audit needs a graph of Kubernetes, and this one has none.")
    session.require_format(2, "what an audit needs")
    start, end = (one_version(session, one, timeline_of(session, KUBERNETES)) for one in typed)
    if start.major != 1 or end.major != 1:
        raise RelgraphError(f"{start if start.major != 1 else end} is no version of Kubernetes.")
    if start.line > end.line:
        raise RelgraphError(f"{start} is later than {end}. Give the version that runs now first.")
    return start, end


def _verdicts(rows: list[AuditRow]) -> str:
    counts = Counter(row.verdict for row in rows)
    breaks, review, deprecated, unknown = (counts[verdict] for verdict in VERDICTS)
    return (
        f"{breaks:,} {'breaks' if breaks == 1 else 'break'}, {review:,} to review, "
        f"{deprecated:,} deprecated, {unknown:,} unknown"
        + f", {counts[UNREAD]:,} unread"
        * bool(counts[UNREAD])
    )


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(excerpt(clean(name), 200) for name in names[:_MOST_NAMED]) + more


def _lacking(context: UpgradeContext) -> str:
    advice = "`relgraph fetch` and `relgraph build` add what is published."
    if not any(edition.line >= context.end.line for edition in context.editions):
        return f"The graph has no references for {context.target}. {advice}"
    what = ", ".join(sorted(context.lacking))
    return f"For {context.target}, the graph lacks {what}. {advice}" if what else ""


def _note_notes(context: UpgradeContext) -> None:
    session = context.session
    if missing := list(map(line_name, context.hops_without_notes)):
        session.note(
            f"The graph has no notes for {_some(missing)}. What went there has no PR, and a flag "
            "that went is only marked for review."
        )


def audit_text(session: Session, from_version: str, to_version: str, text: str) -> Answer[AuditRow]:
    """For a front end that must not read this machine's files."""
    pasted = Pasted("pasted", text.encode("utf-8", "replace"))
    return audit.ask(session, from_version, to_version, [pasted])
