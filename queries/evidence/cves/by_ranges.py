"""What advisories and the versions of dependencies say of a CVE."""

import re
from collections.abc import Iterable

from relgraph.graph.model.projects import GO
from relgraph.graph.model.versions import Version, VersionRange, module_order
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.claim import (
    AFFECTED,
    FIXED,
    NOT_AFFECTED,
    OUTSIDE,
    UNKNOWN,
    CveStatus,
)
from relgraph.queries.store.advisories import Claims, Cve
from relgraph.queries.store.dependencies import module_version
from relgraph.queries.store.timeline import Timeline

# As many as Kubernetes patches at a time. Few projects patch more.
_SUPPORTED_LINES = 3


def _spans_with(claims: Claims, version: Version) -> list[VersionRange]:
    return [
        span
        for span in claims.affected
        if (span.first or version) <= version <= (span.last or version)
    ]


def _contained_fixes(claims: Claims, version: Version) -> list[Version]:
    return [fix for fix in sorted(claims.fixed) if version.contains(fix, carried_forward=False)]


def by_section(cve: Cve, version: Version, timeline: Timeline) -> CveStatus | None:
    if not (section := cve.section):
        return None
    fixes, spans = _contained_fixes(section, version), _spans_with(section, version)
    closed = [span.last for span in spans if span.last]
    where = section.citation
    if fixes and any(last.line == version.line for last in closed):
        return CveStatus(UNKNOWN, f"listed as both affected and fixed in {fixes[-1]} ({where})")
    if fixes:
        return CveStatus(FIXED, f"fixed in {fixes[-1]} ({where})")
    # "v1.8.0 and later" was written before the lines that follow its last fix existed.
    horizon = max((*section.fixed, *section.announced), default=version).line
    if closed or (spans and version.line <= horizon):
        return CveStatus(AFFECTED, f"among the affected versions ({where})")
    announced = [
        release for release in sorted(section.announced) if timeline.contains(version, release)
    ]
    if announced:
        return CveStatus(FIXED, f"{announced[0]} says that it addresses this ({where})")
    # A line of the list that could not be read may be the one about older versions.
    is_read = len(section.affected_text) <= len(section.affected)
    return _before_the_flaw(cve, section, version, timeline) if is_read else None


def by_record(evidence: Evidence, cve: Cve, record: Claims, version: Version) -> CveStatus | None:
    where = record.citation
    later = [fix for fix in sorted(record.fixed) if fix > version]
    if spans := _spans_with(record, version):
        until = "with no fixed version given" if spans[0].last else "with no known fix"
        until = f"until {later[0]}" if later else until
        return CveStatus(AFFECTED, f"affected, {until} ({where})")
    if fixes := _contained_fixes(record, version):
        return CveStatus(FIXED, f"fixed in {fixes[-1]} ({where})")
    if not record.affected or (version.prerelease and _spans_with(record, version.final)):
        return None
    if not later and record.fixed:
        if evidence.timeline.may_predate(version, max(record.fixed)):
            return None
        return CveStatus(FIXED, f"inferred from the fix in {max(record.fixed)} ({where})", True)
    if start_after(record, version):
        return _before_the_flaw(cve, record, version, evidence.timeline)
    return CveStatus(OUTSIDE, f"not among the affected versions ({where})")


def start_after(claims: Claims, version: Version) -> Version | None:
    """The first affected version, if all of them come after this one."""
    starts = [span.first for span in claims.affected if span.first and span.first > version.final]
    return min(starts) if starts and len(starts) == len(claims.affected) else None


def _before_the_flaw(
    cve: Cve, claims: Claims, version: Version, timeline: Timeline
) -> CveStatus | None:
    start = start_after(claims, version)
    if not start or (version.line < start.line and _starts_with_support(claims, start, timeline)):
        return None
    fixed = {one for fix in cve.fixes for one in fix.first_releases}
    fixed.update(*(one.fixed for one in cve.advisories))
    if any(one.final < start.final for one in fixed):
        return None
    came = start.final if start.on_main else start
    return CveStatus(NOT_AFFECTED, f"the flaw came in {came} ({claims.citation})")


def _starts_with_support(claims: Claims, start: Version, timeline: Timeline) -> bool:
    """Whether its first line may just be the oldest that was supported when it was written."""
    ends = [*claims.fixed, *(span.last for span in claims.affected if span.last)]
    own = [end for end in ends if end.line == start.line]
    if not (start.on_main and own):
        return False
    # A line that the flaw never reached is not in the advisory, but it was supported too.
    known = (one for one in timeline.known_lines.get(start.line, ()) if one <= max(own))
    then = max(known, default=max(own))
    released = (
        line
        for line in timeline.known_lines
        if line > start.line and timeline.is_shown_before(Version(*line), then)
    )
    lines = {start.line, *(end.line for end in ends), *released}
    skipped = max(minor for major, minor in lines if major == start.major) - start.minor + 1
    return max(len(lines), skipped) >= _SUPPORTED_LINES


def by_module(evidence: Evidence, record: Claims, version: Version) -> CveStatus | None:
    ranges, where = record.module_ranges, record.citation
    found = []
    for module in sorted({span.module for span in ranges}):
        used = module_version(evidence.session, evidence.timeline, module, version)
        order = module_order(used or "")
        own = [
            span
            for span in ranges
            if span.module == module and module_order(span.introduced or "") <= order
        ]
        if not order:
            continue
        bounds = (end for one in ranges if one.module == module for end in one[1:])
        if doubt := _needs_the_patch(module, used or "", bounds):
            found.append(CveStatus(UNKNOWN, f"{doubt} ({where})"))
            continue
        if ends := [span.fixed for span in own if span.contains(used or "")]:
            until = (
                f"until {max(filter(None, ends), key=module_order)}"
                if any(ends)
                else "with no known fix"
            )
            return CveStatus(
                AFFECTED, f"it has {module} {used}, which is affected {until} ({where})"
            )
        status, verdict = (
            (FIXED, "has the fix") if own else (NOT_AFFECTED, "is from before the flaw")
        )
        found.append(CveStatus(status, f"it has {module} {used}, which {verdict} ({where})"))
    return min(found, key=lambda one: (one.status != UNKNOWN, one.status != FIXED), default=None)


def _needs_the_patch(module: str, used: str, bounds: Iterable[str | None]) -> str | None:
    """From Go 1.21 on, "go 1.23" names a series, and its first release is 1.23.0."""
    order = module_order(used)
    if module != GO or not re.fullmatch(r"\d+\.\d+", used) or order < module_order("1.21"):
        return None
    inside = (one for one in bounds if one and module_order(one)[:2] == order[:2])
    if not any(module_order(one) > order for one in inside):
        return None
    return f"it has {module} {used}, and the notes do not say which patch of it"


def by_fixing_version(evidence: Evidence, cve: Cve, version: Version) -> CveStatus | None:
    """Where a note moves a dependency to the version with the fix. Each series may have its own."""
    for module in sorted({span.module for span in cve.fixing_versions}):
        used = module_version(evidence.session, evidence.timeline, module, version)
        if order := module_order(used or ""):
            fixes = sorted(
                (span.fixed or "" for span in cve.fixing_versions if span.module == module),
                key=module_order,
            )
            if doubt := _needs_the_patch(module, used or "", fixes):
                return CveStatus(UNKNOWN, doubt)
            needed = next((fix for fix in fixes if module_order(fix)[:2] == order[:2]), fixes[-1])
            status = FIXED if order >= module_order(needed) else AFFECTED
            return CveStatus(
                status, f"it has {module} {used}, and the notes say that {needed} has the fix"
            )
    return None
