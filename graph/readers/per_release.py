"""One file for each release, with the version in its name, as Cluster API writes them.

## :bug: Bug Fixes
- Machine: What changed (#1234)
"""

import re

from relgraph.graph.model import Document, Note, PrLink, Source
from relgraph.graph.readers.bulleted import (
    read_bulleted,
    read_scope,
    take_references,
    version_in_name,
)

_NO_NOTES = re.compile(r"overview|.{0,30}version support", re.I)
_DOCUMENTATION = re.compile(r"(?::book:|📖) Additionally")


def recognise(source: Source) -> int:
    numbered = len(re.findall(r"\(#\d{1,9}\) ?$", source.text, re.M))
    has_notes = re.search(r"^[-*•] ", source.text, re.M)
    return numbered + bool(has_notes and version_in_name(source))


def read(source: Source) -> Document:
    return read_bulleted(
        source,
        _refine,
        release=version_in_name(source),
        skip=_NO_NOTES,
        prose_note=_DOCUMENTATION,
    )


def _refine(note: Note) -> None:
    if _DOCUMENTATION.match(note.text):
        note.links = [PrLink(int(number)) for number in re.findall(r"#(\d{1,9})", note.text)]
        note.text = note.text.partition("(#")[0].strip()
        note.kinds = {"documentation"}
        return
    take_references(note)
    if not note.links:
        note.links = [PrLink(int(number)) for number in re.findall(r"\(#(\d{1,9})\)", note.text)]
    if "Others" in note.section:
        note.kinds.add("other")
    read_scope(note)
