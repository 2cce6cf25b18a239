"""Keep a Changelog, and the many changelogs that are loosely like it.

## [1.1.0] - 2019-02-15 [YANKED]
### Fixed
- What changed ([#12] by [@login])

[1.1.0]: https://github.com/owner/repo/compare/v1.0.0...v1.1.0
"""

import re

from relgraph.graph.model import Document, Note, Source
from relgraph.graph.readers.bulleted import (
    read_bulleted,
    read_compare_link,
    take_references,
)
from relgraph.graph.versions import parse_version

_RELEASE = re.compile(r"^#{1,3} (?:\w+ )?\[?(?:v?\d+\.\d+|unreleased)", re.M | re.I)
_UNDERLINED_RELEASE = re.compile(r"^v?\d+\.\d+.{0,60}\n[-=]{3}", re.M)
_KIND = re.compile(r"^#{2,4} (?:Added|Changed|Deprecated|Removed|Fixed)$", re.M | re.I)
_DEFINITION = re.compile(r"^\[([^\[\]\n]{1,100})\]: +(\S+)", re.M)
_REFERENCE_LINK = re.compile(r"\[([^\[\]\n]{1,200})\](?:\[([^\[\]\n]{0,100})\])?(?![(\[])")


def recognise(source: Source) -> int:
    if not (_RELEASE.search(source.text) or _UNDERLINED_RELEASE.search(source.text)):
        return 0
    # The generator's dependency lists have the same headings.
    kinds = 0 if "Nothing has changed" in source.text else len(_KIND.findall(source.text))
    return 1 + 3 * kinds


def read(source: Source) -> Document:
    targets = {name.lower(): url for name, url in _DEFINITION.findall(source.text)}

    def inline(link: re.Match[str]) -> str:
        url = targets.get((link[2] or link[1]).lower())
        return f"[{link[1]}]({url})" if url else link[0]

    def refine(note: Note) -> None:
        note.text = _REFERENCE_LINK.sub(inline, note.text)
        take_references(note)

    document = read_bulleted(source, refine)
    document.running = True
    for name, url in targets.items():
        if (version := parse_version(name)) and version in document.releases:
            read_compare_link(document, version, url)
    return document
