"""One module for each dialect. Each has `recognise`, which scores a file, and `read`."""

from typing import Protocol

from relgraph.graph.errors import NotReleaseNotesError, RelgraphError
from relgraph.graph.model import Document, Source
from relgraph.graph.readers import (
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
from relgraph.graph.readers.json_text import is_json
from relgraph.graph.readers.lines import check_line_lengths, tidy_lines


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
    if dialects is TEXT_DIALECTS:
        check_line_lengths(source, RelgraphError if max(scores) else NotReleaseNotesError)
    if max(scores):
        document = dialects[scores.index(max(scores))].read(source)
        found = document.notes or document.dependencies or document.advisories
        if found or document.supplementary or (document.releases and max(scores) > 1):
            return document
    raise NotReleaseNotesError(f"{source.name}: no release notes found in it.")
