"""Which regressions and known issues a version has."""

from typing import NamedTuple

from relgraph.graph.versions import Version, line_name
from relgraph.queries.evidence.decision import Evidence
from relgraph.queries.records.known_issues import KnownProblem
from relgraph.queries.records.regressions import Origin, RegressionFix
from relgraph.queries.records.timeline import Timeline


class Regressed(NamedTuple):
    fix: RegressionFix
    origin: Origin
    # None where only older lines list the fix, and nothing tells whether this one needed it.
    is_affected: bool | None
    fixed_in: Version | None
    evidence: str
    # The notes and git disagree about its fix, so `is_affected` only errs on the safe side.
    is_disputed: bool = False


def regressions_of(
    evidence: Evidence, fixes: list[RegressionFix], version: Version
) -> list[Regressed]:
    """Those that came at or before the version. `fixed_in` is left open where it is affected."""
    verdicts = evidence.decide([fix.change for fix in fixes], version)
    found = []
    for fix in fixes:
        verdict = verdicts[fix.change]
        origin = _origin(evidence.timeline, fix, version, verdict.stands)
        if not origin:
            continue
        if verdict.stands and verdict.listing:
            release = (verdict.reland or verdict).listing
            found.append(
                Regressed(
                    fix,
                    origin,
                    False,
                    release and release.release,
                    verdict.doubt or f"the fix is {verdict.story}",
                )
            )
        elif verdict.is_disputed:
            found.append(Regressed(fix, origin, True, None, verdict.doubt or "", True))
        elif verdict.denial and not fix.change.left_behind(version):
            found.append(Regressed(fix, origin, True, None, f"git shows no fix: {verdict.denial}"))
        elif not verdict.listing and (earlier := evidence.inherited_from(fix.change, version)):
            reason = (
                f"inferred: the fix was released in {earlier}, before {line_name(version.line)} "
                "was cut"
            )
            found.append(Regressed(fix, origin, False, earlier, reason))
        elif not verdict.listing and fix.change.left_behind(version):
            found.append(Regressed(fix, origin, None, None, "only older lines list the fix"))
        else:
            listed = ", ".join(map(str, fix.change.first_releases))
            reason = (
                f"the fix is {verdict.story}"
                if verdict.listing
                else f"the fix is listed only in {listed}"
            )
            found.append(
                Regressed(fix, origin, True, None, "; ".join(filter(None, [reason, verdict.blind])))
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


class Warned(NamedTuple):
    issue: KnownProblem
    is_open: bool
    fixed_in: Version | None


def known_issues_of(
    evidence: Evidence, issues: list[KnownProblem], version: Version
) -> list[Warned]:
    """Those of its line, up to itself. The listing of a fix outweighs a promised version."""
    found = []
    for issue in (one for one in issues if one.release <= version):
        listed = [evidence.first_release_with(change, issue.release) for change in issue.fixes]
        # The same number can be the cause, or only a first attempt.
        later = [one for one in listed if one and one > issue.release]
        fixed_in = max(later, default=issue.fixed_in)
        found.append(Warned(issue, not fixed_in or fixed_in > version, fixed_in))
    return found
