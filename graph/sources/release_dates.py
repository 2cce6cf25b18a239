"""Release dates from endoflife-date/release-data: `{"versions": {"1.29.7": {"date": …}}}`."""

from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Batch, Diagnostic, Record, ReleaseDate
from relgraph.graph.model.versions import parse_version
from relgraph.graph.readers.releases.dates import find_date
from relgraph.graph.support.errors import NotReleaseNotesError
from relgraph.graph.support.files import Source
from relgraph.graph.support.json_text import is_json, lines_of, load_json
from relgraph.graph.support.text import excerpt


def recognise(source: Source) -> bool:
    text = source.text
    is_notes = '"pr_number"' in text or '"tag_name"' in text
    return is_json(text) and '"versions"' in text and '"date"' in text and not is_notes


def read(source: Source) -> Batch:
    records: list[Record] = []
    content = load_json(source)
    versions = content.get("versions") if isinstance(content, dict) else None
    lines = lines_of(source, r'"([^"\n]{1,40})" ?: ?\{')
    for name, record in versions.items() if isinstance(versions, dict) else ():
        version = parse_version(name)
        date = find_date(str(record.get("date"))) if isinstance(record, dict) else None
        if version and date:
            records.append(ReleaseDate(version, date))
        else:
            message = f"no version and date in {excerpt(ascii(name))}"
            records.append(Diagnostic(source.name, lines.get(name, 1), "unread", message))
    if not any(isinstance(record, ReleaseDate) for record in records):
        raise NotReleaseNotesError(f"{source.name}: no release notes found in it.")
    return Batch(KUBERNETES, records)
