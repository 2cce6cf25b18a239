"""Reads every input into records."""

import re
from dataclasses import dataclass, field

from relgraph.graph.model.lifecycles import LifecycleRecord
from relgraph.graph.model.records import Batch, Document, Progress, Record
from relgraph.graph.sources.formats import edition_of, read_source
from relgraph.graph.sources.inputs import Input, fingerprint, short_names
from relgraph.graph.sources.projects import by_project
from relgraph.graph.sources.series import by_series
from relgraph.graph.sources.unpacking import text_of
from relgraph.graph.support.errors import NotReleaseNotesError, RelgraphError
from relgraph.graph.support.files import Source
from relgraph.graph.support.json_text import is_json
from relgraph.graph.support.text import Detail
from relgraph.graph.support.workers import Workers

SAMPLE_MARK = "<!-- relgraph sample"
_MOST_STEPS = 100


@dataclass
class Loaded:
    """By project: its files of notes, and the records of all its other sources."""

    documents: dict[str, list[Document]] = field(default_factory=dict)
    records: dict[str, list[Record]] = field(default_factory=dict)
    # Advisories and their diagnostics, from feeds that cover many projects.
    offered: list[Record] = field(default_factory=list)
    files: int = 0
    # Why each unused file was left out.
    skipped: list[str] = field(default_factory=list)
    sample: bool = False

    @property
    def projects(self) -> list[str]:
        return sorted({*self.documents, *self.records})

    def add(self, batch: Batch) -> None:
        own = self.records.setdefault(batch.project, []) if batch.project else self.offered
        own.extend(batch.records)


def load(inputs: list[Input], progress: Progress, histories: list[str], workers: Workers) -> Loaded:
    """`histories` are the projects that git is read for, which need no notes."""
    loaded = Loaded()
    texts = _decode_once(inputs, loaded.skipped, workers)
    documents: list[tuple[Input, Document]] = []
    without_notes: list[str] = []
    sources = [
        Source(name, "/".join(item.parts), texts[item])
        for item, name in zip(texts, short_names(list(texts)), strict=True)
    ]
    contents = workers.map(_content, sources)
    for count, (item, source) in enumerate(zip(texts, sources, strict=True), 1):
        if count % (len(texts) // _MOST_STEPS + 1) == 0:
            progress(Detail(f"Reading {count}/{len(texts)}: {source.name}"))
        if isinstance(content := next(contents), NotReleaseNotesError):
            _skip(item, content, loaded.skipped)
            continue
        loaded.files += 1
        loaded.sample |= SAMPLE_MARK in texts[item][:500]
        without_notes.append(f"{item.shown}: it has no notes.")
        if isinstance(content, Batch):
            loaded.add(Batch(item.project or content.project, content.records))
        else:
            documents += [(item, part) for part in content.parts or [content]]
    has_notes = any(d.notes or d.releases or d.dependencies or d.advisories for _, d in documents)
    has_lifecycles = any(
        isinstance(one, LifecycleRecord) for own in loaded.records.values() for one in own
    )
    if not (has_notes or has_lifecycles) and (
        not histories or documents or (inputs and not loaded.files)
    ):
        causes = [*loaded.skipped, *without_notes][:10]
        raise RelgraphError(" ".join(["No release notes found.", *causes]))
    loaded.documents = by_series(by_project(documents, histories))
    return loaded


def _content(source: Source) -> Batch | Document | NotReleaseNotesError:
    try:
        return read_source(source)
    except NotReleaseNotesError as error:
        return error


def _skip(item: Input, error: NotReleaseNotesError, skipped: list[str]) -> None:
    """A file that was named is not skipped."""
    if not item.found:
        raise error
    skipped.append(str(error))


def _decode_once(inputs: list[Input], skipped: list[str], workers: Workers) -> dict[Input, str]:
    texts: dict[Input, str] = {}
    seen: dict[tuple[object, ...], Input] = {}
    for item, decoded in zip(inputs, workers.map(_decoded, inputs), strict=True):
        if isinstance(decoded, NotReleaseNotesError):
            _skip(item, decoded, skipped)
        elif (first := seen.setdefault(decoded[1], item)) is item:
            texts[item] = decoded[0]
        else:
            skipped.append(f"{item.shown}: the same as {first.shown}.")
    return texts


def _decoded(item: Input) -> tuple[str, tuple[object, ...]] | NotReleaseNotesError:
    """Its text, and what it has in common with a copy of it."""
    if item.found and item.path and not item.path.is_file():
        return NotReleaseNotesError(f"{item.shown}: not a regular file.")
    try:
        text = text_of(item.read(), item.shown)
    except NotReleaseNotesError as error:
        return error
    # The same text under another version's name is another release.
    if is_json(text):
        versions = re.findall(r"\d+(?:\.\d+)+(?:-[a-z]+\.\d+)?", "/".join(item.parts[-3:]))
    else:
        versions = re.findall(r"\d+\.\d+\.\d+(?:-[a-z]+\.\d+)?", item.parts[-1])
    edition = edition_of(Source(item.shown, "/".join(item.parts), text))
    return text, (fingerprint(text), item.project, edition, *versions)
