"""Whether a CVE affects a version, by the project's advisories and then by its notes."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from relgraph.graph.text import excerpt, words
from relgraph.graph.versions import Version
from relgraph.graph.vocabulary import Iri, local_name, project_iri
from relgraph.queries.changes import Change, load_changes
from relgraph.queries.presence import presence
from relgraph.queries.session import Session, values
from relgraph.queries.timeline import Timeline, version_of

AFFECTED, FIXED, UNKNOWN = "affected", "fixed", "unknown"


class Verdict(NamedTuple):
    status: str
    evidence: str


@dataclass
class Cve:
    id: str
    title: str | None = None
    severity: str | None = None
    score: float | None = None
    components: set[str] = field(default_factory=set)
    # The first place where its advisory stands.
    source: str | None = None
    affected: set[tuple[Version | None, Version | None]] = field(default_factory=set)
    fixed: set[Version] = field(default_factory=set)
    affected_text: set[str] = field(default_factory=set)
    # The releases that carry the advisory, and the changes whose notes name the CVE.
    announced: set[Version] = field(default_factory=set)
    changes: list[Change] = field(default_factory=list)

    @property
    def prs(self) -> list[int]:
        return [number for change in self.changes for number in change.prs]

    @property
    def text(self) -> str:
        return self.title or excerpt(self.changes[0].text if self.changes else "", 200)


def load_cves(session: Session, project: str, only: Iri | None = None) -> list[Cve]:
    home = [project_iri(project)]
    restriction = f"  {values('cve', [only])}\n" if only else ""
    cves: dict[Iri, Cve] = {}
    naming: dict[Iri, set[Iri]] = defaultdict(set)
    advisories: dict[Iri, Iri] = {}
    for node, change, advisory in session.run("cves", restriction, project=home):
        cves.setdefault(node, Cve(local_name(node)))
        if change:
            naming[change].add(node)
        else:
            advisories[advisory] = node
    for change in load_changes(session, naming):
        for node in naming[change.iri]:
            cves[node].changes.append(change)
    for node, title, severity, score in session.run("lookups/cve_details", cve=sorted(cves)):
        cves[node].title, cves[node].severity = title, severity
        cves[node].score = None if score is None else float(score)
    facts = session.run("lookups/advisory_facts", advisory=sorted(advisories))
    for advisory, relation, value, first, last, file, line in sorted(facts, key=str):
        cve = cves[advisories[advisory]]
        cve.source = min(cve.source or f"{file}:{line}", f"{file}:{line}")
        _add_fact(
            cve,
            local_name(relation),
            value,
            (first and version_of(first), last and version_of(last)),
        )
    return sorted(cves.values(), key=lambda cve: [int(part) for part in cve.id.split("-")[1:]])


def _add_fact(
    cve: Cve, relation: str, value: str, span: tuple[Version | None, Version | None]
) -> None:
    if relation == "affected":
        cve.affected.add(span)
    elif relation == "fixed" and span[0]:
        cve.fixed.add(span[0])
    elif relation == "affectedText":
        cve.affected_text.add(value)
    elif relation == "component":
        cve.components.add(local_name(value))
    elif relation == "release":
        cve.announced.add(version_of(value))


def verdict(session: Session, cve: Cve, version: Version, known: Timeline) -> Verdict:
    return (
        _by_advisory(cve, version, known)
        or _by_notes(session, cve, version, known)
        or Verdict(UNKNOWN, _why_unknown(cve, version))
    )


def _by_advisory(cve: Cve, version: Version, known: Timeline) -> Verdict | None:
    fixes = [
        fix
        for fix in sorted(cve.fixed)
        if fix <= version and (fix.line == version.line or fix.on_main)
    ]
    spans = [(a, b) for a, b in cve.affected if (a or version) <= version <= (b or version)]
    closed = [last for _, last in spans if last]
    where = f"advisory, {cve.source}"
    if fixes and any(last.line == version.line for last in closed):
        return Verdict(UNKNOWN, f"listed as both affected and fixed in {fixes[-1]} ({where})")
    if fixes:
        return Verdict(FIXED, f"fixed in {fixes[-1]} ({where})")
    # "v1.8.0 and later" was written before the lines that follow its last fix existed.
    horizon = max((*cve.fixed, *cve.announced), default=version).line
    if closed or (spans and version.line <= horizon):
        return Verdict(AFFECTED, f"among the affected versions ({where})")
    announced = [release for release in sorted(cve.announced) if known.holds(version, release)]
    if announced:
        return Verdict(FIXED, f"{announced[0]} says that it addresses this ({where})")
    return None


def _by_notes(session: Session, cve: Cve, version: Version, known: Timeline) -> Verdict | None:
    """The last word counts: a later note may have reverted the fix."""
    held = [(found, c) for c in cve.changes if (found := presence(session, c, version, known))]
    held.sort(key=lambda pair: pair[0].listing.order)
    fix = None
    for found, change in held:
        if cve.id in change.names("addresses") and not found.doubt:
            fix = fix or found.listing
        elif fix and "revert" in words(change.text)[:3]:
            return Verdict(UNKNOWN, f"fixed in {fix}, but a revert is listed in {found.listing}")
    if fix:
        return Verdict(FIXED, f"addressed by the note listed in {fix}")
    if held and not cve.source:
        return Verdict(UNKNOWN, f"{held[0][0].listing} is linked to it, but shows no fix")
    return None


def _why_unknown(cve: Cve, version: Version) -> str:
    if not cve.source:
        return "named only in notes that this version does not hold; they give no affected versions"
    if not cve.affected:
        listed = "; ".join(sorted(cve.affected_text)) or "none given"
        return f"the affected versions could not be read: {listed} ({cve.source})"
    if cve.fixed and version.line > max(cve.fixed).line:
        return f"newer than every line that the advisory names ({cve.source})"
    return f"the advisory lists this version as neither affected nor fixed ({cve.source})"


def first_fixed(session: Session, cve: Cve, version: Version, known: Timeline) -> Version | None:
    """The lowest published version after this one in which the CVE counts as fixed."""
    listed = (release for change in cve.changes for release in change.releases)
    options = {*cve.fixed, *cve.announced, *(release.final for release in listed)}
    for option in sorted(options):
        exists = option in known.releases or option in cve.fixed
        is_upgrade = option > version and exists and known.is_published(option)
        if is_upgrade and verdict(session, cve, option, known).status == FIXED:
            return option
    return None
