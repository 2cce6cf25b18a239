"""Writes what speaks against a change or a release: reverts, re-lands and known issues."""

from relgraph.graph.linking.changes import Change
from relgraph.graph.linking.turns import Turn
from relgraph.graph.rdf.entry_triples import EntryWriter
from relgraph.graph.rdf.vocabulary import iri, release_iri
from relgraph.graph.text import digest


def write_turns(entries: EntryWriter) -> None:
    for turn in entries.linked.reverts:
        _write_turn(entries, turn, "Revert", "revertedBy")
    for turn in entries.linked.relands:
        _write_turn(entries, turn, "Reland", "relandedBy")
    for revert, relands in entries.annotated.superseded.items():
        entries.writer.add(
            entries.change_iri(revert), supersededBy=list(map(entries.change_iri, relands))
        )


def _write_turn(entries: EntryWriter, turn: Turn, kind: str, shortcut: str) -> None:
    writer, by = entries.writer, turn.by
    key = by.root.key if isinstance(by, Change) else digest(by.pr, by.release)
    node = writer.add(
        iri(kind.lower(), entries.project, turn.target.root.key, key),
        kind,
        project=entries.home,
        method=turn.method,
        confidence=turn.confidence,
        evidence=turn.evidence,
        partial=turn.partial or None,
    )
    target = writer.add(entries.change_iri(turn.target), None, **{kind.lower(): node})
    if isinstance(by, Change):
        writer.add(node, by=entries.change_iri(by))
        writer.add(target, None, **{shortcut: entries.change_iri(by)})
    elif writer.is_first(node, "source"):
        writer.add(
            node,
            byPullRequest=list(map(entries.pr, by.prs)),
            effectiveIn=str(by.release),
            description=by.text,
            sourceFile=by.file,
            sourceLine=by.line,
        )


def write_known_issues(entries: EntryWriter) -> None:
    project = entries.project
    for issue, about in entries.annotated.known_issues.items():
        entries.writer.add(
            iri("known-issue", project, issue.release or "unknown", digest(issue.text)),
            "KnownIssue",
            project=entries.home,
            release=issue.release and release_iri(project, issue.release),
            title=issue.title,
            description=issue.text,
            fixedBy=list(map(entries.pr, about.remedy.prs)),
            fixedIn=about.remedy.version and str(about.remedy.version),
            mentions=list(map(entries.mention, about.mentions)),
            sourceFile=issue.file,
            sourceLine=issue.line,
        )
