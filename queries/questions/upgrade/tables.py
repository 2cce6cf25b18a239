"""The side tables of an upgrade: its minor versions, CVEs and known issues."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import partial

from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.rdf.vocabulary import local_name
from relgraph.queries.answers.answer import Table
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.claim import AFFECTED, FIXED, UNKNOWN
from relgraph.queries.evidence.cves.status import cve_status
from relgraph.queries.evidence.regressions import KnownIssueStatus, known_issues_of, regressions_of
from relgraph.queries.questions.regressions import SHOWN, RegressionRow, regression_rows
from relgraph.queries.questions.upgrade.rows import (
    ACTION,
    BY_KIND,
    CVE_FIXES,
    DEFAULTS,
    DEPRECATED,
    REMOVALS,
    UpgradeRow,
    hop_order,
)
from relgraph.queries.store.advisories import Cve
from relgraph.queries.store.dependencies import DependencyRow, net_dependencies
from relgraph.queries.store.filters import Filters, alternatives_in
from relgraph.queries.store.known_issues import KnownIssue
from relgraph.queries.store.labels import KINDS
from relgraph.queries.store.names import find
from relgraph.queries.store.regressions import RegressionFix
from relgraph.queries.store.session import Session


@dataclass(frozen=True, kw_only=True)
class HopRow:
    hop: str
    gained: int
    action_required: int
    deprecations: int
    features: int
    bug_fixes: int
    removals: int
    changed_defaults: int
    cve_fixes: int
    api_changes: int
    other: int


_COUNTED = {
    "action_required": ACTION,
    "removals": REMOVALS,
    "changed_defaults": DEFAULTS,
    "deprecations": DEPRECATED,
    "cve_fixes": CVE_FIXES,
    "api_changes": BY_KIND["api-change"],
    "features": BY_KIND["feature"],
    "bug_fixes": BY_KIND["bug"],
}
HOP_COLUMNS = ("hop", "gained", *_COUNTED, "other")
ISSUE_COLUMNS = ("status", "release", "fixed_in", "prs", "text")
CVE_COLUMNS = ("id", "before", "after", "severity", "text", "evidence")


def hops(rows: list[UpgradeRow]) -> list[HopRow]:
    """Each change counts once, as in the group that lists it."""
    by_hop: dict[str, Counter[str]] = defaultdict(Counter)
    for row in (one for one in rows if one.effect == "gained"):
        by_hop[row.hop][row.topic] += 1
    found = []
    for hop in sorted(by_hop, key=hop_order):
        topics = by_hop[hop]
        counts = {column: topics[topic] for column, topic in _COUNTED.items()}
        other = topics.total() - sum(counts.values())
        found.append(HopRow(hop=hop, gained=topics.total(), other=other, **counts))
    return found


def cves_that_fit(session: Session, cves: list[Cve], filters: Filters, project: str) -> list[Cve]:
    """By component and SIG. A CVE stays if nothing tells whose it is."""
    for name, given in (("component", filters.get("component")), ("sig", filters.get("sig"))):
        for either in alternatives_in(given):
            wanted = {find(session, typed, [KINDS[name]], project).name for typed in either}
            cves = [cve for cve in cves if wanted & (_labels(cve, name) or wanted)]
    return cves


def _labels(cve: Cve, name: str) -> set[str]:
    nodes = (one.components if name == "component" else one.sigs for one in cve.changes)
    advised = cve.components if name == "component" else set()
    return advised.union(*(map(local_name, own) for own in nodes))


@dataclass(frozen=True, kw_only=True)
class CveChangeRow:
    id: str
    before: str
    after: str
    severity: str | None
    text: str
    evidence: str


def cve_changes(
    evidence: Evidence, cves: list[Cve], start: Version, end: Version
) -> list[CveChangeRow]:
    """The CVEs that affect either version, or whose fix only one of them is known to have."""
    shifts = []
    for cve in reversed(cves):
        before, after = (cve_status(evidence, cve, version) for version in (start, end))
        statuses = {before.status, after.status}
        if AFFECTED in statuses or (UNKNOWN in statuses and (before.is_clear or FIXED in statuses)):
            shifts.append(
                CveChangeRow(
                    id=cve.id,
                    before=before.status,
                    after=after.status,
                    severity=cve.severity,
                    text=cve.text,
                    evidence=after.evidence,
                )
            )
    return shifts


@dataclass(frozen=True, kw_only=True)
class KnownIssueRow:
    # open or fixed, in the target.
    status: str
    # The release whose notes warn of it.
    release: str
    fixed_in: str | None
    # The PRs that it names as the fix.
    prs: list[int]
    text: str
    source: str
    project: str


def known_issue_rows(issues: list[KnownIssueStatus], project: str) -> list[KnownIssueRow]:
    return [
        KnownIssueRow(
            status=one.status,
            release=str(one.issue.release),
            fixed_in=one.fixed_in and str(one.fixed_in),
            prs=one.issue.prs,
            text=one.issue.text,
            source=one.issue.source,
            project=project,
        )
        for one in issues
    ]


def side_tables(
    evidence: Evidence,
    start: Version,
    end: Version,
    rows: list[UpgradeRow],
    cves: list[Cve],
    fixes: list[RegressionFix],
    known_issues: list[KnownIssue],
) -> dict[str, Table]:
    timeline = evidence.timeline
    running = {one.fix.change for one in regressions_of(evidence, fixes, start) if one.is_affected}
    brought = [
        one
        for one in regressions_of(evidence, fixes, end)
        if one.is_affected and one.fix.change not in running
    ]
    issues = known_issue_rows(known_issues_of(evidence, known_issues, end), timeline.project)
    regressions, shifts = (
        regression_rows(evidence, brought, end),
        cve_changes(evidence, cves, start, end),
    )
    dependencies = net_dependencies(evidence.session, timeline, start, end)
    urgent = partial(Table, urgent=True)
    return {
        "hops": urgent(HopRow, hops(rows), "By minor version", HOP_COLUMNS),
        "known-issues": urgent(
            KnownIssueRow,
            issues,
            f"Known issues of {line_name(end.line)}",
            ISSUE_COLUMNS,
            unknown=evidence.session.lacks(2, "known issues"),
        ),
        "regressions": urgent(
            RegressionRow,
            regressions,
            "Regressions that it would bring",
            tuple(SHOWN.split()),
            unknown=evidence.session.lacks(2, "regressions"),
        ),
        "cves": urgent(CveChangeRow, shifts, "CVEs", CVE_COLUMNS),
        "dependencies": Table(DependencyRow, dependencies, "Net dependency changes"),
    }


def mark_unfiltered(session: Session, tables: dict[str, Table], filters: Filters) -> None:
    is_filtered = bool(filters.get("component") or filters.get("sig"))
    marks = dict.fromkeys(("known-issues", "dependencies"), "not filtered")
    marks["cves"] = (
        "by component and SIG, with those that have none" if is_filtered else "not filtered"
    )
    for name, mark in marks.items():
        tables[name] = replace(tables[name], title=f"{tables[name].title} ({mark})")
    session.note(
        "Known issues and dependencies have no labels, so they are not filtered. CVEs are, by "
        "component and SIG only; one whose sources give none stays."
    )
