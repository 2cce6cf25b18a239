"""Writes annotated projects as RDF: their releases, dependencies, advisories and people."""

from datetime import date

from relgraph.graph.annotate import AnnotatedProject, Person
from relgraph.graph.model import Advisory, Project, VersionRange
from relgraph.graph.rdf.entry_triples import EntryWriter
from relgraph.graph.rdf.vocabulary import (
    FORMAT_VERSION,
    GRAPH,
    Iri,
    author_iri,
    iri,
    project_iri,
    release_iri,
)
from relgraph.graph.rdf.writer import Writer
from relgraph.graph.text import digest
from relgraph.graph.versions import Version, line_name


def to_ntriples(projects: list[AnnotatedProject], people: list[Person], sample: bool) -> bytes:
    writer = Writer()
    names = {annotated.linked.project.name for annotated in projects}
    writer.add(Iri(GRAPH), "Graph", formatVersion=FORMAT_VERSION, sample=sample or None)
    for annotated in projects:
        project = annotated.linked.project
        entries = EntryWriter(writer, annotated, names)
        entries.write()
        _write_releases(writer, project, annotated.highest_numbers)
        _write_dependencies(writer, project, annotated.module_releases)
        # The newest release has the latest wording.
        for advisory, components in sorted(
            annotated.advisories,
            key=lambda pair: (pair[0].release or (), pair[0].file),
            reverse=True,
        ):
            _write_advisory(writer, project, advisory, list(map(entries.component, components)))
        _write_diagnostics(writer, project)
    for person in people:
        writer.add(
            author_iri(person.login), "Author", login=person.login, bot=person.is_bot or None
        )
    return writer.ntriples()


def _write_diagnostics(writer: Writer, project: Project) -> None:
    for found in project.diagnostics:
        writer.add(
            iri("diagnostic", project.name, digest(*found)),
            "Diagnostic",
            project=project_iri(project.name),
            sourceFile=found.file,
            sourceLine=found.line,
            code=found.code,
            message=found.message,
        )


def _write_releases(writer: Writer, project: Project, highest_numbers: dict[Version, int]) -> None:
    home = writer.add(
        project_iri(project.name),
        "Project",
        name=project.name,
        hasRelease=[release_iri(project.name, version) for version in project.releases],
        latestPublished=project.latest_published and str(project.latest_published),
    )
    for version, release in project.releases.items():
        writer.add(
            release_iri(project.name, version),
            "Release",
            project=home,
            version=str(version),
            line=line_name(version.line),
            rank=version.rank,
            prerelease=version.prerelease,
            date=release.date and date.fromisoformat(release.date),
            since=release.since and str(release.since),
            status=release.status,
            carriedForward=release.carried_forward or None,
            highestNumber=highest_numbers.get(version),
            sourceFile=release.file,
            sourceLine=release.line,
        )


def _write_dependencies(
    writer: Writer, project: Project, releases: dict[tuple[str, str | None], tuple[str, Version]]
) -> None:
    def release_of(module: str, written: str | None) -> Iri | None:
        named = releases.get((module, written))
        return release_iri(*named) if named else None

    for change in project.dependencies:
        writer.add(
            iri("dependency", project.name, change.release or "unknown", digest(*change[1:5])),
            "DependencyChange",
            project=project_iri(project.name),
            release=change.release and release_iri(project.name, change.release),
            module=writer.named("Module", change.module),
            action=change.action,
            oldVersion=change.old,
            newVersion=change.new,
            oldRelease=release_of(change.module, change.old),
            newRelease=release_of(change.module, change.new),
            sourceFile=change.file,
            sourceLine=change.line,
        )


def _write_advisory(
    writer: Writer, project: Project, advisory: Advisory, components: list[Iri]
) -> None:
    place = advisory.source or advisory.release or "unknown"
    writer.once(
        iri("advisory", project.name, place, advisory.identifier),
        "Advisory",
        project=project_iri(project.name),
        vulnerability=_write_vulnerability(writer, advisory),
        release=advisory.release and release_iri(project.name, advisory.release),
        feed=advisory.source,
        component=components,
        affectedText=advisory.affected_text,
        fixedText=advisory.fixed_text,
        affected=[_write_range(writer, project, span) for span in advisory.affected],
        fixed=[_write_range(writer, project, VersionRange(v, v)) for v in advisory.fixed],
        sourceFile=advisory.file,
        sourceLine=advisory.line,
    )


def _write_vulnerability(writer: Writer, advisory: Advisory) -> Iri:
    node = writer.add(writer.named("Vulnerability", advisory.identifier), alias=advisory.aliases)
    if node not in writer.described:
        writer.described.add(node)
        writer.add(
            node,
            title=advisory.title or None,
            description=advisory.description or None,
            severity=advisory.severity,
            cvssScore=float(advisory.score) if advisory.score else None,
            cvssVector=advisory.vector,
        )
    return node


def _write_range(writer: Writer, project: Project, span: VersionRange) -> Iri:
    first, last = span
    return writer.once(
        iri("range", project.name, f"{first or ''}_{last or ''}"),
        "VersionRange",
        firstVersion=first and str(first),
        lastVersion=last and str(last),
        firstRank=first and first.rank,
        lastRank=last and last.rank,
    )
