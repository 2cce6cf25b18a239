"""A whole build, stage by stage: read, link, annotate, write, store."""

import gc
import os
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from relgraph.graph.annotate.project import annotate, people, prepare
from relgraph.graph.annotate.records import AnnotatedProject
from relgraph.graph.linking.corrections import Corrections
from relgraph.graph.linking.project import link_project
from relgraph.graph.model.records import Progress, Project, Record, ReleaseDate
from relgraph.graph.model.tags import parse_release
from relgraph.graph.rdf.triples import to_ntriples
from relgraph.graph.sources.advisories import offer
from relgraph.graph.sources.assembly import assemble
from relgraph.graph.sources.checks import check_project
from relgraph.graph.sources.git.reading import find_repositories, read_history
from relgraph.graph.sources.inputs import Input, find_inputs
from relgraph.graph.sources.loading import load
from relgraph.graph.storage.saving import Packed, check_destination, pack, save
from relgraph.graph.storage.store import graph_folder
from relgraph.graph.summary import BuildSummary, counts_of, warnings_about
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.gc_pause import gc_paused
from relgraph.graph.support.own_process import in_own_process
from relgraph.graph.support.text import Detail, counted
from relgraph.graph.support.workers import Workers, workers

Paths = Iterable[str | os.PathLike[str]]

# What only this process can read.
_STREAM = re.compile(r"(?:^|=)(?:-$|/dev/|/proc/)")
# Less is read sooner than processes are started.
_WORTH_SHARING = 2**20


@dataclass
class Reading:
    projects: list[Project]
    files: int
    skipped: list[str]
    sample: bool


def read_projects(
    inputs: list[Input], git: Paths, release: str | None, progress: Progress, helpers: Workers
) -> Reading:
    version = parse_release(release) if release and release.count(".") > 1 else None
    if release is not None and not version:
        raise RelgraphError(f"The release {release!r} is not a version like v1.29.7.")
    repositories = find_repositories(git)
    if inputs:
        progress(f"Reading {counted(len(inputs), 'file')}")
    loaded = load(inputs, progress, list(repositories), helpers)
    projects = [
        assemble(name, loaded.documents.get(name, []), loaded.records.get(name, []), version)
        for name in sorted({*loaded.projects, *repositories})
    ]
    offer(projects, loaded.offered)
    if repositories:
        progress(f"Reading {counted(len(repositories), 'git history', 'git histories')}")
    for project in projects:
        check_project(project)
        if project.name in repositories:
            progress(Detail(f"Reading {repositories[project.name].shown}"))
            project.git = read_history(repositories[project.name], project, progress)
            _take_dates(project, loaded.records.get(project.name, []))
    return Reading(projects, loaded.files, loaded.skipped, loaded.sample)


def _take_dates(project: Project, records: list[Record]) -> None:
    """A tag's date stands where no other source gives one."""
    stated = {one.version: one.date for one in records if isinstance(one, ReleaseDate)}
    for tag in project.git.tags if project.git else ():
        tag.date = stated.get(tag.version, tag.date)
        if release := project.releases.get(tag.version):
            release.date = release.date or tag.date
            if release.status == "unreleased":
                release.status = None


def examine_sources(sources: Paths, git: Paths, release: str | None) -> Reading:
    """A build as far as it can find anything odd."""
    with gc_paused():
        reading = read_projects(find_inputs(sources), git, release, lambda _: None, Workers())
        for project in reading.projects:
            link_project(project, Corrections())
    return reading


def build_graph(
    sources: Paths,
    git: Paths,
    graph: str | os.PathLike[str] | None,
    release: str | None,
    corrections: str | os.PathLike[str] | None,
    progress: Progress,
    may_fork: bool,
) -> BuildSummary:
    """A second process saves a third of the memory, but only a guarded `__main__` may fork."""
    check_destination(folder := graph_folder(graph))
    sources, git = list(sources), list(git)
    may_fork &= not any(_STREAM.search(str(path)) for path in (*sources, corrections))
    step = partial(_compile, sources, git, folder, release, corrections, may_fork)
    # Indexing needs the most memory, so the notes go first.
    if may_fork:
        content, summary = in_own_process(step, progress)
    else:
        content, summary = step(progress)
        gc.collect()
    progress("Indexing")
    if replaced := save(folder, content, progress):
        return replace(summary, replaced=replaced.folder, gone=replaced.gone)
    return summary


@gc_paused()
def _compile(
    sources: Paths,
    git: Paths,
    folder: Path,
    release: str | None,
    corrections: str | os.PathLike[str] | None,
    may_fork: bool,
    progress: Progress,
) -> tuple[Packed, BuildSummary]:
    rules = Corrections()
    if corrections:
        from relgraph.graph.linking.corrections_file import load_corrections

        rules = load_corrections(Path(corrections))
    inputs = find_inputs(sources)
    with workers(may_fork and sum(item.size for item in inputs) > _WORTH_SHARING) as helpers:
        reading = read_projects(inputs, git, release, progress, helpers)
        rules.bind(reading.projects)
        annotated = _link_and_annotate(reading.projects, rules, helpers, progress)
    progress("Writing the graph")
    content = pack(to_ntriples(annotated, people(reading.projects), reading.sample))
    codes = Counter(
        d.code for project in reading.projects for d in sorted(set(project.diagnostics))
    )
    return content, BuildSummary(
        folder,
        reading.files,
        {one.linked.project.name: counts_of(one.linked) for one in annotated},
        dict(codes.most_common()),
        reading.skipped,
        content.triples,
        reading.sample,
        list(warnings_about(reading.projects)),
    )


def _link_and_annotate(
    projects: list[Project], rules: Corrections, helpers: Workers, progress: Progress
) -> list[AnnotatedProject]:
    """What was prepared is freed on return, before the triples take their memory."""
    prepared = [prepare(project, rules, helpers) for project in projects]
    linked = []
    progress("Linking backports and reverts")
    for project in projects:
        progress(Detail(f"Linking {project.name}"))
        rules.merge_logins(project)
        linked.append(link_project(project, rules))
    return annotate(linked, prepared)
