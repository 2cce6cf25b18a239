"""Writes annotated projects as RDF: their releases, dependencies, advisories and people."""

from collections.abc import Iterator
from datetime import date

from relgraph.graph.annotate.records import AnnotatedProject, Person
from relgraph.graph.model.records import Project
from relgraph.graph.model.versions import Version, line_name, line_number
from relgraph.graph.rdf.advisory_triples import write_advisory
from relgraph.graph.rdf.entry_triples import EntryWriter
from relgraph.graph.rdf.git_triples import GitWriter
from relgraph.graph.rdf.lifecycle_triples import write_lifecycles
from relgraph.graph.rdf.vocabulary import (
    FORMAT_VERSION,
    GRAPH,
    Iri,
    author_iri,
    iri,
    project_iri,
    release_iri,
)
from relgraph.graph.rdf.warning_triples import write_known_issues, write_reverts
from relgraph.graph.rdf.writer import Writer
from relgraph.graph.support.text import digest


def to_ntriples(
    projects: list[AnnotatedProject], people: list[Person], sample: bool
) -> Iterator[bytes]:
    writer = Writer()
    names = {annotated.linked.project.name for annotated in projects}
    writer.add(Iri(GRAPH), "Graph", formatVersion=FORMAT_VERSION, sample=sample or None)
    for annotated in projects:
        project = annotated.linked.project
        entries = EntryWriter(writer, annotated, names)
        entries.write()
        _write_releases(writer, project, annotated.highest_numbers)
        _write_dependencies(writer, project, annotated.module_releases)
        for advisory, components in annotated.advisories:
            write_advisory(writer, project, advisory, list(map(entries.component, components)))
        write_reverts(entries)
        write_known_issues(entries)
        write_lifecycles(entries)
        if annotated.linked.git:
            GitWriter(entries, annotated.linked.git).write()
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
        latestPublished=str(max(latest.values())) if (latest := project.latest_published) else None,
        laterPatch=[
            str(one)
            for line, one in sorted(latest.items())
            if line in {own.line for own in project.releases} and one not in project.releases
        ],
        history=project.history or None,
        evidence=project.history_evidence or None,
    )
    rank = -1
    for version in sorted({*project.releases, *(project.git.bits if project.git else ())}):
        rank = max(version.rank, rank + 1)
        writer.add(release_iri(project.name, version), rank=rank)
    for version, release in project.releases.items():
        writer.add(
            release_iri(project.name, version),
            "Release",
            project=home,
            version=str(version),
            line=line_name(version.line),
            lineNumber=line_number(version.line),
            alias=release.aliases,
            unread=release.unread,
            blank=release.is_blank or None,
            prerelease=version.prerelease or release.marked_prerelease,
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
