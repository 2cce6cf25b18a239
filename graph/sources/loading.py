"""Reads every input into records."""

import re
from dataclasses import dataclass, field

from relgraph.graph.errors import NotReleaseNotesError, RelgraphError
from relgraph.graph.json_text import is_json
from relgraph.graph.lifecycles import LifeRecord
from relgraph.graph.model import Batch, Document, Progress, Record, Source
from relgraph.graph.sources.formats import edition_of, read_source
from relgraph.graph.sources.inputs import Input, fingerprint, short_names
from relgraph.graph.sources.projects import by_project
from relgraph.graph.sources.series import by_series
from relgraph.graph.sources.unpacking import text_of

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


def load(inputs: list[Input], progress: Progress, histories: list[str]) -> Loaded:
    """`histories` are the projects that git is read for, which need no notes."""
    loaded = Loaded()
    texts = _decode_once(inputs, loaded.skipped)
    documents: list[tuple[Input, Document]] = []
    without_notes: list[str] = []
    for count, (item, name) in enumerate(zip(texts, short_names(list(texts)), strict=True), 1):
        if count % (len(texts) // _MOST_STEPS + 1) == 0:
            progress(f"Reading {count}/{len(texts)}: {name}")
        try:
            content = read_source(Source(name, "/".join(item.parts), texts[item]))
        except NotReleaseNotesError as error:
            if not item.found:
                raise
            loaded.skipped.append(str(error))
            continue
        loaded.files += 1
        loaded.sample |= SAMPLE_MARK in texts[item][:500]
        without_notes.append(f"{item.shown}: it has no notes.")
        if isinstance(content, Batch):
            loaded.add(Batch(item.project or content.project, content.records))
        else:
            documents += [(item, part) for part in content.parts or [content]]
    has_notes = any(d.notes or d.releases or d.dependencies or d.advisories for _, d in documents)
    has_lives = any(isinstance(one, LifeRecord) for own in loaded.records.values() for one in own)
    if not (has_notes or has_lives) and (
        not histories or documents or (inputs and not loaded.files)
    ):
        causes = [*loaded.skipped, *without_notes][:10]
        raise RelgraphError(" ".join(["No release notes found.", *causes]))
    loaded.documents = by_series(by_project(documents, histories))
    return loaded


def _decode_once(inputs: list[Input], skipped: list[str]) -> dict[Input, str]:
    texts: dict[Input, str] = {}
    seen: dict[tuple[object, ...], Input] = {}
    for item in inputs:
        try:
            if item.found and item.path and not item.path.is_file():
                raise NotReleaseNotesError(f"{item.shown}: not a regular file.")
            text = text_of(item.read(), item.shown)
        except NotReleaseNotesError as error:
            if not item.found:
                raise
            skipped.append(str(error))
            continue
        # The same text under another version's name is another release.
        if is_json(text):
            versions = re.findall(r"\d+(?:\.\d+)+(?:-[a-z]+\.\d+)?", "/".join(item.parts[-3:]))
        else:
            versions = re.findall(r"\d+\.\d+\.\d+(?:-[a-z]+\.\d+)?", item.parts[-1])
        edition = edition_of(Source(item.shown, "/".join(item.parts), text))
        first = seen.setdefault((fingerprint(text), item.project, edition, *versions), item)
        if first is item:
            texts[item] = text
        else:
            skipped.append(f"{item.shown}: the same as {first.shown}.")
    return texts
