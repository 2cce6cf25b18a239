"""Notes that open with their kind in brackets, as Prometheus writes them.

## 2.47.1 / 2023-10-04
* [BUGFIX] TSDB: What changed. #1234 #1240
"""

import difflib
import re

from relgraph.graph.lexicon.kinds import kind_of
from relgraph.graph.model.records import Document, Note
from relgraph.graph.readers.bulleted import read_bulleted
from relgraph.graph.readers.notes.prefixes import read_scope
from relgraph.graph.readers.notes.references import take_references
from relgraph.graph.support.files import Source
from relgraph.graph.support.text import slug

_TAG = r"\[([A-Z][A-Z/ ]{2,30})\](?![(\[:])"
_USUAL_TAGS = ("BUGFIX", "ENHANCEMENT", "FEATURE", "CHANGE", "SECURITY")


def recognise(source: Source) -> int:
    return 2 * len(re.findall(rf"^ {{0,3}}[-*•] {_TAG}", source.text, re.M))


def read(source: Source) -> Document:
    return read_bulleted(
        source, _refine, names_pr=re.compile(rf"#\d|/pull/\d|^{_TAG}"), prose_note=re.compile(_TAG)
    )


def _refine(note: Note) -> None:
    if tag := re.match(_TAG, note.text):
        note.text = note.text[tag.end() :].lstrip()
        for name in tag[1].split("/"):
            spelt = difflib.get_close_matches(name, _USUAL_TAGS, n=1, cutoff=0.8)
            note.kinds.add(kind_of(spelt[0] if spelt else name) or slug(name))
        note.kinds.discard("")
    take_references(note)
    read_scope(note)
