"""Writes linked projects as RDF: their releases, dependencies, advisories and people."""

from collections import Counter
from datetime import date

from relgraph.graph.checks import by_release, plausible_numbers
from relgraph.graph.entry_triples import EntryWriter
from relgraph.graph.linking.backports import is_bot
from relgraph.graph.linking.changes import Linked
from relgraph.graph.linking.modules import release_named
from relgraph.graph.linking.units import digest
from relgraph.graph.model import Advisory, Project, VersionRange
from relgraph.graph.versions import line_name
from relgraph.graph.vocabulary import (
    FORMAT_VERSION,
    GRAPH,
    Iri,
    author_iri,
    iri,
    project_iri,
    release_iri,
)
from relgraph.graph.writer import Writer


def to_ntriples(linked_projects: list[Linked], sample: bool) -> bytes:
    writer = Writer()
    projects = {linked.project.name: linked.project for linked in linked_projects}
    listed = {name: {n for note in p.notes for n in note.prs} for name, p in projects.items()}
    writer.add(Iri(GRAPH), "Graph", formatVersion=FORMAT_VERSION, sample=sample or None)
    for linked in linked_projects:
        project = linked.project
        entries = EntryWriter(writer, linked, listed)
        entries.write()
        _write_releases(writer, project)
        _write_dependencies(writer, project, projects)
        _write_advisories(writer, project, entries)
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
    _write_authors(writer, list(projects.values()))
    return writer.ntriples()


def _write_releases(writer: Writer, project: Project) -> None:
    home = writer.add(
        project_iri(project.name),
        "Project",
        name=project.name,
        hasRelease=[release_iri(project.name, version) for version in project.releases],
        latestPublished=project.latest_published and str(project.latest_published),
    )
    notes = by_release(project.notes)
    for version, release in project.releases.items():
        plausible = plausible_numbers(notes[version])
        numbers = [n for note in notes[version] for n in note.prs if n in plausible]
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
            highestNumber=max(numbers, default=None),
            sourceFile=release.file,
            sourceLine=release.line,
        )


def _write_dependencies(writer: Writer, project: Project, projects: dict[str, Project]) -> None:
    def known_release(module: str, written: str | None) -> Iri | None:
        named = release_named(module, written)
        if named and named[0] in projects and named[1] in projects[named[0]].releases:
            return release_iri(*named)
        return None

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
            oldRelease=known_release(change.module, change.old),
            newRelease=known_release(change.module, change.new),
            sourceFile=change.file,
            sourceLine=change.line,
        )


def _write_advisories(writer: Writer, project: Project, entries: EntryWriter) -> None:
    # The newest release has the latest wording.
    for advisory in sorted(
        project.advisories, key=lambda a: (a.release or (), a.file), reverse=True
    ):
        writer.once(
            iri("advisory", project.name, advisory.release or "unknown", advisory.cve),
            "Advisory",
            project=project_iri(project.name),
            vulnerability=_write_vulnerability(writer, advisory),
            release=advisory.release and release_iri(project.name, advisory.release),
            component=entries.components_named(advisory.components),
            affectedText=advisory.affected_text,
            fixedText=advisory.fixed_text,
            affected=[_write_range(writer, project, span) for span in advisory.affected],
            fixed=[_write_range(writer, project, VersionRange(v, v)) for v in advisory.fixed],
            sourceFile=advisory.file,
            sourceLine=advisory.line,
        )


def _write_vulnerability(writer: Writer, advisory: Advisory) -> Iri:
    node = writer.named("Vulnerability", advisory.cve)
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


def _write_authors(writer: Writer, projects: list[Project]) -> None:
    notes = (note for project in projects for note in project.notes)
    spellings = Counter(login for note in notes for login in note.authors)
    for login in sorted(spellings, key=lambda login: (-spellings[login], login)):
        writer.once(author_iri(login), "Author", login=login, bot=is_bot(login) or None)
