"""The vulnerabilities of a version."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from relgraph.graph.model.versions import Version, line_name
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, Answer
from relgraph.queries.answers.declaration import question
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.claim import AFFECTED, FIXED, NOT_AFFECTED, UNKNOWN
from relgraph.queries.evidence.cves.status import cve_status, first_fixed
from relgraph.queries.evidence.target import release_fixing_cves
from relgraph.queries.store.advisories import CVES, Cve, load_cves
from relgraph.queries.store.end_of_life import note_support
from relgraph.queries.store.filters import ProjectName
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import find_release


@dataclass(frozen=True, kw_only=True)
class CveRow:
    id: str
    status: str
    # The smallest upgrade that fixes it.
    fixed_in: str | None
    severity: str | None
    score: float | None
    components: list[str]
    evidence: str
    prs: list[int]
    text: str
    project: str
    # No source speaks for this version. The status follows from when the fix came out.
    inferred: bool


@question(CveRow, "id fixed_in severity text evidence", group_by="status", explain=(CVES,))
def cves(
    session: Session,
    version: Annotated[str, "The version to look at."],
    *,
    project: ProjectName = None,
) -> Answer[CveRow]:
    """List the CVEs that the notes and advisories name, and whether each affects a version.

    >>> {row.id: row.status for row in graph.cves("v1.29.6")}["CVE-2024-5321"]
    'affected'
    """
    timeline, wanted = find_release(session, version, project)
    evidence = Evidence(session, timeline.project)
    named = load_cves(session, timeline.project)
    rows = [_row(evidence, cve, wanted) for cve in reversed(named)]
    rows.sort(key=lambda row: (AFFECTED, UNKNOWN, FIXED, NOT_AFFECTED).index(row.status))
    counts = Counter(row.status for row in rows)
    headline = (
        f"{wanted}: {counts[AFFECTED]} affected, {counts[UNKNOWN]} unknown and "
        f"{counts[FIXED]} fixed, of the {len(rows)} CVEs that the sources name."
    )
    if counts[NOT_AFFECTED]:
        headline += f" It is not affected by the other {counts[NOT_AFFECTED]}, which came later."
    affecting = {row.id for row in rows if row.status == AFFECTED}
    if affecting:
        headline += "\n" + _advice(evidence, [cve for cve in named if cve.id in affecting], wanted)
    if reason := timeline.why_unknown(wanted):
        session.note(f"This is only what older advisories imply: {reason}.")
    note_support(session, timeline.project, wanted)
    if inferred := sum(row.inferred and row.status == FIXED for row in rows):
        session.note(
            f"For {inferred} of the fixed, that is inferred: the fix is older than line "
            f"{line_name(wanted.line)}."
        )
    if any(cve.records for cve in named):
        session.note("No source names every CVE. Check the project's security announcements too.")
    else:
        session.note("The notes name only some CVEs. OSV records, given to `build`, add others.")
    return Answer(rows, headline, CANNOT_TELL if reason else ANSWERED)


def _row(evidence: Evidence, cve: Cve, version: Version) -> CveRow:
    status, reason, inferred = found = cve_status(evidence, cve, version)
    fix = None if found.is_clear else first_fixed(evidence, cve, version)
    return CveRow(
        id=cve.id,
        status=status,
        fixed_in=fix and str(fix),
        severity=cve.severity,
        score=cve.score,
        components=sorted(cve.components),
        evidence=reason,
        prs=cve.prs,
        text=cve.text,
        inferred=inferred,
        project=evidence.timeline.project,
    )


def _advice(evidence: Evidence, affecting: list[Cve], version: Version) -> str:
    best, total = release_fixing_cves(evidence, affecting, version), len(affecting)
    if not best:
        return "No later release in the graph is known to fix them."
    if best.fixed == total:
        return f"The smallest upgrade that fixes all the affected: {best.release}."
    return f"No one release is known to fix them all; {best.release} fixes {best.fixed} of {total}."
