"""Whether a CVE affects a version. Each source makes its own claim, and they have to agree."""

from collections.abc import Iterable
from typing import NamedTuple

from relgraph.graph.model.versions import (
    ModuleRange,
    Version,
    VersionRange,
    line_name,
    module_order,
)
from relgraph.queries.evidence.containment import Containment, Evidence
from relgraph.queries.store.advisories import Claims, Cve
from relgraph.queries.store.changes import Change
from relgraph.queries.store.dependencies import module_version
from relgraph.queries.store.timeline import Timeline

AFFECTED, FIXED, UNKNOWN = "affected", "fixed", "unknown"
# A source's claim only: the version is from before the flaw.
_TOO_OLD = "not affected"


class CveStatus(NamedTuple):
    status: str
    evidence: str
    # It rests on the rule that a line has the fixes released before it was cut.
    inferred: bool = False


def cve_status(evidence: Evidence, cve: Cve, version: Version) -> CveStatus:
    timeline = evidence.timeline
    stated = _by_section(cve.section, version, timeline) if cve.section else None
    of_git = _by_git(evidence, cve, version) if timeline.tags else None
    of_notes = stated or (None if of_git else _by_fixes(evidence, cve, version))
    of_records = (
        _by_module(evidence, record.module_ranges, version, record.citation)
        if record.module_ranges
        else _by_record(record, version)
        for record in cve.records
    )
    claims = list(
        filter(None, [of_notes, of_git, _by_fixing_version(evidence, cve, version), *of_records])
    )
    claims = claims or list(filter(None, [_by_age(evidence, cve, version)]))
    if not claims:
        return CveStatus(UNKNOWN, _why_unknown(evidence, cve, version))
    statuses = {claim.status for claim in claims}
    reasons = "; ".join(claim.evidence for claim in claims)
    if AFFECTED in statuses and statuses & {FIXED, _TOO_OLD}:
        return CveStatus(UNKNOWN, f"the sources disagree: {reasons}")
    if UNKNOWN in statuses or statuses == {_TOO_OLD}:
        return CveStatus(UNKNOWN, reasons)
    status = AFFECTED if AFFECTED in statuses else FIXED
    return CveStatus(status, reasons, all(claim.inferred for claim in claims))


def _spans_with(claims: Claims, version: Version) -> list[VersionRange]:
    return [
        span
        for span in claims.affected
        if (span.first or version) <= version <= (span.last or version)
    ]


def _contained_fixes(claims: Claims, version: Version) -> list[Version]:
    return [fix for fix in sorted(claims.fixed) if version.contains(fix, carried_forward=False)]


def _by_section(section: Claims, version: Version, timeline: Timeline) -> CveStatus | None:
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
    return None


def _by_record(record: Claims, version: Version) -> CveStatus | None:
    """A feed's ranges are whole: what lies outside them is not affected."""
    where = record.citation
    later = [fix for fix in sorted(record.fixed) if fix > version]
    if _spans_with(record, version):
        until = f"until {later[0]}" if later else "with no fix given"
        return CveStatus(AFFECTED, f"affected, {until} ({where})")
    if fixes := _contained_fixes(record, version):
        return CveStatus(FIXED, f"fixed in {fixes[-1]} ({where})")
    if version.prerelease and _spans_with(record, version.final):
        return None
    if not later and record.fixed:
        return CveStatus(FIXED, f"inferred from the fix in {max(record.fixed)} ({where})", True)
    starts = [span.first for span in record.affected if span.first and span.first > version]
    if starts and len(starts) == len(record.affected):
        return CveStatus(_TOO_OLD, f"not affected, as the flaw came in {min(starts)} ({where})")
    return (
        CveStatus(_TOO_OLD, f"not among the affected versions ({where})")
        if record.affected
        else None
    )


def _by_module(
    evidence: Evidence, ranges: set[ModuleRange], version: Version, where: str
) -> CveStatus | None:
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
        if any(_is_before_its_end(order, span) for span in own):
            return CveStatus(AFFECTED, f"it has {module} {used}, which is affected ({where})")
        status, verdict = (FIXED, "has the fix") if own else (_TOO_OLD, "is from before the flaw")
        found.append(CveStatus(status, f"it has {module} {used}, which {verdict} ({where})"))
    return found[0] if found else None


def _is_before_its_end(order: tuple[int, ...], span: ModuleRange) -> bool:
    if span.fixed:
        return order < module_order(span.fixed)
    return not span.last_affected or order <= module_order(span.last_affected)


