from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Unpack

from relgraph.graph.text import counted
from relgraph.graph.versions import Version, line_name
from relgraph.queries.advisories import AFFECTED, FIXED, UNKNOWN, Cve, load_cves
from relgraph.queries.changes import Change, ChangeRow, load_changes
from relgraph.queries.cves import cve_row
from relgraph.queries.dependencies import DependencyRow, bumps_of, net_dependencies
from relgraph.queries.filters import Filters, select
from relgraph.queries.presence import SURE, first_release_with, held_listings, presence
from relgraph.queries.question import ANSWERED, CANNOT_TELL, Answer, Table, question
from relgraph.queries.session import Session
from relgraph.queries.timeline import Timeline
from relgraph.queries.typed_versions import one_version, require_version, timeline_for

_LOST, _ACTION, _DEPRECATED, _SECURITY = "Lost", "Action required", "Deprecations", "CVE fixes"
_BY_KIND = {
    "known-issue": "Known issues",
    "api-change": "API changes",
    "feature": "Features",
    "bug": "Bug fixes",
}
_OTHER, _UNCERTAIN = "Other changes", "Possibly reverted"
_URGENT = (_LOST, _ACTION, _DEPRECATED, _SECURITY)
_TOPICS = (*_URGENT, *_BY_KIND.values(), _OTHER, _UNCERTAIN)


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
)
def upgrade(
    session: Session,
    from_version: Annotated[str, "The version that runs now."],
    to_version: Annotated[str, "The version to move to."],
    **filters: Unpack[Filters],
) -> Answer[UpgradeRow]:
    """Show what an upgrade gains, less what backports already gave, and what it loses.

    Exits with 2, after what it does know, if the graph lacks notes that the answer needs.
    """
    typed = [require_version(from_version), require_version(to_version)]
    known = timeline_for(session, typed, filters.get("project"))
    start, end = (one_version(session, version, known) for version in typed)
    selection = select(session, filters, known.project)
    differing = sorted(known.held_by(start) ^ known.held_by(end))
    found = session.run("upgrade", selection.sparql, release=known.iris(differing))
    cves = load_cves(session, known.project)
    named: dict[str, list[str]] = {}
    for cve in cves:
        for change in cve.changes:
            named.setdefault(change.iri, []).append(cve.id)
    rows, lost, superseded = [], [], 0
    for change in load_changes(session, (row[0] for row in found)):
        had, has = (bool(held_listings(change, version, known)) for version in (start, end))
        if had and not has and bumps_of(session, known).supersedes(end, change):
            superseded += 1
        elif had != has:
            rows.append(_row(session, change, start if had else end, end, known, had, named))
            lost += [change] if had else []
    rows.sort(key=_order)
    complete = _note_limits(session, known, start, end)
    if superseded:
        session.note(
            f"{counted(superseded, 'version bump')} that {end} supersedes: not counted as lost."
        )
    if any(not change.main_line for change in lost):
        session.note(
            "A loss with no main-branch listing may be in the target under another number."
        )
    scope = f" ({', '.join(selection.words)})" if selection.words else ""
    urgent = sum(row.action_required for row in rows if row.effect == "gained")
    headline = (
        f"{start} → {end}{scope}: {len(rows) - len(lost):,} gained ({urgent} with action "
        "required), "
        f"{len(lost):,} lost."
    )
    tables = {
        "hops": Table(HopRow, _hops(rows), "By minor version", leads=True),
        "cves": Table(
            CveShift,
            _cve_shifts(session, cves, known, start, end),
            "CVEs",
            ("id", "before", "after", "severity", "text", "evidence"),
            leads=True,
        ),
        "dependencies": Table(
            DependencyRow, net_dependencies(session, known, start, end), "Net dependency changes"
        ),
    }
    if not complete:
        return Answer(rows, f"Incomplete answer. {headline}", CANNOT_TELL, tables)
    advice = (
        f"\n{_lossless_target(session, known, start, end, selection.sparql)}"
        if lost and start < end
        else ""
    )
    return Answer(rows, headline + advice, ANSWERED, tables)


def _row(
    session: Session,
    change: Change,
    holder: Version,
    end: Version,
    known: Timeline,
    is_lost: bool,
    cves: dict[str, list[str]],
) -> UpgradeRow:
    found = presence(session, change, holder, known)
    assert found and found.listing.release
    listing, release = found.listing, found.listing.release
    evidence = found.doubt or f"listed in {listing}"
    if listing.confidence < SURE:
        evidence += f"; inferred: {listing.evidence}"
    back = first_release_with(change, end, known) if is_lost else None
    if is_lost:
        topic = _LOST
        evidence += f"; no release that {end} holds lists it"
    else:
        topic = _topic(change, bool(found.doubt), change.iri in cves)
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
    kinds = change.facts["kind"]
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
    if row.topic == _LOST:
        return 0, [], 0, row.prs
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
    session: Session, cves: list[Cve], known: Timeline, start: Version, end: Version
) -> list[CveShift]:
    """The CVEs that affect either version, or that the upgrade fixes."""
    shifts, unconfirmed = [], []
    for cve in reversed(cves):
        before, after = (cve_row(session, cve, version, known) for version in (start, end))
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
                    text=after.text,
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


def _note_limits(session: Session, known: Timeline, start: Version, end: Version) -> bool:
    """Say what the graph lacks for this answer. True if nothing."""
    low, high = sorted((start, end))
    if start > end:
        session.note("This is a downgrade.")
    problems = [reason for version in (start, end) if (reason := known.why_unknown(version))]
    missing = known.missing(high, after=low)
    if low.line != high.line:
        missing += known.missing(low, after=Version(*low.line))
    if missing and not problems:
        problems = [f"the graph lacks the notes of {', '.join(missing)}"]
    for problem in problems:
        session.note(f"Cannot tell the whole answer: {problem}.")
    return not problems


def _lossless_target(
    session: Session, known: Timeline, start: Version, end: Version, filters: str
) -> str:
    bumps = bumps_of(session, known)
    # A later line can lose a fix that this target still has, so all the patches count again.
    patches = [v for v in known.lines[start.line] if v <= start and not v.on_main]
    found = session.run("upgrade", filters, release=known.iris(patches))
    at_risk = load_changes(session, (row[0] for row in found))
    at_risk = [
        change for change in at_risk if not change.main_line or change.main_line > start.line
    ]
    options = [
        version
        for version in known.releases
        if version == end or (version > end and known.is_published(version))
    ]
    losses = {
        option: sum(
            not held_listings(change, option, known) and not bumps.supersedes(option, change)
            for change in at_risk
        )
        for option in options
    }
    best = min(losses, key=lambda option: losses[option])
    in_line = min((v for v in losses if v.line == end.line), key=lambda option: losses[option])
    fewest = (
        f"In {line_name(end.line)}, the lowest target that loses least is {in_line}, which still "
        f"loses {losses[in_line]}."
    )
    if losses[best]:
        return f"No release in the graph lists all that {start} has. {fewest}"
    return f"The lowest target that loses nothing: {best}." + (
        f" {fewest}" if best != in_line else ""
    )
