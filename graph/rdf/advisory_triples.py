"""Writes advisories and their vulnerabilities as RDF."""

from relgraph.graph.model.records import Advisory, Project
from relgraph.graph.model.versions import ModuleRange, VersionRange
from relgraph.graph.rdf.vocabulary import Iri, iri, project_iri, release_iri
from relgraph.graph.rdf.writer import Writer
from relgraph.graph.support.text import digest


def write_advisory(
    writer: Writer, project: Project, advisory: Advisory, components: list[Iri]
) -> None:
    # Two records of one feed can be about one CVE.
    record = advisory.source and digest(advisory.file, advisory.line, *sorted(advisory.aliases))
    place = record or advisory.release or "unknown"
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
        moduleRange=[write_module_range(writer, span) for span in advisory.module_ranges],
        sourceFile=advisory.file,
        sourceLine=advisory.line,
    )


def _write_vulnerability(writer: Writer, advisory: Advisory) -> Iri:
    """The first advisory to give a title, or a rating, stands."""
    node = writer.add(writer.named("Vulnerability", advisory.identifier), alias=advisory.aliases)
    if (advisory.title or advisory.description) and writer.is_first(node, "title"):
        writer.add(node, title=advisory.title or None, description=advisory.description or None)
    if (advisory.score or advisory.vector) and writer.is_first(node, "rating"):
        score = float(advisory.score) if advisory.score else None
        writer.add(node, severity=advisory.severity, cvssScore=score, cvssVector=advisory.vector)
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


def write_module_range(writer: Writer, span: ModuleRange) -> Iri:
    return writer.once(
        iri("module-range", span.module, "_".join(end or "" for end in span[1:])),
        "ModuleRange",
        ofModule=writer.named("Module", span.module),
        introducedIn=span.introduced,
        fixedIn=span.fixed,
        lastAffected=span.last_affected,
    )
