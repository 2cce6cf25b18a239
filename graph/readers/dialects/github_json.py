"""GitHub's releases as its API or `gh` gives them, each with its notes in `body`."""

import re
from collections.abc import Iterator
from typing import Any

from relgraph.graph.model.records import Document, KnownIssue, Note, Release
from relgraph.graph.model.tags import parse_tag
from relgraph.graph.readers.dialects.github import read_release
from relgraph.graph.readers.markup.lines import tidy_lines
from relgraph.graph.readers.notes.references import REPOSITORY_URL
from relgraph.graph.readers.releases.dates import find_date
from relgraph.graph.support.files import Source
from relgraph.graph.support.json_text import lines_of, load_json_values
from relgraph.graph.support.text import clean, excerpt

# The API's name for each field that `gh` spells otherwise.
_API_NAMES = {
    "tagName": "tag_name",
    "publishedAt": "published_at",
    "isDraft": "draft",
    "isPrerelease": "prerelease",
}
_TAG = r'"tag(?:_n|N)ame" ?: ?"([^"\n]{1,200})"'


def recognise(source: Source) -> int:
    return 2 * len(re.findall(_TAG, source.text))


def read(source: Source) -> Document:
    """Each release is a part of its own, as tags of several series can share a number."""
    lines = lines_of(source, _TAG)
    records = _records(load_json_values(source), depth=3)
    return Document(source, parts=[_read_one(source, record, lines) for record in records])


def _records(content: object, depth: int) -> Iterator[dict[str, Any]]:
    """Pages may follow each other, or stand in a list."""
    if isinstance(content, list) and depth:
        for item in content:
            yield from _records(item, depth - 1)
    else:
        fields = content.items() if isinstance(content, dict) else ()
        yield {_API_NAMES.get(name) or name: value for name, value in fields}


def _read_one(source: Source, record: dict[str, Any], lines: dict[str, int]) -> Document:
    name = clean(str(record.get("tag_name")))
    line, tag = lines.get(name, 1), parse_tag(name)
    body = tidy_lines(clean(str(record.get("body") or "")))
    part = read_release(Source(source.name, "", body), tag)
    part.source, part.stands_alone = source, True
    if not tag:
        part.report(line, "unread-versions", f"not read as a version: {excerpt(name)}")
    # The whole body is one line of the file.
    placed: list[Note | KnownIssue | Release] = [
        *part.notes,
        *part.known_issues,
        *part.releases.values(),
    ]
    for item in placed:
        item.line = line
    part.dependencies = [change._replace(line=line) for change in part.dependencies]
    part.diagnostics = [found._replace(line=line) for found in part.diagnostics]
    if home := re.match(REPOSITORY_URL, str(record.get("html_url", record.get("url"))), re.ASCII):
        part.project = home["repository"].lower()
    if tag:
        release = part.releases[tag.version]
        release.date = find_date(str(record.get("published_at"))) or release.date
        release.marked_prerelease = bool(record.get("prerelease"))
        if record.get("draft"):
            release.status, release.date, release.is_draft = "unreleased", None, True
    return part
