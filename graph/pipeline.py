"""A whole build, stage by stage: read, link, annotate, write, store."""

import gc
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from relgraph.graph.annotate.project import annotate, people
from relgraph.graph.errors import RelgraphError
from relgraph.graph.linking.corrections import Corrections
from relgraph.graph.linking.project import Linked, link_project
from relgraph.graph.model import Progress, Project
from relgraph.graph.rdf.triples import to_ntriples
from relgraph.graph.sources.advisories import offer
from relgraph.graph.sources.assembly import assemble
from relgraph.graph.sources.checks import check_project
from relgraph.graph.sources.inputs import find_inputs
from relgraph.graph.sources.loading import load
from relgraph.graph.storage.saving import check_destination, save
from relgraph.graph.tags import parse_release
from relgraph.graph.text import counted

Paths = Iterable[str | os.PathLike[str]]


@dataclass(frozen=True)
class BuildSummary:
    """What a build found, and what it could not use."""

    folder: Path
    files: int
    # Counts by project, and then by "releases", "entries", "changes" and so on.
    projects: dict[str, dict[str, int]]
    diagnostics: dict[str, int]
    skipped: list[str]
    triples: int
    sample: bool

    def __str__(self) -> str:
        lines = [f"Skipped {problem}" for problem in self.skipped]
        for name, counts in self.projects.items():
            found = ", ".join(f"{number:,} {what}" for what, number in counts.items() if number)
            lines.append(f"{name}: {found or 'no notes'}")
        if self.diagnostics:
            kinds = ", ".join(f"{number:,} {code}" for code, number in self.diagnostics.items())
            lines.append(f"Not used, or odd: {kinds}. `relgraph check` gives files and lines.")
        what = "the sample graph" if self.sample else "the graph"
        size = f"{counted(self.triples, 'triple')} from {counted(self.files, 'file')}"
        return "\n".join([*lines, f"Stored {what} in {self.folder}: {size}."])


@dataclass
class Reading:
    projects: list[Project]
    files: int
    skipped: list[str]
    sample: bool


def read_projects(sources: Paths, release: str | None, progress: Progress) -> Reading:
    version = parse_release(release) if release and release.count(".") > 1 else None
    if release is not None and not version:
        raise RelgraphError(f"The release {release!r} is not a version like v1.29.7.")
    loaded = load(find_inputs(sources), progress)
    projects = [
        assemble(name, loaded.documents.get(name, []), loaded.records.get(name, []), version)
        for name in loaded.projects
    ]
    offer(projects, loaded.offered)
    for project in projects:
        check_project(project)
    return Reading(projects, loaded.files, loaded.skipped, loaded.sample)


def examine_sources(sources: Paths, release: str | None) -> Reading:
    """A build as far as it can find anything odd."""
    with _without_collector():
        reading = read_projects(sources, release, lambda _: None)
        for project in reading.projects:
            link_project(project, Corrections())
    return reading


def build_graph(
    sources: Paths, folder: Path, release: str | None, corrections: Path | None, progress: Progress
) -> BuildSummary:
    check_destination(folder)
    rules = Corrections()
    if corrections:
        from relgraph.graph.linking.corrections_file import load_corrections

        rules = load_corrections(corrections)
    with _without_collector():
        content, summary = _compile(
            read_projects(sources, release, progress), rules, folder, progress
        )
    # Indexing needs the most memory, so the notes go first.
    gc.collect()
    progress("Indexing")
    save(folder, content, progress)
    return summary


def _compile(
    reading: Reading, rules: Corrections, folder: Path, progress: Progress
) -> tuple[bytes, BuildSummary]:
    rules.bind(reading.projects)
    linked = []
    for project in reading.projects:
        progress(f"Linking {project.name}")
        rules.merge_logins(project)
        linked.append(link_project(project, rules))
    annotated = annotate(linked, rules)
    progress("Writing the graph")
    content = to_ntriples(annotated, people(reading.projects), reading.sample)
    codes = Counter(
        d.code for project in reading.projects for d in sorted(set(project.diagnostics))
    )
    return content, BuildSummary(
        folder,
        reading.files,
        {one.project.name: _counts(one) for one in linked},
        dict(codes.most_common()),
        reading.skipped,
        content.count(b"\n"),
        reading.sample,
    )


@contextmanager
def _without_collector() -> Iterator[None]:
    """A build makes millions of objects that all stay in use, so scanning them is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _counts(linked: Linked) -> dict[str, int]:
    project = linked.project
    return {
        "releases": len(project.releases),
        "entries": len(linked.entries),
        "changes": len(linked.changes),
        "PRs": len({number for note in project.notes for number in note.prs}),
        "authors": len({login.lower() for note in project.notes for login in note.authors}),
        "backport entries": sum(entry.role == "backport" for entry in linked.entries.values()),
        "reverts": len({turn.by for turn in linked.reverts}),
        "known issues": len(project.known_issues),
        "dependency changes": len(project.dependencies),
        "CVE advisories": len({advisory.identifier for advisory in project.advisories}),
        "entries with no known release": sum(not note.release for note in project.notes),
    }
