"""The kinds of file that a build reads. Whatever no other kind claims is tried as release notes."""

from typing import Protocol

from relgraph.graph.model.records import Batch, Document
from relgraph.graph.model.versions import Line
from relgraph.graph.readers import dialects
from relgraph.graph.sources import osv, release_dates
from relgraph.graph.sources.lifecycle import (
    flag_pages,
    gate_list,
    gate_pages,
    guide,
    keps,
    metric_pages,
    openapi,
    support,
)
from relgraph.graph.sources.lifecycle.pages import line_in_path
from relgraph.graph.support.files import Source


class Format(Protocol):
    def recognise(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Batch: ...


# Each of these is an edition for one line, which its path may be all that tells.
_BY_LINE: tuple[Format, ...] = (openapi, flag_pages, metric_pages, gate_list)
_FORMATS: tuple[Format, ...] = (*_BY_LINE, osv, release_dates, gate_pages, guide, keps, support)


def edition_of(source: Source) -> Line | None:
    line = line_in_path(source.path)
    return line if line and any(one.recognise(source) for one in _BY_LINE) else None


def read_source(source: Source) -> Batch | Document:
    for candidate in _FORMATS:
        if candidate.recognise(source):
            return candidate.read(source)
    return dialects.read(source)
