"""One of relgraph's own queries, and the binding of its parameters."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from relgraph.graph.rdf.vocabulary import literal
from relgraph.queries.store.backends.rows import Row

RowT = TypeVar("RowT", bound=Row, covariant=True)
_FILTERS = "  # filters\n"


class Query(Generic[RowT]):
    """The file `rq/NAME.rq`. Declare it with the types of its columns.

    A shortcut gets the same rows from the lookup tables, given them and the query's bindings. It
    is taken where the graph is local and there are no filters.
    """

    def __init__(self, name: str, shortcut: Callable[..., Iterable[RowT]] | None = None) -> None:
        self._name, self.shortcut = name, shortcut

    @cached_property
    def text(self) -> str:
        return (Path(__file__).with_name("rq") / f"{self._name}.rq").read_text("utf-8")

    def bind(self, filters: str, bound: dict[str, list[object]]) -> str:
        # One pass, so that a bound value is never searched for further blanks.
        return re.sub(
            rf"VALUES \?(\w+) \{{\}}|{_FILTERS}",
            lambda blank: values(blank[1], bound[blank[1]]) if blank[1] else filters,
            self.text,
        )


def values(variable: str, terms: Iterable[object]) -> str:
    """Bind a variable. Each value becomes one escaped RDF term, so none can alter the query."""
    # An empty block is an error in some stores.
    written = " ".join(map(literal, terms)) or "<urn:relgraph:nothing>"
    return f"VALUES ?{variable} {{ {written} }}"
