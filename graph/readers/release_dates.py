"""Release dates from endoflife-date/release-data: `{"versions": {"1.29.7": {"date": …}}}`."""

from relgraph.graph.model import KUBERNETES, Document, Source
from relgraph.graph.readers.headings import find_date
from relgraph.graph.readers.json_text import lines_of, load_json
from relgraph.graph.text import excerpt
from relgraph.graph.versions import parse_version


def recognise(source: Source) -> int:
    return '"versions"' in source.text and '"date"' in source.text


def read(source: Source) -> Document:
    document = Document(source, default_project=KUBERNETES)
    content = load_json(source)
    versions = content.get("versions") if isinstance(content, dict) else None
    lines = lines_of(source, r'"([^"\n]{1,40})" ?: ?\{')
    for name, record in versions.items() if isinstance(versions, dict) else ():
        version = parse_version(name)
        date = find_date(str(record.get("date"))) if isinstance(record, dict) else None
        if version and date:
            document.dates[version] = date
        else:
            message = f"no version and date in {excerpt(ascii(name))}"
            document.report(lines.get(name, 1), "unread", message)
    return document
