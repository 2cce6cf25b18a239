"""Takes what is no question from a front end: filters, and the text of a query."""

from collections.abc import Mapping
from pathlib import Path
from typing import cast

from relgraph.queries.questions.parameters import convert, filter_parameters
from relgraph.queries.records.filters import Filters


def filters_from(arguments: Mapping[str, object]) -> Filters:
    return cast(Filters, convert(filter_parameters(), arguments))


def read_text(path: Path | None) -> str:
    """A file, or with no path standard input."""
    from relgraph.graph.sources.inputs import Input
    from relgraph.graph.sources.unpacking import text_of

    source = Input(path, None)
    return text_of(source.read(), source.shown)
