"""The side tables: what affects each version, and the patches after it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from relgraph.graph.support.text import opening
from relgraph.queries.answers.answer import Table
from relgraph.queries.questions.status.standing import Standing
from relgraph.queries.store.advisories import Cve
from relgraph.queries.store.changes import Change, sources

_SEVERITIES = ("critical", "high", "medium", "moderate", "low")
_BRIEF = 110
TABLES = ("cves", "regressions", "known-issues", "releases")


@dataclass(frozen=True, kw_only=True)
class ProblemRow:
    version: str
    # The first later release that fixes it, and whether the advised patch has that fix.
    fixed_in: str | None
    in_patch: bool
    prs: list[int]
    text: str
    evidence: str
    # The file and line of the advisory, or of the fix's note.
    source: str | None
    project: str


@dataclass(frozen=True, kw_only=True)
class StatusCveRow(ProblemRow):
    id: str
    severity: str | None
    score: float | None


@dataclass(frozen=True, kw_only=True)
class StatusRegressionRow(ProblemRow):
    introduced_in: str
    condition: str | None


@dataclass(frozen=True, kw_only=True)
class ReleaseRow:
    version: str
    release: str
    date: str | None
    # How many of the version's problems it is the first to fix.
    cves: int
    regressions: int
    project: str


def side_tables(standings: Sequence[Standing]) -> dict[str, Table]:
    several = ("version",) * (len(standings) > 1)
    cves = {one: list(_cves(one)) for one in standings}
    regressions = {one: list(_regressions(one)) for one in standings}
    releases = [row for one in standings for row in _releases(one, cves[one], regressions[one])]
    return {
        "cves": Table(
            StatusCveRow,
            [row for own in cves.values() for row in own],
            "CVEs",
            (*several, "id", "severity", "fixed_in", "text", "evidence"),
        ),
        "regressions": Table(
            StatusRegressionRow,
            [row for own in regressions.values() for row in own],
            "Regressions",
            (*several, "prs", "fixed_in", "condition", "text", "evidence"),
        ),
        "known-issues": Table(
            ProblemRow,
            [row for one in standings for row in _known_issues(one)],
            "Known issues",
            (*several, "prs", "fixed_in", "text", "evidence"),
        ),
        "releases": Table(
            ReleaseRow,
            releases,
            "Later patches",
            (*several, "release", "date", "cves", "regressions"),
        ),
    }


def in_brief(table: Table) -> Table:
    """For one screen: one PR and the opening of each, and the evidence by its place alone."""
    if "evidence" not in table.shown:
        return table
    rows = [replace(row, prs=row.prs[:1], text=opening(row.text, _BRIEF)) for row in table.rows]
    return replace(table, rows=rows, shown=(*table.shown[:-1], "source"))


def _source_of(standing: Standing, changes: Sequence[Change]) -> str | None:
    entries = [one.iri for change in changes for one in change.appearances[:1]]
    found = sources(standing.targets.evidence.session, entries)
    return next((found[one][1] for one in entries if one in found), None)


def _by_severity(cve: Cve) -> tuple[int, float]:
    return (*_SEVERITIES, cve.severity).index(cve.severity), -(cve.score or 0)


def _is_in_patch(standing: Standing, problem: Cve | Change) -> bool:
    target = standing.target
    return bool(target and target.problems[target.release].is_free_of(problem))


def _cves(standing: Standing) -> Iterator[StatusCveRow]:
    version = standing.version
    for cve in sorted(standing.problems.cves, key=_by_severity):
        fix, evidence = standing.first_fix(cve), standing.problems.cves[cve].evidence
        cited = next((one.place for one in cve.advisories if one.place in evidence), None)
        yield StatusCveRow(
            version=str(version),
            id=cve.id,
            severity=cve.severity,
            score=cve.score,
            fixed_in=fix and str(fix),
            in_patch=_is_in_patch(standing, cve),
            prs=list(cve.prs),
            text=cve.text,
            evidence=evidence,
            source=cited or _source_of(standing, cve.fixes) or cve.source,
            project=standing.timeline.project,
        )


def _regressions(standing: Standing) -> Iterator[StatusRegressionRow]:
    found = standing.problems.regressions
    fixes = {one: standing.first_fix(one) for one in found}
    for change in sorted(found, key=lambda one: (not fixes[one], fixes[one] or (), one.order)):
        yield StatusRegressionRow(
            version=str(standing.version),
            fixed_in=str(fixes[change]) if fixes[change] else None,
            in_patch=_is_in_patch(standing, change),
            introduced_in=str(found[change].origin.version),
            condition=found[change].condition,
            prs=list(change.prs),
            text=change.text,
            evidence=found[change].evidence,
            source=_source_of(standing, [change]),
            project=change.project,
        )


def _known_issues(standing: Standing) -> Iterator[ProblemRow]:
    for issue, _, fixed_in in standing.problems.known_issues:
        yield ProblemRow(
            version=str(standing.version),
            fixed_in=fixed_in and str(fixed_in),
            in_patch=bool(fixed_in and standing.target and fixed_in <= standing.target.release),
            prs=issue.prs,
            text=issue.text,
            evidence=f"the notes of {issue.release} warn of it ({issue.source})",
            source=issue.source,
            project=standing.timeline.project,
        )


def _releases(
    standing: Standing, cves: Sequence[ProblemRow], regressions: Sequence[ProblemRow]
) -> Iterator[ReleaseRow]:
    counts = [Counter(row.fixed_in for row in rows) for rows in (cves, regressions)]
    for patch in standing.later_patches:
        yield ReleaseRow(
            version=str(standing.version),
            release=str(patch),
            date=standing.timeline.date(patch),
            cves=counts[0][str(patch)],
            regressions=counts[1][str(patch)],
            project=standing.timeline.project,
        )
