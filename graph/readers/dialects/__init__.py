"""One module for each dialect. Each has `recognise`, which scores a file, and `read`."""

from typing import Protocol

from relgraph.graph.model.records import Document
from relgraph.graph.readers.dialects import (
    conventional,
    generator_json,
    github,
    github_json,
    keep_a_changelog,
    kubernetes,
    linked_sentences,
    per_release,
    tagged,
)
from relgraph.graph.readers.markup.lines import check_line_lengths, tidy_lines
from relgraph.graph.readers.notes.non_notes import is_code_or_template
from relgraph.graph.support.errors import NotReleaseNotesError, RelgraphError
from relgraph.graph.support.files import Source
from relgraph.graph.support.json_text import is_json


class Dialect(Protocol):
    def recognise(self, source: Source) -> int:
        """About how many notes of this dialect the file has; 0 if it is not in this dialect."""

    def read(self, source: Source) -> Document: ...


# Of equal scores, the first wins.
TEXT_DIALECTS: tuple[Dialect, ...] = (
    kubernetes,
    github,
    conventional,
    tagged,
    linked_sentences,
    per_release,
    keep_a_changelog,
)
JSON_DIALECTS: tuple[Dialect, ...] = (generator_json, github_json)


def read(source: Source) -> Document:
    """Read a file in the dialect that fits it best."""
    dialects = JSON_DIALECTS if is_json(source.text) else TEXT_DIALECTS
    if dialects is TEXT_DIALECTS:
        source = source._replace(text=tidy_lines(source.text))
    scores = [dialect.recognise(source) for dialect in dialects]
    best = dialects[scores.index(max(scores))]
    if dialects is TEXT_DIALECTS:
        check_line_lengths(source, RelgraphError if max(scores) > 1 else NotReleaseNotesError)
        if best is not kubernetes and is_code_or_template(source):
            raise NotReleaseNotesError(f"{source.name}: by its name, it is code or a template.")
    if max(scores):
        document = best.read(source)
        found = document.notes or document.dependencies or document.advisories
        # A list with no version over it is release notes only if it looks like them.
        is_placed = document.releases or any(note.unreleased for note in document.notes)
        is_sure = max(scores) > 1 and best is not keep_a_changelog
        is_named = document.releases and not document.stands_alone
        if (found and (is_placed or is_sure)) or (document.releases and is_sure) or is_named:
            return document
        if document.supplementary or document.parts:
            return document
    raise NotReleaseNotesError(f"{source.name}: no release notes found in it.")
