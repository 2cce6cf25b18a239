"""The CVEs and known issues among the results, and how a version stands to them."""

from collections.abc import Mapping
from dataclasses import replace

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.claim import UNKNOWN
from relgraph.queries.evidence.cves.status import cve_status, first_fixed
from relgraph.queries.evidence.regressions import known_issues_of
from relgraph.queries.evidence.whole_line import depends_on_patch
from relgraph.queries.questions.search.rows import WarningRow
from relgraph.queries.store.advisories import load_cves
from relgraph.queries.store.known_issues import issue_text, load_known_issues
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of


def warning_rows(
    session: Session, found: Mapping[tuple[Iri, str], list[str]], patches: list[Version]
) -> list[WarningRow]:
    """`found` has the matched words of each CVE or known issue in each project."""
    rows = []
    for (node, project), matched in found.items():
        make = _cve_row if node.startswith("urn:relgraph:cve:") else _issue_row
        each = {one: make(session, node, project, matched, one) for one in patches}
        row = each[patches[-1]] if patches else make(session, node, project, matched, None)
        statuses = {one: own.status or UNKNOWN for one, own in each.items()}
        if patches[1:] and (difference := depends_on_patch(statuses, None)):
            row = replace(row, status=UNKNOWN, evidence=difference)
        rows.append(row)
    return rows


def _cve_row(
    session: Session, node: Iri, project: str, matched: list[str], version: Version | None
) -> WarningRow:
    (cve,) = load_cves(session, project, just=node)
    row = WarningRow(
        name=cve.id, matched=matched, text=cve.text, source=cve.source, project=project, iri=node
    )
    if not version:
        return row
    evidence = Evidence(session, project)
    found = cve_status(evidence, cve, version)
    nearest = None if found.is_clear else first_fixed(evidence, cve, version)
    return replace(
        row, status=found.status, nearest=nearest and str(nearest), evidence=found.evidence
    )


def _issue_row(
    session: Session, node: Iri, project: str, matched: list[str], version: Version | None
) -> WarningRow:
    release, text, source = issue_text(session, node)
    row = WarningRow(
        name=f"Known issue of {release or 'an unknown release'}",
        matched=matched,
        text=text,
        source=source,
        project=project,
        iri=node,
    )
    if not (version and release and release.line == version.line):
        return row
    timeline = timeline_of(session, project)
    same = [
        one for one in load_known_issues(session, timeline, version.line) if one.source == source
    ]
    for known in known_issues_of(Evidence(session, timeline.project), same, version):
        nearest = known.fixed_in if known.is_open else None
        row = replace(row, status=known.status, nearest=nearest and str(nearest))
    return row
