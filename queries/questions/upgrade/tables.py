"""The side tables of an upgrade: its minor versions, CVEs and known issues."""

from collections import Counter
from dataclasses import dataclass

from relgraph.graph.lexicon.kinds import DEFAULT_CHANGE, REMOVAL
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.decision import Evidence
from relgraph.queries.evidence.regressions import Warned
from relgraph.queries.evidence.vulnerabilities import AFFECTED, FIXED, UNKNOWN, exposure
from relgraph.queries.questions.upgrade.rows import UpgradeRow, hop_order
from relgraph.queries.records.advisories import Cve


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


def hops(rows: list[UpgradeRow]) -> list[HopRow]:
    found = []
    for hop in sorted({row.hop for row in rows if row.effect == "gained"}, key=hop_order):
        own = [row for row in rows if row.hop == hop and row.effect == "gained"]
        kinds = Counter(kind for row in own for kind in row.kinds)
        found.append(
            HopRow(
                hop=hop,
                gained=len(own),
                action_required=sum(row.action_required for row in own),
                deprecations=kinds["deprecation"],
                features=kinds["feature"],
                bug_fixes=kinds["bug"],
                removals=kinds[REMOVAL],
                changed_defaults=kinds[DEFAULT_CHANGE],
            )
        )
    return found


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
