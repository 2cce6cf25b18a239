"""Keep a Changelog, and any other list of notes under versions or in a file named for one.

## [1.1.0] - 2019-02-15 [YANKED]
### Fixed
- What changed ([#12] by [@login])

[1.1.0]: https://github.com/owner/repo/compare/v1.0.0...v1.1.0
"""

import re

from relgraph.graph.model.records import Document, Note
from relgraph.graph.readers.bulleted import read_bulleted
from relgraph.graph.readers.notes.prefixes import read_conventional_prefix
from relgraph.graph.readers.notes.references import take_references
from relgraph.graph.support.files import Source

_KIND = re.compile(r"^#{2,4} (?:Added|Changed|Deprecated|Removed|Fixed)$", re.M | re.I)


def recognise(source: Source) -> int:
    # The generator's dependency lists have the same headings.
    kinds = 0 if "Nothing has changed" in source.text else len(_KIND.findall(source.text))
    return 1 + 3 * kinds


def read(source: Source) -> Document:
    return read_bulleted(source, _refine)


def _refine(note: Note) -> None:
    take_references(note)
    read_conventional_prefix(note)
