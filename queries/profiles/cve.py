"""A CVE: which versions of each line have it, and what each source says."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from relgraph.graph.model.versions import Line, Version, line_end, line_name, line_start
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.claim import FIXED
from relgraph.queries.evidence.cves.status import CveHistory
from relgraph.queries.profiles.lists import ChangeList, ListFilter, change_list
from relgraph.queries.store.advisories import Claims, Cve, load_cves
from relgraph.queries.store.names import Entity
from relgraph.queries.store.nodes import facts_of
from relgraph.queries.store.session import Session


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


class LineRange(NamedTuple):
    """A line, or several in a row that have one status throughout."""

    lines: str
    spans: list[Span]


class SourceClaims(NamedTuple):
    name: str
    place: str
    affected: list[str]
    fixed: list[str]


class ProjectStatus(NamedTuple):
    project: str
    cve: Cve
    # Newest first.
    line_ranges: list[LineRange]
    # The releases at which a line turns to fixed.
    fixed_in: list[Version]
    sources: list[SourceClaims]
    history: CveHistory

    @property
    def fixed_beyond(self) -> list[Version]:
        """The fixed versions that an advisory names, and the graph lacks."""
        stated = {one for claims in self.cve.advisories for one in claims.fixed}
        return sorted(stated.difference(self.history.evidence.timeline.known), reverse=True)


class CveProfile(NamedTuple):
    facts: dict[str, list[str]]
    project_statuses: list[ProjectStatus]
    changes: ChangeList


def cve_profile(session: Session, thing: Entity, list_filter: ListFilter) -> CveProfile:
    found = project_statuses(session, thing)
    changes = [change for status in found for change in reversed(status.cve.changes)]
    return CveProfile(
        facts_of(session, thing.iri), found, change_list(session, changes, list_filter)
    )


def project_statuses(session: Session, thing: Entity) -> list[ProjectStatus]:
    """One for each project that names it."""
    return [
        project_status(Evidence(session, project), cve)
        for project in session.projects
        for cve in load_cves(session, project, just=thing.iri)
    ]


def project_status(evidence: Evidence, cve: Cve) -> ProjectStatus:
    timeline, history = evidence.timeline, CveHistory(evidence, cve)
    by_line = {
        line: list(_spans(history, [*filter(timeline.is_published, own)] or own))
        for line, own in timeline.known_lines.items()
    }

    def sameness(line: Line) -> object:
        first, *later = by_line[line]
        return line if later else (first.status, first.inferred)

    line_ranges, fixed_in, was_fixed = [], [], False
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
        line_ranges.append(LineRange(name, spans))
    return ProjectStatus(
        timeline.project, cve, line_ranges[::-1], fixed_in, [*map(_source, cve.advisories)], history
    )


def _source(claims: Claims) -> SourceClaims:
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
    return SourceClaims(name, claims.place, affected, [*map(str, sorted(claims.fixed)), *fixed])


def _spans(history: CveHistory, versions: list[Version]) -> Iterator[Span]:
    said = {version: history.status(version) for version in versions}
    for status, group in groupby(versions, lambda version: said[version].status):
        own = list(group)
        telling = said[own[0 if status == FIXED else -1]]
        yield Span(status, own[0], own[-1], telling.evidence, telling.inferred)
