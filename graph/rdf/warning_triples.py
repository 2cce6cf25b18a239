"""Writes what speaks against a change or a release: reverts, re-lands and known issues."""

from relgraph.graph.linking.changes import Change
from relgraph.graph.linking.revert_links import RevertLink
from relgraph.graph.rdf.entry_triples import EntryWriter
from relgraph.graph.rdf.vocabulary import iri, release_iri
from relgraph.graph.support.text import digest


def write_reverts(entries: EntryWriter) -> None:
    for link in entries.linked.reverts:
        _write_revert(entries, link, "Revert", "revertedBy")
    for link in entries.linked.relands:
        _write_revert(entries, link, "Reland", "relandedBy")
    for revert, relands in entries.annotated.superseded.items():
        entries.writer.add(
            entries.change_iri(revert), supersededBy=list(map(entries.change_iri, relands))
        )


def _write_revert(entries: EntryWriter, link: RevertLink, kind: str, shortcut: str) -> None:
    writer, by = entries.writer, link.by
    key = by.root.key if isinstance(by, Change) else digest(by.pr, by.release)
    node = writer.add(
        iri(kind.lower(), entries.project, link.target.root.key, key),
        kind,
        project=entries.home,
        method=link.method,
        confidence=link.confidence,
        evidence=link.evidence,
        partial=link.partial or None,
    )
    target = writer.add(entries.change_iri(link.target), None, **{kind.lower(): node})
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
            fixedBy=list(map(entries.pr, about.fix.prs)),
            fixedIn=about.fix.version and str(about.fix.version),
            mentions=list(map(entries.mention, about.mentions)),
            sourceFile=issue.file,
            sourceLine=issue.line,
        )
