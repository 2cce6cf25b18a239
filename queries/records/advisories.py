"""Loads vulnerabilities, with what advisories and notes say of them."""

from collections import defaultdict
from dataclasses import dataclass, field

from relgraph.graph.rdf.vocabulary import Iri, local_name, project_iri
from relgraph.graph.text import excerpt
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Query, Session, values
from relgraph.queries.records.changes import Change, load_changes
from relgraph.queries.records.timeline import version_of

CVES = Query[tuple[Iri, Iri | None, Iri | None]](__file__, "cves")
_DETAILS = Query[tuple[Iri, str | None, str | None, float | None]](__file__, "cve_details")
_ADVISORY_FACTS = Query[tuple[Iri, Iri, str, str | None, str | None, str, int]](
    __file__, "advisory_facts"
)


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


def load_cves(session: Session, project: str, just: Iri | None = None) -> list[Cve]:
    home = [project_iri(project)]
    restriction = f"  {values('cve', [just])}\n" if just else ""
    cves: dict[Iri, Cve] = {}
    naming: dict[Iri, set[Iri]] = defaultdict(set)
    advisories: dict[Iri, Iri] = {}
    for node, noted, advisory in session.run(CVES, restriction, project=home):
        cves.setdefault(node, Cve(local_name(node)))
        if noted:
            naming[noted].add(node)
        elif advisory:
            advisories[advisory] = node
    for change in load_changes(session, naming):
        for node in naming[change.iri]:
            cves[node].changes.append(change)
    for node, title, severity, score in session.run(_DETAILS, cve=sorted(cves)):
        cves[node].title, cves[node].severity = title, severity
        cves[node].score = None if score is None else float(score)
    facts = session.run(_ADVISORY_FACTS, advisory=sorted(advisories))
    for advisory, relation, value, first, last, file, line in sorted(facts, key=str):
        cve = cves[advisories[advisory]]
        cve.source = min(cve.source or f"{file}:{line}", f"{file}:{line}")
        _add_fact(
            cve,
            local_name(relation),
            value,
            (version_of(first) if first else None, version_of(last) if last else None),
        )
    return sorted(cves.values(), key=lambda cve: _by_age(cve.id))


def _by_age(identifier: str) -> tuple[list[int], str]:
    """Most schemes give a year and a number; GitHub's gives neither."""
    return [int(part) for part in identifier.split("-") if part.isdecimal()], identifier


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
