"""The notes that GitHub generates for a release.

## What's Changed
* fix(cli): what changed by @login in https://github.com/owner/repo/pull/12

**Full Changelog**: https://github.com/owner/repo/compare/v1.0.0...v1.1.0
"""

import re
from urllib.parse import unquote

from relgraph.graph.lexicon.people import LOGIN
from relgraph.graph.model.records import Document, Note, PrLink
from relgraph.graph.model.tags import Tag, parse_tag
from relgraph.graph.readers.bulleted import read_bulleted
from relgraph.graph.readers.notes.prefixes import read_conventional_prefix
from relgraph.graph.readers.notes.references import REPOSITORY_URL, take_references
from relgraph.graph.readers.releases.headings import read_compare_link
from relgraph.graph.readers.releases.titles import tag_of_file
from relgraph.graph.support.files import Source

_CREDIT = re.compile(
    rf" by @(?P<login>{LOGIN})(?: with @{LOGIN})? in "
    rf"(?:{REPOSITORY_URL}/pull/|#)(?P<number>\d{{1,9}})",
    re.ASCII,
)
_FULL_CHANGELOG = re.compile(r"Full Changelog\W{1,5}(http\S{1,300}(?:\.\.\.|/commits/)(\S{1,80}))")


def recognise(source: Source) -> int:
    return 4 * len(_CREDIT.findall(source.text))


def read(source: Source) -> Document:
    links = _FULL_CHANGELOG.findall(source.text)
    headed = re.search(r"^#{1,3} \[?v?\d+\.\d", source.text, re.M)
    linked = parse_tag(unquote(links[0][1])) if len(links) == 1 else None
    return read_release(source, None if headed or tag_of_file(source, {}) else linked)


def read_release(source: Source, tag: Tag | None) -> Document:
    document = read_bulleted(source, _refine, tag=tag)
    for url, written in _FULL_CHANGELOG.findall(source.text):
        if (end := parse_tag(unquote(written))) and end.version in document.releases:
            read_compare_link(document, end.version, unquote(url))
    return document


def _refine(note: Note) -> None:
    credits = list(_CREDIT.finditer(note.text))
    if credits:
        credit = credits[-1]
        repository = credit["repository"] and credit["repository"].lower()
        note.links, note.authors = [PrLink(int(credit["number"]), repository)], [credit["login"]]
        note.text = note.text[: credit.start()] + note.text[credit.end() :]
    else:
        take_references(note)
    read_conventional_prefix(note)
