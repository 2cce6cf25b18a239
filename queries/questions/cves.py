"""The vulnerabilities of a version."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from relgraph.graph.model.versions import Version
from relgraph.graph.support.text import counted
from relgraph.queries.answers.advice import about_dependencies, go_to, patch_for, still_open
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, Answer, Table
from relgraph.queries.answers.declaration import question
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.claim import AFFECTED, FIXED, NOT_AFFECTED, UNKNOWN, CveStatus
from relgraph.queries.evidence.cves.status import cve_status, first_fixed
from relgraph.queries.evidence.target import Targets
from relgraph.queries.store.advisories import CVES, Cve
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
    # Set where the status rests on an advisory about this dependency. Such rows are counted apart.
    module: str | None


_ORDER = (AFFECTED, UNKNOWN, FIXED, NOT_AFFECTED)
_SHOWN = "id fixed_in severity module text evidence"


@question(CveRow, _SHOWN, group_by="status", explain=(CVES,), has_brief=True)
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
    targets = Targets(evidence := Evidence(session, timeline.project))
    statuses = {cve: cve_status(evidence, cve, wanted) for cve in reversed(targets.known.cves)}
    rows = [cve_row(evidence, cve, wanted, found) for cve, found in statuses.items()]
    rows.sort(key=lambda row: (bool(row.module), _ORDER.index(row.status)))
    own = [row for row in rows if not row.module]
    counts = Counter(row.status for row in own)
    summary = f"{wanted} is affected by {counts[AFFECTED]} of {counted(len(own), 'known CVE')}"
    summary += f", and the sources cannot tell of {counts[UNKNOWN]}." if counts[UNKNOWN] else "."
    target = patch_for(targets, wanted)
    lines = [summary, go_to(timeline, wanted, target)]
    if target:
        fixed = [row.fixed_in for row in own if row.status == AFFECTED]
        lines.append(still_open(target.release, fixed, "CVE"))
    lines.append(about_dependencies(statuses.values()))
    if reason := timeline.why_unknown(wanted):
        session.note(f"This is only what older advisories imply: {reason}.")
    note_support(session, timeline.project, wanted)
    if any(cve.records for cve in statuses):
        session.note("No source names every CVE. Check the project's security announcements too.")
    else:
        session.note("The notes name only some CVEs. OSV records, given to `build`, add others.")
    brief = (
        [Table(CveRow, own, shown=tuple(_SHOWN.split()), group_by="status")]
        if len(own) < len(rows)
        else None
    )
    status = CANNOT_TELL if reason else ANSWERED
    return Answer(rows, "\n".join(filter(None, lines)), status, brief=brief)


def cve_row(evidence: Evidence, cve: Cve, version: Version, found: CveStatus) -> CveRow:
    fix = None if found.is_clear else first_fixed(evidence, cve, version)
    return CveRow(
        id=cve.id,
        status=found.status,
        fixed_in=fix and str(fix),
        severity=cve.severity,
        score=cve.score,
        components=sorted(cve.components),
        evidence=found.evidence,
        prs=cve.prs,
        text=cve.text,
        inferred=found.inferred,
        project=evidence.timeline.project,
        module=", ".join(cve.modules) if found.by_module else None,
    )
