"""The website's schedule.yaml and eol.yaml, which give each line's end of life."""

import re

from relgraph.graph.model.lifecycles import EndOfLife
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Batch, Diagnostic, Record
from relgraph.graph.readers.releases.dates import find_date
from relgraph.graph.sources.lifecycle.pages import line_in
from relgraph.graph.support.files import Source
from relgraph.graph.support.yaml_tree import read_yaml

_LISTS = ("schedules", "branches")


def recognise(source: Source) -> bool:
    has_list = "endOfLifeDate" in source.text and re.search(
        r"(?m)^(?:schedules|branches):", source.text
    )
    return bool(has_list)


def read(source: Source) -> Batch:
    records: list[Record] = []
    for document in read_yaml(source.text, source.name):
        for branch in (one for key in _LISTS for one in document.at(key).items):
            line, day = line_in(branch.at("release").text), branch.at("endOfLifeDate")
            if line and (date := find_date(day.text)):
                records.append(EndOfLife(line, date, source.name, day.line))
            else:
                message = "a line with no version or no end of life"
                records.append(Diagnostic(source.name, branch.line, "unread", message))
    return Batch(KUBERNETES, records)
