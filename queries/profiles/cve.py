"""A CVE: which versions of each line have it, and what each source says."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.graph.versions import Line, Version, line_end, line_name, line_start
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.evidence.decision import Evidence
from relgraph.queries.evidence.vulnerabilities import FIXED, exposure
from relgraph.queries.profiles.lists import ChangeList, Wish, change_list
from relgraph.queries.records.advisories import Claims, Cve, load_cves
from relgraph.queries.records.names import Entity
from relgraph.queries.records.timeline import timeline_of

_FACTS = Query[tuple[Iri, str]](__file__, "facts")


class Span(NamedTuple):
    """Releases in a row with one status."""

    status: str
    first: Version
    last: Version
    # That of its first release if it is fixed, and else of its last.
    evidence: str
    inferred: bool

    @property
    def versions(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first} to {self.last}"


class Stretch(NamedTuple):
    """A line, or several in a row that have one status throughout."""

    lines: str
    spans: list[Span]


class Source(NamedTuple):
    name: str
    place: str
    affected: list[str]
    fixed: list[str]


class Reach(NamedTuple):
    project: str
    cve: Cve
    # Newest first.
    stretches: list[Stretch]
    # The releases at which a line turns to fixed.
    fixed_in: list[Version]
    sources: list[Source]


class CveProfile(NamedTuple):
    facts: dict[str, list[str]]
    reaches: list[Reach]
    changes: ChangeList


def facts_of(session: Session, node: Iri) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for relation, value in sorted(session.run(_FACTS, node=[node]), key=str):
        found.setdefault(local_name(relation), []).append(value)
    return found


def cve_profile(session: Session, thing: Entity, wish: Wish) -> CveProfile:
    found = reaches(session, thing)
    changes = [change for reach in found for change in reversed(reach.cve.changes)]
    return CveProfile(facts_of(session, thing.iri), found, change_list(session, changes, wish))


def reaches(session: Session, thing: Entity) -> list[Reach]:
    """One for each project that names it."""
    return [
        _reach(Evidence(session, timeline_of(session, project)), cve)
        for project in session.projects
        for cve in load_cves(session, project, just=thing.iri)
    ]


def _reach(evidence: Evidence, cve: Cve) -> Reach:
    timeline = evidence.timeline
    by_line = {
        line: list(_spans(evidence, cve, [*filter(timeline.is_published, own)] or own))
        for line, own in timeline.known_lines.items()
    }

    def sameness(line: Line) -> object:
        first, *later = by_line[line]
        return line if later else (first.status, first.inferred)

    stretches, fixed_in, was_fixed = [], [], False
    for _, lines in groupby(by_line, sameness):
        oldest, *others = lines
        spans, name = by_line[oldest], line_name(oldest)
        fixed_in += [s.first for s in spans[was_fixed:] if s.status == FIXED and not s.inferred]
        was_fixed = spans[-1].status == FIXED
        if others:
            (last,) = by_line[others[-1]]
            reason = (spans[0] if was_fixed else last).evidence
            spans = [spans[0]._replace(last=last.last, evidence=reason)]
            name += f" to {line_name(others[-1])}"
        stretches.append(Stretch(name, spans))
    return Reach(timeline.project, cve, stretches[::-1], fixed_in, [*map(_source, cve.advisories)])


def _source(claims: Claims) -> Source:
    def bound(version: Version) -> str:
        is_whole_line = version in (line_start(version.line), line_end(version.line))
        return f"{line_name(version.line)}.x" if is_whole_line else str(version)

    affected = sorted(claims.affected_text) or [
        " ".join(f"{word} {bound(end)}" for word, end in (("from", first), ("to", last)) if end)
        or "all versions"
        for first, last in sorted(claims.affected, key=lambda span: span.first or ())
    ]
    modules = sorted(claims.module_ranges, key=str)
    affected += [f"{one.module} from {one.introduced or 'its start'}" for one in modules]
    fixed = [f"{one.module} {one.fixed}" for one in modules if one.fixed]
    name = claims.feed or "The release notes"
    return Source(name, claims.place, affected, [*map(str, sorted(claims.fixed)), *fixed])


def _spans(evidence: Evidence, cve: Cve, versions: list[Version]) -> Iterator[Span]:
    said = {version: exposure(evidence, cve, version) for version in versions}
    for status, group in groupby(versions, lambda version: said[version].status):
        own = list(group)
        telling = said[own[0 if status == FIXED else -1]]
        yield Span(status, own[0], own[-1], telling.evidence, telling.inferred)
