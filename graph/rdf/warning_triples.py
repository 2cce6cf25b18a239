"""Writes what speaks against a change or a release: reverts, re-lands and known issues."""

from typing import Any

from relgraph.graph.linking.changes import Change
from relgraph.graph.linking.revert_links import ChangeRevert
from relgraph.graph.model.records import RevertLink
from relgraph.graph.rdf.entry_triples import EntryWriter
from relgraph.graph.rdf.vocabulary import Iri, iri, release_iri
from relgraph.graph.support.text import digest


def write_reverts(entries: EntryWriter) -> None:
    for link in entries.linked.reverts:
        _write_revert(entries, link, "Revert")
    for link in entries.linked.relands:
        _write_revert(entries, link, "Reland")
    for revert, relands in entries.annotated.superseded.items():
        entries.writer.add(
            entries.change_iri(revert), supersededBy=list(map(entries.change_iri, relands))
        )


def write_link(
    entries: EntryWriter,
    kind: str,
    link: RevertLink[Any, Any],
    target: str,
    by: str,
    is_change: bool = True,
) -> Iri:
    """`target` and `by` are keys of changes, unless no note lists what reverts."""
    actor = iri("change", entries.project, by) if is_change else None
    node = entries.writer.add(
        iri(kind.lower(), entries.project, target, by),
        kind,
        project=entries.home,
        by=actor,
        method=link.method,
        confidence=link.confidence,
        evidence=link.evidence,
        partial=link.partial or None,
    )
    relations = {kind.lower(): node, f"{kind.lower()}edBy": actor}
    entries.writer.add(iri("change", entries.project, target), None, **relations)
    return node


def _write_revert(entries: EntryWriter, link: ChangeRevert, kind: str) -> None:
    by, target = link.by, link.target.root.key
    if isinstance(by, Change):
        write_link(entries, kind, link, target, by.root.key)
        return
    node = write_link(entries, kind, link, target, digest(by.pr, by.release), is_change=False)
    if entries.writer.is_first(node, "source"):
        entries.writer.add(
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
