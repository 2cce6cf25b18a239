"""What is known against each version: CVEs, regressions and known issues."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from typing import NamedTuple

from relgraph.graph.lexicon.kinds import SECURITY
from relgraph.graph.model.versions import Line, Version
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.claim import AFFECTED, UNKNOWN, CveStatus
from relgraph.queries.evidence.cves.status import CveHistory, own_status
from relgraph.queries.evidence.patch_by_patch import releases_of, to_judge
from relgraph.queries.evidence.regressions import (
    KnownIssueStatus,
    RegressionStatus,
    known_issues_of,
    regressions_of,
)
from relgraph.queries.store.advisories import Cve, load_cves
from relgraph.queries.store.changes import Change
from relgraph.queries.store.filters import NO_FILTERS
from relgraph.queries.store.known_issues import load_known_issues
from relgraph.queries.store.matching import changes_of_kind
from relgraph.queries.store.regressions import RegressionFix, load_regressions


class Problems(NamedTuple):
    """Those of one version. An advisory on a dependency is none: its code may never be called."""

    cves: dict[Cve, CveStatus]
    regressions: dict[Change, RegressionStatus]
    known_issues: list[KnownIssueStatus]
    # Those that may affect it: the sources disagree, or do not speak.
    doubts: set[Cve | Change]
    # Those of later patches of its line that name no CVE.
    security_fixes: set[Change]

    @property
    def affecting(self) -> set[Cve | Change]:
        return {*self.cves, *self.regressions, *self.security_fixes}

    def is_free_of(self, problem: Cve | Change) -> bool:
        known = self.cves, self.regressions, self.doubts, self.security_fixes
        return not any(problem in one for one in known)


class KnownProblems:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self._session, self._timeline = evidence, evidence.session, evidence.timeline
        self._found: dict[Version, Problems] = {}
        self.issues = cache(partial(load_known_issues, self._session, self._timeline))
        self.history = cache(partial(CveHistory, evidence))
        self.first_fix_after = cache(self._first_fix_after)

    @cached_property
    def cves(self) -> list[Cve]:
        return load_cves(self._session, self._timeline.project)

    @cached_property
    def fixes(self) -> list[RegressionFix]:
        return load_regressions(self._session, self._timeline.project, NO_FILTERS)

    @cached_property
    def security_fixes(self) -> list[Change]:
        found = changes_of_kind(self._session, self._timeline.project, SECURITY)
        return [one for one in found if not one.addresses]

    def of(self, version: Version) -> Problems:
        return self.along([version])[version]

    def along(self, patches: Sequence[Version]) -> dict[Version, Problems]:
        """For patches of one line, in order."""
        if fresh := [one for one in patches if one not in self._found]:
            self._work_out(fresh)
        return {one: self._found[one] for one in patches}

    def _first_fix_after(self, problem: Cve | Change, version: Version) -> Version | None:
        if isinstance(problem, Cve):
            return self.history(problem).first_fixed(version)
        return self.evidence.first_release_with(problem, version)

    def _work_out(self, patches: Sequence[Version]) -> None:
        evidence, line = self.evidence, patches[0].line
        own = [cve for cve in self.cves if not cve.is_only_of_a_dependency]
        fixes = {fix.change: fix for fix in self.fixes if _may_be_in(fix, line)}
        cves: dict[Cve, CveStatus] = {}
        regressions: dict[Change, RegressionStatus] = {}
        security_fixes = {
            change: release
            for change in self.security_fixes
            for release in change.first_releases
            if release.line == line
        }
        lacking: set[Change] = set()
        for (patch, due_cves), (_, due_fixes), (_, due_security) in zip(
            to_judge(self._timeline, own, _cve_releases, patches),
            to_judge(self._timeline, fixes, lambda one: _fix_releases(fixes[one], line), patches),
            to_judge(self._timeline, security_fixes, lambda one: releases_of([one]), patches),
            strict=True,
        ):
            lacking = lacking.difference(due_security) | {
                change
                for change, verdict in evidence.decide(due_security, patch).items()
                if patch < security_fixes[change] and not verdict.in_effect
            }
            cves |= {cve: own_status(evidence, cve, patch) for cve in due_cves}
            found = regressions_of(evidence, [fixes[one] for one in due_fixes], patch)
            regressions = {one: regressions[one] for one in regressions.keys() - due_fixes}
            regressions |= {one.fix.change: one for one in found if one.is_affected}
            issues = known_issues_of(evidence, self.issues(line), patch)
            self._found[patch] = Problems(
                {cve: one for cve, one in cves.items() if one.status == AFFECTED},
                {change: one for change, one in regressions.items() if not one.is_disputed},
                [one for one in issues if one.is_open],
                {
                    *(cve for cve, one in cves.items() if one.status == UNKNOWN),
                    *(change for change, one in regressions.items() if one.is_disputed),
                },
                lacking,
            )


def _cve_releases(cve: Cve) -> set[Version] | None:
    named = None if cve.fixing_versions else releases_of(cve.changes)
    for claims in cve.advisories if named is not None else ():
        ends = (end for span in claims.affected for end in span if end)
        named = {*(named or ()), *claims.fixed, *claims.announced, *ends}
    return named


def _may_be_in(fix: RegressionFix, line: Line) -> bool:
    return any(origin.version.line <= line for origin in fix.origins)


def _fix_releases(fix: RegressionFix, line: Line) -> set[Version] | None:
    """Whether a line has what an older line's patch brought goes by their dates."""
    named, came = releases_of([fix.change]), {origin.version for origin in fix.origins}
    is_fixed_before = fix.change.main_line and fix.change.main_line <= line
    if named is None or (
        not is_fixed_before and any(one.line < line and not one.on_main for one in came)
    ):
        return None
    return named | came
