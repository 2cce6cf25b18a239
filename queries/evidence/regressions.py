"""Which regressions and known issues a version has."""

from typing import NamedTuple

from relgraph.graph.model.versions import Version, line_name
from relgraph.queries.evidence.containment import Evidence, Verdict
from relgraph.queries.evidence.cves.claim import AFFECTED, FIXED, UNKNOWN
from relgraph.queries.evidence.losses import git_shows_missing
from relgraph.queries.store.changes import Change
from relgraph.queries.store.known_issues import KnownIssue
from relgraph.queries.store.regressions import Origin, RegressionFix
from relgraph.queries.store.timeline import Timeline


class RegressionStatus(NamedTuple):
    fix: RegressionFix
    origin: Origin
    # None where only older lines list the fix, and nothing tells whether this one needed it.
    is_affected: bool | None
    fixed_in: Version | None
    evidence: str
    # The notes and git disagree about its fix, so `is_affected` only errs on the safe side.
    is_disputed: bool = False

    @property
    def condition(self) -> str | None:
        return self.origin.condition or next(iter(self.fix.conditions), None)

    @property
    def status(self) -> str:
        return UNKNOWN if self.is_disputed else AFFECTED if self.is_affected else FIXED


def regressions_of(
    evidence: Evidence, fixes: list[RegressionFix], version: Version
) -> list[RegressionStatus]:
    """Those that came at or before the version. `fixed_in` is left open where it is affected."""
    verdicts = evidence.decide([fix.change for fix in fixes], version)
    each = (regression_status(evidence, fix, verdicts[fix.change], version) for fix in fixes)
    return list(filter(None, each))


def regression_status(
    evidence: Evidence, fix: RegressionFix, verdict: Verdict, version: Version
) -> RegressionStatus | None:
    """`verdict` is on the fix, in that version."""
    if not (origin := _origin(evidence.timeline, fix, version, verdict.in_effect)):
        return None
    status = _status(evidence, fix.change, verdict, version)
    return RegressionStatus(fix, origin, *status, verdict.is_disputed)


def _status(
    evidence: Evidence, fix: Change, verdict: Verdict, version: Version
) -> tuple[bool | None, Version | None, str]:
    if verdict.in_effect:
        entry = (verdict.reland or verdict).entry
        return False, entry and entry.release, verdict.doubt or f"the fix is {verdict.story}"
    if verdict.is_disputed:
        return True, None, verdict.doubt or ""
    if git_shows_missing(fix, verdict, version):
        return True, None, f"git shows no fix: {verdict.denial}"
    if not verdict.entry and (earlier := evidence.inherited_from(fix, version)):
        cut = f"before {line_name(version.line)} was cut"
        return False, earlier, f"inferred: the fix was released in {earlier}, {cut}"
    if not verdict.entry and fix.only_in_older_lines(version):
        return None, None, "only older lines list the fix"
    listed = f"listed only in {', '.join(map(str, fix.first_releases))}"
    reason = f"the fix is {verdict.story if verdict.entry else listed}"
    return True, None, "; ".join(filter(None, [reason, verdict.uncovered]))


def _origin(
    timeline: Timeline, fix: RegressionFix, version: Version, is_fixed: bool
) -> Origin | None:
    """Where it came from, if the version has that. What its own line says goes first."""
    line = version.line
    own = [one for one in fix.origins if one.version.line == line] or [
        one for one in fix.origins if one.said_in == line and one.version.on_main
    ]
    for one in own or sorted(fix.origins, key=lambda one: not one.version.on_main):
        came = one.version
        if came.line == line:
            # "A 1.29 regression" came in some pre-release of 1.29.
            has_it = came <= version or (came == version.final and came.on_main)
        else:
            # An older line's patch copied something from the main branch of its day.
            has_it = came < version and (
                came.on_main or is_fixed or timeline.came_by(came, version)
            )
        if has_it:
            return one
    return None


class KnownIssueStatus(NamedTuple):
    issue: KnownIssue
    is_open: bool
    fixed_in: Version | None

    @property
    def status(self) -> str:
        return "open" if self.is_open else FIXED


def known_issues_of(
    evidence: Evidence, issues: list[KnownIssue], version: Version
) -> list[KnownIssueStatus]:
    """Those of its line so far, open ones first. A fix's entry outweighs a promised version."""
    found = []
    for issue in (one for one in issues if one.release <= version):
        listed = [evidence.first_release_with(change, issue.release) for change in issue.fixes]
        # The same number can be the cause, or only a first attempt.
        later = [one for one in listed if one and one > issue.release]
        fixed_in = max(later, default=issue.fixed_in)
        found.append(KnownIssueStatus(issue, not fixed_in or fixed_in > version, fixed_in))
    return sorted(found, key=lambda one: not one.is_open)
