"""The decision. Each source makes its own claim, and they have to agree."""

from bisect import bisect_right
from functools import cache, cached_property, partial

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
    by_module,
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
from relgraph.queries.store.dependencies import moves_of


def cve_status(evidence: Evidence, cve: Cve, version: Version) -> CveStatus:
    """A record on a dependency decides only where the project's own sources do not."""
    own = None if cve.is_only_of_a_dependency else own_status(evidence, cve, version)
    claims = (by_module(evidence, one, version) for one in cve.records if one.module_ranges)
    if not (of_modules := _agreed(list(filter(None, claims)))):
        return own or CveStatus(UNKNOWN, _why_unknown(evidence, cve, version), by_module=True)
    if not own or (own.status == UNKNOWN and not mitigation_only(evidence, cve, version)):
        return of_modules._replace(by_module=True)
    reasons = f"{own.evidence}; {of_modules.evidence}"
    if own.is_clear and not of_modules.is_clear:
        return CveStatus(UNKNOWN, f"the sources disagree: {reasons}", by_module=True)
    return own._replace(evidence=reasons, inferred=own.inferred and own.status != of_modules.status)


def own_status(evidence: Evidence, cve: Cve, version: Version) -> CveStatus:
    """By the notes, git and the records on the project itself."""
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
        *(
            by_record(evidence, cve, record, version)
            for record in cve.records
            if not record.module_ranges
        ),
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


class CveHistory:
    """One CVE across the versions of a project. It keeps what it has worked out."""

    def __init__(self, evidence: Evidence, cve: Cve) -> None:
        self.evidence, self.cve = evidence, cve
        self.status = cache(partial(cve_status, evidence, cve))

    def first_fixed(self, version: Version) -> Version | None:
        """The lowest published version after this one in which the CVE counts as fixed.

        It may be one that an advisory names, and that the graph lacks.
        """
        options, published = self._may_bring_the_fix, self._published
        # Someone on a pre-release can take the next one.
        early = options[bisect_right(options, version) : bisect_right(options, version.final)]
        later = published[bisect_right(published, version.final) :]
        return next((one for one in (*early, *later) if self.status(one).status == FIXED), None)

    @cached_property
    def _published(self) -> list[Version]:
        return list(filter(self.evidence.timeline.is_published, self._may_bring_the_fix))

    @cached_property
    def _may_bring_the_fix(self) -> list[Version]:
        cve, timeline = self.cve, self.evidence.timeline
        stated = {one for claims in cve.advisories for one in claims.fixed}
        named = stated | {one for claims in cve.advisories for one in claims.announced}
        named.update(release.final for change in cve.fixes for release in change.releases)
        for module in {*cve.modules, *(span.module for span in cve.fixing_versions)}:
            named.update(one.final for one in moves_of(self.evidence.session, timeline, module))
        # Only such a release, or a new line, can tell anything new.
        return sorted({*(one for one in timeline.releases if one.on_main or one in named), *stated})


def first_fixed(evidence: Evidence, cve: Cve, version: Version) -> Version | None:
    return CveHistory(evidence, cve).first_fixed(version)
