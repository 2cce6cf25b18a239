"""Loads vulnerabilities, with what advisories and notes say of them."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from relgraph.graph.lexicon.cves import title_of_cve, vulnerabilities_in
from relgraph.graph.lexicon.mitigations import Mitigation, mitigation_in
from relgraph.graph.model.versions import ModuleRange, Version, VersionRange
from relgraph.graph.rdf.vocabulary import Iri, local_name, project_iri
from relgraph.graph.support.text import prose
from relgraph.queries.store.changes import Change, load_changes, sources
from relgraph.queries.store.query import Query, values
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of

CVES = Query[tuple[Iri, Iri | None, Iri | None]]("cves")
_MODULE_RANGES = Query[tuple[Iri, str, str | None, str | None, str | None]]("module_ranges")
_DETAILS = Query[tuple[Iri, str | None, str | None, float | None]]("cve_details")
_ADVISORY_FACTS = Query[tuple[Iri, Iri, str, str | None, str | None, str, int]]("advisory_facts")


@dataclass
class Claims:
    """What one source says of a CVE: the sections of the notes together, or one feed's record."""

    # None for the notes.
    feed: str | None = None
    # The first place where it stands.
    place: str = ""
    affected: set[VersionRange] = field(default_factory=set)
    fixed: set[Version] = field(default_factory=set)
    affected_text: set[str] = field(default_factory=set)
    # The releases that carry it.
    announced: set[Version] = field(default_factory=set)
    module_ranges: set[ModuleRange] = field(default_factory=set)

    @property
    def citation(self) -> str:
        return f"{self.feed or 'advisory'}, {self.place}"


@dataclass(eq=False)
class Cve:
    id: str
    title: str | None = None
    severity: str | None = None
    score: float | None = None
    components: set[str] = field(default_factory=set)
    section: Claims | None = None
    records: list[Claims] = field(default_factory=list)
    # The changes whose notes name it, and the versions of a dependency that they say fix it.
    changes: list[Change] = field(default_factory=list)
    fixing_versions: set[ModuleRange] = field(default_factory=set)
    # The entries of its fixes that say that they are partial, or must be switched on.
    mitigations: dict[Iri, Mitigation] = field(default_factory=dict)

    @property
    def advisories(self) -> list[Claims]:
        return [*filter(None, [self.section]), *self.records]

    @cached_property
    def modules(self) -> list[str]:
        """The dependencies that its records are about."""
        return sorted({span.module for one in self.records for span in one.module_ranges})

    @property
    def is_only_of_a_dependency(self) -> bool:
        """Neither the notes nor a record on the project itself name it."""
        return not self.changes and all(one.module_ranges for one in self.advisories)

    @property
    def source(self) -> str | None:
        return next((claims.place for claims in self.advisories), None)

    @property
    def fixes(self) -> list[Change]:
        return [change for change in self.changes if self.id in change.addresses]

    @property
    def prs(self) -> list[int]:
        """Those of its fixes, and not of notes that only mention it."""
        return list(dict.fromkeys(number for change in self.fixes for number in change.prs))

    @property
    def text(self) -> str:
        """Its own title. A note stands in for one only if it fixes this CVE and names no other."""
        titles = (title_of_cve(change.text, self.id) for change in self.changes)
        alone = (prose(one.text) for one in self.fixes if vulnerabilities_in(one.text) == {self.id})
        if text := self.title or next(filter(None, titles), None) or next(alone, None):
            return text
        if modules := sorted({span.module for span in self.fixing_versions}):
            return f"A flaw in {', '.join(modules)}; no source gives its title"
        named_by = (self.fixes or self.changes)[:1]
        return "No source gives its title" + "".join(f"; see {one.label}" for one in named_by)


def load_cves(session: Session, project: str, just: Iri | None = None) -> list[Cve]:
    restriction = f"  {values('cve', [just])}\n" if just else ""
    cves: dict[Iri, Cve] = {}
    naming: dict[Iri, set[Iri]] = defaultdict(set)
    advisories: dict[Iri, Cve] = {}
    for node, noted, advisory in session.run_cached(
        CVES, restriction, project=[project_iri(project)]
    ):
        cve = cves.setdefault(node, Cve(local_name(node)))
        if noted:
            naming[noted].add(node)
        elif advisory:
            advisories[advisory] = cve
    ranges: dict[Iri, set[ModuleRange]] = defaultdict(set)
    for owner, module, introduced, fixed, last in session.run_cached(
        _MODULE_RANGES, owner=sorted([*naming, *advisories])
    ):
        ranges[owner].add(ModuleRange(module, introduced, fixed, last))
    for change in load_changes(session, naming):
        for cve in map(cves.__getitem__, naming[change.iri]):
            cve.changes.append(change)
            cve.fixing_versions |= ranges[change.iri] if cve.id in change.addresses else set()
    for node, title, severity, score in session.run_cached(_DETAILS, cve=sorted(cves)):
        cves[node].title, cves[node].severity = title, severity
        cves[node].score = None if score is None else float(score)
    _add_advisories(session, advisories, ranges)
    # One cherry-pick can be off by default where its origin is on, so each entry is read.
    entries = {one.iri for cve in cves.values() for fix in cve.fixes for one in fix.entries}
    texts = sources(session, entries)
    for cve in cves.values():
        said = (
            (e.iri, mitigation_in(texts[e.iri][0], cve.id))
            for fix in cve.fixes
            for e in fix.entries
        )
        cve.mitigations = {entry: found for entry, found in said if found}
    return sorted(cves.values(), key=lambda cve: _by_age(cve.id))


def _add_advisories(
    session: Session, advisories: dict[Iri, Cve], ranges: dict[Iri, set[ModuleRange]]
) -> None:
    facts = sorted(
        session.run_cached(_ADVISORY_FACTS, advisory=sorted(advisories)),
        key=lambda row: (f"{row[5]}:{row[6]}", row[0]),
    )
    records = {row[0]: Claims(row[2]) for row in facts if local_name(row[1]) == "feed"}
    for advisory, record in records.items():
        record.module_ranges = ranges[advisory]
        advisories[advisory].records.append(record)
    for advisory, predicate, value, first, last, file, line in facts:
        cve, relation = advisories[advisory], local_name(predicate)
        claims = records.get(advisory) or cve.section or Claims()
        cve.section = cve.section if claims.feed else claims
        claims.place = claims.place or f"{file}:{line}"
        if relation == "affected":
            claims.affected.add(
                VersionRange(*(version_of(end) if end else None for end in (first, last)))
            )
        elif relation == "fixed" and first:
            claims.fixed.add(version_of(first))
        elif relation == "affectedText":
            claims.affected_text.add(value)
        elif relation == "component":
            cve.components.add(local_name(value))
        elif relation == "release":
            claims.announced.add(version_of(value))


def _by_age(identifier: str) -> tuple[list[int], str]:
    """Most schemes give a year and a number; GitHub's gives neither."""
    return [int(part) for part in identifier.split("-") if part.isdecimal()], identifier
