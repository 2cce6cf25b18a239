"""The question itself: the status, the headline, and what was not checked."""

from collections import Counter
from collections.abc import Iterable

from relgraph.graph.model.lifecycles import API, FLAG, GATE, METRIC
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.gc_pause import gc_paused
from relgraph.graph.support.text import clean, counted, excerpt
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, Answer, Table
from relgraph.queries.answers.declaration import question
from relgraph.queries.audit.inputs.files import ClusterFile, Given, Pasted, read_files
from relgraph.queries.audit.inputs.uses import REQUEST, VERSION, Use
from relgraph.queries.audit.rows import NOTHING, AuditRow, FileRow, file_rows, findings
from relgraph.queries.audit.rules.judge import Judge, watched_keys
from relgraph.queries.evidence.lifecycles.upgrade_context import UpgradeContext
from relgraph.queries.evidence.lifecycles.verdicts import BREAKS, NOT_CHECKED, VERDICTS
from relgraph.queries.store.end_of_life import note_support
from relgraph.queries.store.milestones import MILESTONES
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of
from relgraph.queries.store.typed_versions import one_version, require_version

_SOMETHING_BREAKS, _MOST_NAMED = 1, 8
_NOUNS = {
    API: "object",
    REQUEST: "deprecated API call",
    FLAG: "flag",
    GATE: "gate",
    METRIC: "metric",
    VERSION: "version",
}


@question(
    AuditRow,
    "name component since file line replacement prs evidence",
    group_by="verdict",
    tables=("files",),
    explain=(MILESTONES,),
)
def audit(
    session: Session, from_version: str, to_version: str, given: Iterable[Given]
) -> Answer[AuditRow]:
    """Find what an upgrade breaks in a cluster's files, and which change did it."""
    start, end = _versions(session, from_version, to_version)
    context = UpgradeContext(session, start, end)
    with gc_paused():
        files = list(read_files(given, watched_keys(session)))
    if not files:
        raise RelgraphError("Give a file, a folder or - for standard input.")
    uses = [use for file in files for use in dict.fromkeys(file.uses)]
    judge = Judge(context, uses)
    rows, odd = findings(files, judge, context), list(file_rows(files))
    unread = {row.file for row in odd if row.status != NOTHING}
    lines = [
        f"{start} → {end}: {_verdicts(rows)}.",
        _checked(session, judge, uses, files),
        _lacking(context),
        f"Could not read all of {_some(sorted(unread))}." if unread else "",
    ]
    if idle := [row.file for row in odd if row.status == NOTHING]:
        lines.append(f"Nothing to check in {_some(idle)}.")
    _note_notes(session, start, end)
    note_support(session, KUBERNETES, end)
    is_complete = not (unread or lines[2])
    status = ANSWERED if is_complete else CANNOT_TELL
    if any(row.verdict == BREAKS for row in rows):
        status = _SOMETHING_BREAKS
    tables = {"files": Table(FileRow, odd, "Files that were not checked in full")}
    return Answer(rows, "\n".join(filter(None, lines)), status, tables, is_complete=is_complete)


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
    )


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(excerpt(clean(name), 200) for name in names[:_MOST_NAMED]) + more


def _checked(session: Session, judge: Judge, uses: list[Use], files: list[ClusterFile]) -> str:
    checked: Counter[str] = Counter()
    left: dict[str, list[str]] = {}
    for use in (one for one in uses if one.kind in _NOUNS):
        if judge.rule(use).verdict != NOT_CHECKED:
            checked[_NOUNS[use.kind]] += 1
        else:
            is_custom = use.kind == API and judge.apis.is_custom(use.name)
            left.setdefault("custom resource" if is_custom else _NOUNS[use.kind], []).append(
                use.name
            )
    for noun, names in left.items():
        session.note(f"No source covers these {noun}s: {_some(sorted(set(names)))}.")
    done = ", ".join(counted(checked[noun], noun) for noun in _NOUNS.values() if checked[noun])
    words = f"Checked {done or 'nothing'} in {counted(len(files), 'file')}."
    rest = ", ".join(counted(len(names), noun) for noun, names in left.items())
    return f"{words} Not checked: {rest}." if rest else words


def _lacking(context: UpgradeContext) -> str:
    advice = "`relgraph fetch` and `relgraph build` add what is published."
    if not any(edition.line >= context.end.line for edition in context.editions):
        return f"The graph has no references for {context.target}. {advice}"
    what = ", ".join(sorted(context.lacking))
    return f"For {context.target}, the graph lacks {what}. {advice}" if what else ""


def _note_notes(session: Session, start: Version, end: Version) -> None:
    timeline = timeline_of(session, KUBERNETES)
    lines = [(1, minor) for minor in range(start.minor + 1, end.minor + 1)]
    if missing := [line_name(line) for line in lines if line not in timeline.lines]:
        session.note(
            f"The graph has no notes for {_some(missing)}. What went there has no PR, and a flag "
            "that went is only marked for review."
        )


def audit_text(session: Session, from_version: str, to_version: str, text: str) -> Answer[AuditRow]:
    """For a front end that must not read this machine's files."""
    pasted = Pasted("pasted", text.encode("utf-8", "replace"))
    return audit.ask(session, from_version, to_version, [pasted])
