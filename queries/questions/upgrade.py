"""What moving from one version to another gains and loses."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Unpack

from relgraph.graph.text import says_nothing
from relgraph.graph.versions import Version, line_name
from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.decision import Evidence, Verdict
from relgraph.queries.evidence.vulnerabilities import AFFECTED, FIXED, UNKNOWN, exposure
from relgraph.queries.questions.answer import ANSWERED, CANNOT_TELL, Answer, Table
from relgraph.queries.questions.declaration import question
from relgraph.queries.questions.losses import DIFFERING, lossless_target, reverted
from relgraph.queries.records.advisories import Cve, load_cves
from relgraph.queries.records.changes import SURE, Change, ChangeRow, load_changes
from relgraph.queries.records.dependencies import DependencyRow, bumps_of, net_dependencies
from relgraph.queries.records.filters import Filters, select
from relgraph.queries.records.timeline import Timeline
from relgraph.queries.records.typed_versions import one_version, require_version, timeline_for

_LOST, _ACTION, _DEPRECATED, _SECURITY = "Lost", "Action required", "Deprecations", "CVE fixes"
_BY_KIND = {
    "known-issue": "Known issues",
    "api-change": "API changes",
    "feature": "Features",
    "bug": "Bug fixes",
}
_OTHER, _UNCERTAIN = "Other changes", "Possibly reverted"
_URGENT = (_LOST, _ACTION, _DEPRECATED, _SECURITY)
_LOST_EMPTY = "Not in the target, with an empty note"
_TOPICS = (*_URGENT, _LOST_EMPTY, *_BY_KIND.values(), _OTHER, _UNCERTAIN)


@dataclass(frozen=True, kw_only=True)
class UpgradeRow(ChangeRow):
    effect: str
    # The release that brings it, or that had it.
    release: str
    # The minor version whose step brings it.
    hop: str
    topic: str
    group: str
    # A loss, required action, deprecation or CVE fix.
    urgent: bool
    # For a loss, the lowest release from the target on that has it again.
    back_in: str | None
    cves: list[str]
    evidence: str


@dataclass(frozen=True, kw_only=True)
class HopRow:
    hop: str
    gained: int
    action_required: int
    deprecations: int
    features: int
    bug_fixes: int


@dataclass(frozen=True, kw_only=True)
class CveShift:
    id: str
    before: str
    after: str
    severity: str | None
    text: str
    evidence: str


@question(
    UpgradeRow,
    "prs release back_in text",
    group_by="group",
    tables=("hops", "cves", "dependencies"),
    explain=(DIFFERING,),
)
def upgrade(
    session: Session,
    from_version: Annotated[str, "The version that runs now."],
    to_version: Annotated[str, "The version to move to."],
    **filters: Unpack[Filters],
) -> Answer[UpgradeRow]:
    """Show what an upgrade gains, less what backports already gave, and what it loses.

    Exits with 2, after what it does know, if the graph lacks notes that the answer needs.

    >>> rows = graph.upgrade("v1.28.15", "v1.29.7", sig="network")
    >>> [(row.prs[0], row.back_in) for row in rows if row.effect == "lost"]
    [(127417, 'v1.29.10')]
    """
    typed = [require_version(from_version), require_version(to_version)]
    timeline = timeline_for(session, typed, filters.get("project"))
    start, end = (one_version(session, version, timeline) for version in typed)
    selection = select(session, filters, timeline.project)
    cves = load_cves(session, timeline.project)
    rows, lost = _compare(session, timeline, start, end, selection.sparql, cves)
    complete = _note_limits(session, timeline, start, end)
    if any(not change.main_line for change in lost):
        session.note(
            "A loss with no main-branch listing may be in the target under another number."
        )
    gained = [row for row in rows if row.effect == "gained"]
    empty = len(rows) - len(gained) - len(lost)
    headline = (
        f"{start} → {end}{selection.aside}: {len(gained):,} gained "
        f"({sum(row.action_required for row in gained)} with action required), {len(lost):,} lost"
        + (f", and {empty} more whose note says nothing." if empty else ".")
    )
    tables = {
        "hops": Table(HopRow, _hops(rows), "By minor version", leads=True),
        "cves": Table(
            CveShift,
            _cve_shifts(session, cves, timeline, start, end),
            "CVEs",
            ("id", "before", "after", "severity", "text", "evidence"),
            leads=True,
        ),
        "dependencies": Table(
            DependencyRow, net_dependencies(session, timeline, start, end), "Net dependency changes"
        ),
    }
    if not complete:
        return Answer(rows, f"Incomplete answer. {headline}", CANNOT_TELL, tables)
    advice = (
        f"\n{lossless_target(session, timeline, start, end, selection.sparql)}"
        if lost and start < end
        else ""
    )
    return Answer(rows, headline + advice, ANSWERED, tables)


def _compare(
    session: Session,
    timeline: Timeline,
    start: Version,
    end: Version,
    filters: str,
    cves: list[Cve],
) -> tuple[list[UpgradeRow], list[Change]]:
    """The rows in their order, and the losses whose notes say what they are."""
    differing = timeline.held_by(start) ^ timeline.held_by(end)
    # A patch that is carried forward still leaves its backports behind.
    differing.update(
        v
        for v in timeline.lines.get(min(start, end).line, ())
        if timeline.releases[v].carried_forward
    )
    found = session.run(DIFFERING, filters, release=timeline.iris(sorted(differing)))
    named: dict[str, list[str]] = {}
    for cve in cves:
        for change in cve.changes:
            named.setdefault(change.iri, []).append(cve.id)
    rows, lost, superseded = [], [], []
    changes = load_changes(
        session, [*(row[0] for row in found), *reverted(session, timeline, filters)]
    )
    evidence = Evidence(session, timeline)
    before, after = (evidence.decide(changes, version) for version in (start, end))
    for change in changes:
        had, has = bool(before[change].listing), bool(after[change].listing)
        undone = before[change].stands and after[change].reverted
        if had and not has and bumps_of(session, timeline).supersedes(end, change):
            superseded.append(change.label)
        elif had != has or undone:
            back = None if has else evidence.first_release_with(change, end)
            rows.append(_row(change, before[change], after[change], end, back, named))
            lost += [change] if rows[-1].topic == _LOST else []
    if superseded:
        session.note(
            f"Not counted as lost, as {end} has these versions or higher: {', '.join(superseded)}."
        )
    return sorted(rows, key=_order), lost


def _row(
    change: Change,
    before: Verdict,
    after: Verdict,
    end: Version,
    back: Version | None,
    cves: dict[str, list[str]],
) -> UpgradeRow:
    found = after if after.listing else before
    assert found.listing and found.listing.release
    is_lost, is_absent = bool(before.listing), not after.listing
    listing, release = found.listing, found.listing.release
    evidence = found.doubt or f"listed in {listing}"
    if listing.confidence < SURE:
        evidence += f"; inferred: {listing.evidence}"
    if is_lost:
        topic = _LOST_EMPTY if says_nothing(change.text) else _LOST
        evidence += f"; no release that {end} holds lists it" if is_absent else ""
    else:
        topic = _topic(change, bool(found.doubt), bool(change.addresses))
    hop = line_name(release.line)
    return UpgradeRow(
        **change.columns(),
        effect="lost" if is_lost else "gained",
        release=str(release),
        hop=hop,
        topic=topic,
        group=topic if is_lost else f"{topic} in {hop}",
        urgent=topic in _URGENT,
        back_in=back and str(back),
        cves=cves.get(change.iri, []),
        evidence=evidence,
    )


def _topic(change: Change, doubted: bool, names_cve: bool) -> str:
    kinds = change.kinds
    if change.action_required:
        return _ACTION
    if "deprecation" in kinds or "removal" in kinds:
        return _DEPRECATED
    if names_cve:
        return _SECURITY
    if doubted:
        return _UNCERTAIN
    return next((topic for kind, topic in _BY_KIND.items() if kind in kinds), _OTHER)


def _hop_order(hop: str) -> list[int]:
    return [int(part) for part in hop.split(".")]


def _order(row: UpgradeRow) -> tuple[object, ...]:
    place = _TOPICS.index(row.topic)
    if row.effect == "lost":
        return 0, [], place, row.prs
    return 1 + (not row.urgent), _hop_order(row.hop), place, row.prs


def _hops(rows: list[UpgradeRow]) -> list[HopRow]:
    hops = []
    for hop in sorted({row.hop for row in rows if row.effect == "gained"}, key=_hop_order):
        own = [row for row in rows if row.hop == hop and row.effect == "gained"]
        kinds = Counter(kind for row in own for kind in row.kinds)
        hops.append(
            HopRow(
                hop=hop,
                gained=len(own),
                action_required=sum(row.action_required for row in own),
                deprecations=kinds["deprecation"],
                features=kinds["feature"],
                bug_fixes=kinds["bug"],
            )
        )
    return hops


def _cve_shifts(
    session: Session, cves: list[Cve], timeline: Timeline, start: Version, end: Version
) -> list[CveShift]:
    """The CVEs that affect either version, or that the upgrade fixes."""
    shifts, unconfirmed = [], []
    evidence = Evidence(session, timeline)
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
            f"Fixed in {start}, but the notes do not speak for {end}: {', '.join(unconfirmed)}."
        )
    return shifts


def _note_limits(session: Session, timeline: Timeline, start: Version, end: Version) -> bool:
    """Say what the graph lacks for this answer. True if nothing."""
    low, high = sorted((start, end))
    if start > end:
        session.note("This is a downgrade.")
    problems = [reason for version in (start, end) if (reason := timeline.why_unknown(version))]
    missing = timeline.missing(high, after=low)
    if low.line != high.line:
        missing += timeline.missing(low, after=Version(*low.line))
    if missing and not problems:
        problems = [f"the graph lacks the notes of {', '.join(missing)}"]
    for problem in problems:
        session.note(f"Cannot tell the whole answer: {problem}.")
    return not problems
