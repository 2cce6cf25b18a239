"""What GitHub's releases API returns: one release or a list, each with its notes in `body`."""

import re

from relgraph.graph.model import Document, Source
from relgraph.graph.readers.bulleted import REPOSITORY_URL
from relgraph.graph.readers.github import read_release
from relgraph.graph.readers.headings import find_date
from relgraph.graph.readers.json_text import lines_of, load_json
from relgraph.graph.readers.lines import tidy_lines
from relgraph.graph.text import clean, excerpt
from relgraph.graph.versions import parse_version


def recognise(source: Source) -> int:
    return 2 * source.text.count('"tag_name"')


def read(source: Source) -> Document:
    document = Document(source, running=True, sections_repeat=True)
    content = load_json(source)
    lines = lines_of(source, r'"tag_name" ?: ?"([^"\n]{1,200})"')
    for record in content if isinstance(content, list) else [content]:
        record = record if isinstance(record, dict) else {}
        tag = clean(str(record.get("tag_name")))
        line = lines.get(tag, 1)
        version = parse_version(tag)
        if not version:
            document.report(line, "unread-versions", f"not read as a version: {excerpt(tag)}")
        body = tidy_lines(clean(str(record.get("body") or "")))
        part = read_release(source._replace(text=body), version)
        # The whole body is one line of the file.
        for note in part.notes:
            note.line = line
        for issue in part.known_issues:
            issue.line = line
        document.notes += part.notes
        document.known_issues += part.known_issues
        document.dependencies += [change._replace(line=line) for change in part.dependencies]
        document.diagnostics += [found._replace(line=line) for found in part.diagnostics]
        if home := re.match(REPOSITORY_URL, str(record.get("html_url")), re.ASCII):
            document.project = home["repository"].lower()
        if version:
            release = document.releases[version] = part.releases[version]
            release.line, release.date = line, find_date(str(record.get("published_at")))
            release.status = "unreleased" if record.get("draft") else None
    return document
