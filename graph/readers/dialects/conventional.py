"""Changelogs made from conventional commits, as release-please and standard-version write them.

## [17.1.0](https://github.com/owner/repo/compare/v17.0.0...v17.1.0) (2025-06-24)
### Bug Fixes
* **scope:** what changed ([#12](url)) ([9aa4fc0](url)), closes [#11](url)
"""

import re

from relgraph.graph.model.records import Document, Note
from relgraph.graph.readers.bulleted import read_bulleted
from relgraph.graph.readers.notes.prefixes import read_conventional_prefix
from relgraph.graph.readers.notes.references import take_references
from relgraph.graph.support.files import Source

_COMMIT = re.compile(r"\(\[([0-9a-f]{7,40})\]\([^\s()]{1,300}\)\)")
_SCOPE = re.compile(r"\*\*([^*\n]{1,60}):\*\* ")


def recognise(source: Source) -> int:
    return 2 * len(_COMMIT.findall(source.text))


def read(source: Source) -> Document:
    return read_bulleted(source, _refine)


def _refine(note: Note) -> None:
    closes = ""
    if commit := _COMMIT.search(note.text):
        note.commits = {commit[1]}
        note.text, closes = note.text[: commit.start()].removesuffix(" "), note.text[commit.end() :]
    if scope := _SCOPE.match(note.text):
        note.scopes = {name.strip() for name in scope[1].split(",")}
        note.text = f"{scope[1]}: {note.text[scope.end() :]}"
    read_conventional_prefix(note)
    take_references(note)
    note.text += closes
