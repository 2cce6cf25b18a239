"""The side tables of an upgrade: its minor versions, CVEs and known issues."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

from relgraph.graph.rdf.vocabulary import local_name
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.decision import Evidence
from relgraph.queries.evidence.regressions import Warned
from relgraph.queries.evidence.vulnerabilities import AFFECTED, FIXED, UNKNOWN, exposure
from relgraph.queries.questions.upgrade.rows import (
    ACTION,
    BY_KIND,
    DEFAULTS,
    DEPRECATED,
    REMOVALS,
    SECURITY,
    UpgradeRow,
    hop_order,
)
from relgraph.queries.records.advisories import Cve
from relgraph.queries.records.filters import Filters
from relgraph.queries.records.names import find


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
    "cve_fixes": SECURITY,
    "api_changes": BY_KIND["api-change"],
    "features": BY_KIND["feature"],
    "bug_fixes": BY_KIND["bug"],
}
HOP_COLUMNS = ("hop", "gained", *_COUNTED, "other")


def hops(rows: list[UpgradeRow]) -> list[HopRow]:
    """Each change counts once, as in the group that lists it."""
    found = []
    for hop in sorted({row.hop for row in rows if row.effect == "gained"}, key=hop_order):
        topics = Counter(row.topic for row in rows if row.hop == hop and row.effect == "gained")
        counts = {column: topics[topic] for column, topic in _COUNTED.items()}
        other = topics.total() - sum(counts.values())
        found.append(HopRow(hop=hop, gained=topics.total(), other=other, **counts))
    return found


def cves_that_fit(session: Session, cves: list[Cve], filters: Filters, project: str) -> list[Cve]:
    """By component and SIG. A CVE stays if nothing tells whose it is."""
    for name, kind in (("component", "Component"), ("sig", "Sig")):
        given: Any = filters.get(name) or []
        for typed in [given] if isinstance(given, str) else given:
            wanted = find(session, typed, [kind], project).name
            cves = [cve for cve in cves if wanted in (_labels(cve, name) or [wanted])]
    return cves


def _labels(cve: Cve, name: str) -> set[str]:
    nodes = (one.components if name == "component" else one.sigs for one in cve.changes)
    advised = cve.components if name == "component" else set()
    return advised.union(*(map(local_name, own) for own in nodes))


@dataclass(frozen=True, kw_only=True)
class CveShift:
    id: str
    before: str
    after: str
    severity: str | None
    text: str
    evidence: str


def cve_shifts(
    session: Session, evidence: Evidence, cves: list[Cve], start: Version, end: Version
) -> list[CveShift]:
    """The CVEs that affect either version, or that the upgrade fixes."""
    shifts, unconfirmed = [], []
    for cve in reversed(cves):
        before, after = (exposure(evidence, cve, version) for version in (start, end))
        if AFFECTED in (before.status, after.status) or (before.status, after.status) == (
            UNKNOWN,
            FIXED,
        ):
            shifts.append(
                CveShift(
                    id=cve.id,
                    before=before.status,
                    after=after.status,
                    severity=cve.severity,
                    text=cve.text,
                    evidence=after.evidence,
                )
            )
        elif (before.status, after.status) == (FIXED, UNKNOWN):
            unconfirmed.append(cve.id)
    if unconfirmed:
        session.note(
            f"Fixed in {start}, but the sources do not speak for {end}: {', '.join(unconfirmed)}."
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


def known_issue_rows(warned: list[Warned], project: str) -> list[KnownIssueRow]:
    return [
        KnownIssueRow(
            status="open" if is_open else FIXED,
            release=str(issue.release),
            fixed_in=fixed_in and str(fixed_in),
            prs=issue.prs,
            text=issue.text,
            source=issue.source,
            project=project,
        )
        for issue, is_open, fixed_in in sorted(warned, key=lambda one: not one.is_open)
    ]
