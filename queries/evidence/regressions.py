"""Which regressions and known issues a version has."""

from typing import NamedTuple

from relgraph.graph.model.versions import Version, line_name
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves import AFFECTED, FIXED, UNKNOWN
from relgraph.queries.evidence.losses import git_shows_missing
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
    def status(self) -> str:
        return UNKNOWN if self.is_disputed else AFFECTED if self.is_affected else FIXED


def regressions_of(
    evidence: Evidence, fixes: list[RegressionFix], version: Version
) -> list[RegressionStatus]:
    """Those that came at or before the version. `fixed_in` is left open where it is affected."""
    verdicts = evidence.decide([fix.change for fix in fixes], version)
    found = []
    for fix in fixes:
        verdict = verdicts[fix.change]
        origin = _origin(evidence.timeline, fix, version, verdict.in_effect)
        if not origin:
            continue
        if verdict.in_effect and verdict.entry:
            release = (verdict.reland or verdict).entry
            found.append(
                RegressionStatus(
                    fix,
                    origin,
                    False,
                    release and release.release,
                    verdict.doubt or f"the fix is {verdict.story}",
                )
            )
        elif verdict.is_disputed:
            found.append(RegressionStatus(fix, origin, True, None, verdict.doubt or "", True))
        elif git_shows_missing(fix.change, verdict, version):
            found.append(
                RegressionStatus(fix, origin, True, None, f"git shows no fix: {verdict.denial}")
            )
        elif not verdict.entry and (earlier := evidence.inherited_from(fix.change, version)):
            reason = (
                f"inferred: the fix was released in {earlier}, before {line_name(version.line)} "
                "was cut"
            )
            found.append(RegressionStatus(fix, origin, False, earlier, reason))
        elif not verdict.entry and fix.change.only_in_older_lines(version):
            found.append(RegressionStatus(fix, origin, None, None, "only older lines list the fix"))
        else:
            listed = ", ".join(map(str, fix.change.first_releases))
            reason = (
                f"the fix is {verdict.story}"
                if verdict.entry
                else f"the fix is listed only in {listed}"
            )
            found.append(
                RegressionStatus(
                    fix, origin, True, None, "; ".join(filter(None, [reason, verdict.uncovered]))
                )
            )
    return found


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
