"""The CVEs and known issues among the results, and how a version stands to them."""

from collections.abc import Mapping
from dataclasses import replace

from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.evidence.decision import Evidence
from relgraph.queries.evidence.regressions import known_issues_of
from relgraph.queries.evidence.vulnerabilities import FIXED, exposure, first_fixed
from relgraph.queries.questions.search.rows import WarningRow
from relgraph.queries.records.advisories import load_cves
from relgraph.queries.records.known_issues import load_known_issues
from relgraph.queries.records.tags import version_of
from relgraph.queries.records.timeline import timeline_of

_ISSUE = Query[tuple[Iri | None, str, str]](__file__, "known_issue")


def warning_rows(
    session: Session, found: Mapping[tuple[Iri, str], list[str]], version: Version | None
) -> list[WarningRow]:
    """`found` has the matched words of each CVE or known issue in each project."""
    return [
        (_cve_row if node.startswith("urn:relgraph:cve:") else _issue_row)(
            session, node, project, matched, version
        )
        for (node, project), matched in found.items()
    ]


def _cve_row(
    session: Session, node: Iri, project: str, matched: list[str], version: Version | None
) -> WarningRow:
    (cve,) = load_cves(session, project, just=node)
    row = WarningRow(
        name=cve.id, matched=matched, text=cve.text, source=cve.source, project=project, iri=node
    )
    if not version:
        return row
    evidence = Evidence(session, timeline_of(session, project))
    status, reason, _ = exposure(evidence, cve, version)
    nearest = None if status == FIXED else first_fixed(evidence, cve, version)
    return replace(row, status=status, nearest=nearest and str(nearest), evidence=reason)


def _issue_row(
    session: Session, node: Iri, project: str, matched: list[str], version: Version | None
) -> WarningRow:
    release, text, source = session.run(_ISSUE, issue=[node])[0]
    row = WarningRow(
        name=f"Known issue of {local_name(release) if release else 'an unknown release'}",
        matched=matched,
        text=text,
        source=source,
        project=project,
        iri=node,
    )
    if not (version and release and version_of(release).line == version.line):
        return row
    timeline = timeline_of(session, project)
    same = [
        one for one in load_known_issues(session, timeline, version.line) if one.source == source
    ]
    for warned in known_issues_of(Evidence(session, timeline), same, version):
        nearest = warned.fixed_in if warned.is_open else None
        status = "open" if warned.is_open else FIXED
        row = replace(row, status=status, nearest=nearest and str(nearest))
    return row
