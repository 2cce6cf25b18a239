"""The kinds of file that a build reads. Whatever no other kind claims is tried as release notes."""

from typing import Protocol

from relgraph.graph import readers
from relgraph.graph.model import Batch, Document, Source
from relgraph.graph.sources import osv, release_dates


class Format(Protocol):
    def recognise(self, source: Source) -> bool: ...

    def read(self, source: Source) -> Batch: ...


_FORMATS: tuple[Format, ...] = (osv, release_dates)


def read_source(source: Source) -> Batch | Document:
    for candidate in _FORMATS:
        if candidate.recognise(source):
            return candidate.read(source)
    return readers.read(source)
