"""One file for each release, with the version in its name, as Cluster API writes them.

## :bug: Bug Fixes
- Machine: What changed (#1234)
"""

import re

from relgraph.graph.model.records import Document, Note, PrLink
from relgraph.graph.readers.bulleted import read_bulleted
from relgraph.graph.readers.notes.prefixes import read_scope
from relgraph.graph.readers.notes.references import take_references
from relgraph.graph.readers.releases.titles import version_in_name
from relgraph.graph.support.files import Source

_DOCUMENTATION = re.compile(r"(?::book:|📖) Additionally")


def recognise(source: Source) -> int:
    numbered = len(re.findall(r"\(#\d{1,9}\) ?$", source.text, re.M))
    return numbered + bool(version_in_name(source))


def read(source: Source) -> Document:
    return read_bulleted(source, _refine, prose_note=_DOCUMENTATION)


def _refine(note: Note) -> None:
    if _DOCUMENTATION.match(note.text):
        note.links = [PrLink(int(number)) for number in re.findall(r"#(\d{1,9})", note.text)]
        note.text = note.text.partition("(#")[0].strip()
        note.kinds = {"documentation"}
        return
    take_references(note)
    if "Others" in note.section:
        note.kinds.add("other")
    read_scope(note)