def _by_fixing_version(evidence: Evidence, cve: Cve, version: Version) -> CveStatus | None:
    """Where a note moves a dependency to the version with the fix. Each series may have its own."""
    for module in sorted({span.module for span in cve.fixing_versions}):
        used = module_version(evidence.session, evidence.timeline, module, version)
        if order := module_order(used or ""):
            fixes = sorted(
                (span.fixed or "" for span in cve.fixing_versions if span.module == module),
                key=module_order,
            )
            needed = next((fix for fix in fixes if module_order(fix)[:2] == order[:2]), fixes[-1])
            status = FIXED if order >= module_order(needed) else AFFECTED
            return CveStatus(
                status, f"it has {module} {used}, and the notes say that {needed} has the fix"
            )
    return None


def _by_fixes(evidence: Evidence, cve: Cve, version: Version) -> CveStatus | None:
    """The last word counts: a later note may have reverted the fix."""
    verdicts = evidence.decide(cve.changes, version)
    contained = [(found.entry, change) for change, found in verdicts.items() if found.entry]
    contained.sort(key=lambda pair: pair[0].order)
    fix, undone = None, None
    for entry, change in contained:
        if cve.id in change.addresses and verdicts[change].revert:
            undone = f"its fix is {verdicts[change].story}"
        elif cve.id in change.addresses and not verdicts[change].doubt:
            fix, undone = fix or entry, None
        elif fix and cve.id not in change.addresses and _is_revert(change):
            undone = f"fixed in {fix}, but a revert is {entry.event}"
    if undone:
        return CveStatus(UNKNOWN, undone)
    return CveStatus(FIXED, f"addressed by the note {fix.event}") if fix else None


def _is_revert(change: Change) -> bool:
    """Also where no link to its target was found. The patterns are slow to compile."""
    from relgraph.graph.lexicon.reverts import is_revert

    return "revert" in change.kinds or is_revert(change.text)


def _by_git(evidence: Evidence, cve: Cve, version: Version) -> CveStatus | None:
    """A tag with all the fixes is fixed. One with none is affected, if its line got one later."""
    verdicts = evidence.decide(cve.fixes, version)
    if disputed := [one.doubt for one in verdicts.values() if one.is_disputed]:
        return CveStatus(UNKNOWN, f"of its fix, {disputed[0]}")
    merged = [one.entry for one in verdicts.values() if one.entry and one.entry.commit]
    if verdicts and all(one.answer is Containment.YES for one in verdicts.values()) and merged:
        undone = _by_fixes(evidence, cve, version)
        if not undone or undone.status == FIXED:
            return CveStatus(FIXED, f"its fix is {merged[0].event}")
    later = [v for one in verdicts for v in one.first_releases if v.line == version.line]
    is_patched = later and not min(later).on_main
    if is_patched and all(one.answer is Containment.NO for one in verdicts.values()):
        return CveStatus(AFFECTED, f"its tag lacks the fix, which its line got in {min(later)}")
    return None


def _by_age(evidence: Evidence, cve: Cve, version: Version) -> CveStatus | None:
    """A fix that was released before a line was cut is in that line."""
    stated = sorted({*cve.section.fixed, *cve.section.announced}) if cve.section else []
    early = [
        *(
            fix
            for fix in stated
            if stated[-1].line < version.line
            and evidence.timeline.came_before_cut(fix, version.line)
        ),
        *filter(None, (evidence.inherited_from(change, version) for change in cve.fixes)),
    ]
    if not early:
        return None
    where = f" ({cve.section.citation})" if cve.section else ""
    cut = f"before {line_name(version.line)} was cut{where}"
    return CveStatus(FIXED, f"inferred: the fix was released in {max(early)}, {cut}", True)


def _why_unknown(evidence: Evidence, cve: Cve, version: Version) -> str:
    if not cve.advisories and not cve.fixes:
        return "the notes only mention it, and name no fix"
    if not cve.advisories:
        contained = (found for found in evidence.decide(cve.fixes, version).values() if found.doubt)
        otherwise = (
            "fixed only by notes that this version does not hold; they give no affected versions"
        )
        return next((f"its fix is {found.doubt}" for found in contained), otherwise)
    first = cve.advisories[0]
    if first.module_ranges:
        return (
            "the notes do not tell which version of "
            f"{min(one.module for one in first.module_ranges)} it has ({first.place})"
        )
    if not first.affected:
        listed = "; ".join(sorted(first.affected_text)) or "none given"
        return f"the affected versions could not be read: {listed} ({first.place})"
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
