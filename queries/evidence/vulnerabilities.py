"""Whether a CVE affects a version, by the project's advisories and then by its notes."""

from typing import NamedTuple

from relgraph.graph.text import words
from relgraph.graph.versions import Version
from relgraph.queries.evidence.decision import Evidence
from relgraph.queries.records.advisories import Cve
from relgraph.queries.records.timeline import Timeline

AFFECTED, FIXED, UNKNOWN = "affected", "fixed", "unknown"


class Exposure(NamedTuple):
    status: str
    evidence: str


def exposure(evidence: Evidence, cve: Cve, version: Version) -> Exposure:
    return (
        _by_advisory(cve, version, evidence.timeline)
        or _by_notes(evidence, cve, version)
        or Exposure(UNKNOWN, _why_unknown(cve, version))
    )


def _by_advisory(cve: Cve, version: Version, timeline: Timeline) -> Exposure | None:
    fixes = [
        fix
        for fix in sorted(cve.fixed)
        if fix <= version and (fix.line == version.line or fix.on_main)
    ]
    spans = [(a, b) for a, b in cve.affected if (a or version) <= version <= (b or version)]
    closed = [last for _, last in spans if last]
    where = f"advisory, {cve.source}"
    if fixes and any(last.line == version.line for last in closed):
        return Exposure(UNKNOWN, f"listed as both affected and fixed in {fixes[-1]} ({where})")
    if fixes:
        return Exposure(FIXED, f"fixed in {fixes[-1]} ({where})")
    # "v1.8.0 and later" was written before the lines that follow its last fix existed.
    horizon = max((*cve.fixed, *cve.announced), default=version).line
    if closed or (spans and version.line <= horizon):
        return Exposure(AFFECTED, f"among the affected versions ({where})")
    announced = [release for release in sorted(cve.announced) if timeline.holds(version, release)]
    if announced:
        return Exposure(FIXED, f"{announced[0]} says that it addresses this ({where})")
    return None


def _by_notes(evidence: Evidence, cve: Cve, version: Version) -> Exposure | None:
    """The last word counts: a later note may have reverted the fix."""
    verdicts = evidence.decide(cve.changes, version)
    held = [(found.listing, change) for change, found in verdicts.items() if found.listing]
    held.sort(key=lambda pair: pair[0].order)
    fix = None
    for listing, change in held:
        if cve.id in change.addresses and not verdicts[change].doubt:
            fix = fix or listing
        elif fix and "revert" in words(change.text)[:3]:
            return Exposure(UNKNOWN, f"fixed in {fix}, but a revert is listed in {listing}")
    if fix:
        return Exposure(FIXED, f"addressed by the note listed in {fix}")
    if held and not cve.source:
        return Exposure(UNKNOWN, f"{held[0][0]} is linked to it, but shows no fix")
    return None


def _why_unknown(cve: Cve, version: Version) -> str:
    if not cve.source:
        return "named only in notes that this version does not hold; they give no affected versions"
    if not cve.affected:
        listed = "; ".join(sorted(cve.affected_text)) or "none given"
        return f"the affected versions could not be read: {listed} ({cve.source})"
    if cve.fixed and version.line > max(cve.fixed).line:
        return f"newer than every line that the advisory names ({cve.source})"
    return f"the advisory lists this version as neither affected nor fixed ({cve.source})"


def first_fixed(evidence: Evidence, cve: Cve, version: Version) -> Version | None:
    """The lowest published version after this one in which the CVE counts as fixed."""
    listed = (release for change in cve.changes for release in change.releases)
    options = {*cve.fixed, *cve.announced, *(release.final for release in listed)}
    for option in sorted(options):
        exists = option in evidence.timeline.releases or option in cve.fixed
        is_upgrade = option > version and exists and evidence.timeline.is_published(option)
        if is_upgrade and exposure(evidence, cve, option).status == FIXED:
            return option
    return None
