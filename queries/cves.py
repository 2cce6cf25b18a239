from collections import Counter
from dataclasses import dataclass
from typing import Annotated

from relgraph.graph.versions import Version
from relgraph.queries.advisories import (
    AFFECTED,
    FIXED,
    UNKNOWN,
    Cve,
    first_fixed,
    load_cves,
    verdict,
)
from relgraph.queries.filters import ProjectName
from relgraph.queries.question import ANSWERED, CANNOT_TELL, Answer, question
from relgraph.queries.session import Session
from relgraph.queries.timeline import Timeline
from relgraph.queries.typed_versions import one_version, require_version, timeline_for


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


@question(CveRow, "id fixed_in severity text evidence", group_by="status")
def cves(
    session: Session,
    version: Annotated[str, "The version to look at."],
    *,
    project: ProjectName = None,
) -> Answer[CveRow]:
    """List the CVEs that the notes name, and whether each affects a version."""
    typed = require_version(version)
    known = timeline_for(session, [typed], project)
    wanted = one_version(session, typed, known)
    named = load_cves(session, known.project)
    rows = [_row(session, cve, wanted, known) for cve in reversed(named)]
    rows.sort(key=lambda row: (AFFECTED, UNKNOWN, FIXED).index(row.status))
    counts = Counter(row.status for row in rows)
    headline = (
        f"{wanted}: {counts[AFFECTED]} affected, {counts[UNKNOWN]} unknown and "
        f"{counts[FIXED]} fixed, of the {len(rows)} CVEs that the notes name."
    )
    affecting = {row.id for row in rows if row.status == AFFECTED}
    if affecting:
        headline += "\n" + _advice(
            session, [cve for cve in named if cve.id in affecting], wanted, known
        )
    if reason := known.why_unknown(wanted):
        session.note(f"This is only what older advisories imply: {reason}.")
    session.note("The notes name only some CVEs. Check the project's security announcements too.")
    return Answer(rows, headline, CANNOT_TELL if reason else ANSWERED)


def _row(session: Session, cve: Cve, version: Version, known: Timeline) -> CveRow:
    status, evidence = verdict(session, cve, version, known)
    fix = None if status == FIXED else first_fixed(session, cve, version, known)
    return CveRow(
        id=cve.id,
        status=status,
        fixed_in=fix and str(fix),
        severity=cve.severity,
        score=cve.score,
        components=sorted(cve.components),
        evidence=evidence,
        prs=cve.prs,
        text=cve.text,
        project=known.project,
    )


def _advice(session: Session, affecting: list[Cve], version: Version, known: Timeline) -> str:
    options = {*known.releases, *(fix for cve in affecting for fix in cve.fixed)}
    fixes = {
        option: sum(verdict(session, cve, option, known).status == FIXED for cve in affecting)
        for option in sorted(options)
        if option > version and known.is_published(option)
    }
    best = max(fixes, key=lambda option: fixes[option], default=None)
    if not best or not fixes[best]:
        return "No later release in the graph is known to fix them."
    if fixes[best] == len(affecting):
        return f"The smallest upgrade that fixes all the affected: {best}."
    return (
        f"No one release is known to fix them all; {best} fixes {fixes[best]} of {len(affecting)}."
    )
