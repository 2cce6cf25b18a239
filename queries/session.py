"""One question's conversation with the graph: it binds and runs queries, and gathers caveats."""

import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar, cast

from relgraph.graph.errors import RelgraphError
from relgraph.graph.vocabulary import GITHUB, PREFIXES, literal
from relgraph.queries.backend import Backend, Row

SAMPLE_NOTICE = (
    "Sample data: a few real PRs in reworded notes. Do not rely on it for a real cluster."
)

T = TypeVar("T")

_FILTERS = "  # filters\n"


@cache
def _text(name: str) -> str:
    return (Path(__file__).parent / f"{name}.rq").read_text("utf-8")


def values(variable: str, terms: Iterable[object]) -> str:
    """Bind a variable. Each value becomes one escaped RDF term, so none can alter the query."""
    return f"VALUES ?{variable} {{ {' '.join(map(literal, terms))} }}"


def with_prefixes(query: str) -> str:
    """The query with the predeclared prefixes written out, for a store that lacks them."""
    missing = [name for name in PREFIXES if not re.search(rf"(?i:PREFIX)\s*{name}:", query)]
    used = [name for name in missing if f"{name}:" in query]
    return "".join(f"PREFIX {name}: <{PREFIXES[name]}>\n" for name in used) + query


class Session:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend
        # How the input was read, and what the answer cannot know.
        self.notes: list[str] = []
        # The first query of each name that ran, for --explain.
        self.queries: dict[str, str] = {}
        self._memory = backend.memory()

    def remembered(self, key: object, work_out: Callable[[], T]) -> T:
        """A value that depends on the graph alone, so that later questions can use it too."""
        if key not in self._memory:
            self._memory[key] = work_out()
        return cast(T, self._memory[key])

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def run(self, query: str, /, filters: str = "", **bindings: Iterable[object]) -> list[Row]:
        """Run `QUERY.rq`, filling each of its empty VALUES blocks. The first may be of any size."""
        bound = {variable: list(terms) for variable, terms in bindings.items()}
        first = next(iter(bound), None)
        whole = self._bind(query, filters, bound)
        self.queries.setdefault(query, whole)
        if not all(bound.values()):
            return []
        size = self.backend.batch_size
        if not first or len(bound[first]) <= size:
            return self.backend.select(whole)
        batches = (
            bound[first][start : start + size] for start in range(0, len(bound[first]), size)
        )
        queries = (self._bind(query, filters, bound | {first: batch}) for batch in batches)
        return [row for text in queries for row in self.backend.select(text)]

    @staticmethod
    def _bind(query: str, filters: str, bound: dict[str, list[object]]) -> str:
        # One pass, so that a bound value is never searched for further blanks.
        return re.sub(
            rf"VALUES \?(\w+) \{{\}}|{_FILTERS}",
            lambda blank: values(blank[1], bound[blank[1]]) if blank[1] else filters,
            _text(query),
        )

    @cached_property
    def is_sample(self) -> bool:
        return bool(self.run("lookups/sample"))

    @cached_property
    def projects(self) -> list[str]:
        names = sorted(node.removeprefix(GITHUB) for (node,) in self.run("lookups/projects"))
        if not names:
            raise RelgraphError("The graph has no projects.")
        return names
