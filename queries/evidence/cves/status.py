"""The decision. Each source makes its own claim, and they have to agree."""

from collections.abc import Iterable

from relgraph.graph.model.versions import Version, line_name
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.by_fixes import (
    by_age,
    by_git,
    by_later_fix,
    by_notes,
    mitigation_only,
)
from relgraph.queries.evidence.cves.by_ranges import (
    by_fixing_version,
    by_record,
    by_section,
    start_after,
)
from relgraph.queries.evidence.cves.claim import (
    AFFECTED,
    FIXED,
    NOT_AFFECTED,
    OUTSIDE,
    UNKNOWN,
    CveStatus,
)
from relgraph.queries.store.advisories import Cve
from relgraph.queries.store.timeline import Timeline


def cve_status(evidence: Evidence, cve: Cve, version: Version) -> CveStatus:
    found = _agreed(_claims(evidence, cve, version)) or CveStatus(
        UNKNOWN, _why_unknown(evidence, cve, version)
    )
    if not (mitigation := mitigation_only(evidence, cve, version)):
        return found
    if found.status == FIXED:
        return CveStatus(UNKNOWN, mitigation)
    return found._replace(evidence=f"{found.evidence}; {mitigation}")


def _claims(evidence: Evidence, cve: Cve, version: Version) -> list[CveStatus]:
    stated = by_section(cve, version, evidence.timeline)
    of_git = by_git(evidence, cve, version) if evidence.timeline.tags else None
    claims = [
        stated or (None if of_git else by_notes(evidence, cve, version)),
        of_git,
        by_fixing_version(evidence, cve, version),
        *(by_record(evidence, cve, record, version) for record in cve.records),
    ]
    if not any(claims):
        claims = [by_age(evidence, cve, version) or by_later_fix(evidence, cve, version)]
    return list(filter(None, claims))


def _agreed(claims: list[CveStatus]) -> CveStatus | None:
    statuses = {claim.status for claim in claims}
    reasons = "; ".join(claim.evidence for claim in claims)
    if AFFECTED in statuses and statuses & {FIXED, NOT_AFFECTED, OUTSIDE}:
        return CveStatus(UNKNOWN, f"the sources disagree: {reasons}")
    if UNKNOWN in statuses or statuses == {OUTSIDE}:
        return CveStatus(UNKNOWN, reasons)
    status = next((one for one in (AFFECTED, FIXED, NOT_AFFECTED) if one in statuses), None)
    return CveStatus(status, reasons, all(claim.inferred for claim in claims)) if status else None


def _why_unknown(evidence: Evidence, cve: Cve, version: Version) -> str:
    if not cve.advisories and not cve.fixes:
        return "the notes only mention it, and name no fix"
    if not cve.advisories:
        contained = (found for found in evidence.decide(cve.fixes, version).values() if found.doubt)
        otherwise = (
            "fixed only by notes that this version does not contain; they give no affected versions"
        )
        return next((f"its fix is {found.doubt}" for found in contained), otherwise)
    first = cve.advisories[0]
    if first.module_ranges:
        return (
            "the notes do not tell which version of "
            f"{min(one.module for one in first.module_ranges)} it has ({first.place})"
        )
    if first.feed and not (first.affected or first.affected_text):
        return f"it has no known fix, and any version may be affected ({first.citation})"
    if not first.affected:
        listed = "; ".join(sorted(first.affected_text)) or "none given"
        return f"the affected versions could not be read: {listed} ({first.place})"
    if (start := start_after(first, version)) and version.line < start.line:
        return (
            f"the advisory starts at {line_name(start.line)}, and says nothing of older lines, "
            f"which may have been out of support ({first.place})"
        )
    if first.fixed and version.line > max(first.fixed).line:
        return (
            "its line is newer than all that the advisory names, but may have been cut before the "
            f"fix ({first.place})"
        )
    return f"the advisory lists this version as neither affected nor fixed ({first.place})"


def later_releases(timeline: Timeline, cves: Iterable[Cve], version: Version) -> list[Version]:
    """Those in the graph, and those that an advisory names as fixed."""
    named = {fix for cve in cves for claims in cve.advisories for fix in claims.fixed}
    return [
        one
        for one in sorted({*timeline.releases, *named})
        if one > version and (timeline.is_published(one) or one.final == version.final)
    ]


def first_fixed(evidence: Evidence, cve: Cve, version: Version) -> Version | None:
    """The lowest published version after this one in which the CVE counts as fixed."""
    named = {one for claims in cve.advisories for one in (*claims.fixed, *claims.announced)}
    named.update(release.final for change in cve.fixes for release in change.releases)
    # A dependency can move in any release; otherwise only a named release or a new line can tell.
    by_module = cve.fixing_versions or any(claims.module_ranges for claims in cve.records)
    for option in later_releases(evidence.timeline, [cve], version):
        could_tell = by_module or option in named or option.on_main
        if could_tell and cve_status(evidence, cve, option).status == FIXED:
            return option
    return None
