"""One question's conversation with the graph: it binds and runs queries, and gathers caveats."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from relgraph.graph.errors import RelgraphError
from relgraph.graph.rdf.vocabulary import GITHUB, PREFIXES, Iri, literal
from relgraph.graph.storage.lookups import Lookups
from relgraph.queries.engine.backend import Backend
from relgraph.queries.engine.results import stop_if_abandoned
from relgraph.queries.engine.rows import Row

SAMPLE_NOTICE = (
    "Sample data: a few real PRs in reworded notes. Do not rely on it for a real cluster."
)

T = TypeVar("T")
RowT = TypeVar("RowT", bound=Row, covariant=True)

_FILTERS = "  # filters\n"


class Query(Generic[RowT]):
    """The file `NAME.rq` beside a module. Declare it with the types of its columns.

    A shortcut gets the same rows from the lookup tables, given them and the query's bindings. It
    is taken where the graph is local and there are no filters.
    """

    def __init__(
        self, module_file: str, name: str, shortcut: Callable[..., Iterable[RowT]] | None = None
    ) -> None:
        self._module_file, self._name, self.shortcut = module_file, name, shortcut

    @cached_property
    def text(self) -> str:
        return Path(self._module_file).with_name(f"{self._name}.rq").read_text("utf-8")

    def bind(self, filters: str, bound: dict[str, list[object]]) -> str:
        # One pass, so that a bound value is never searched for further blanks.
        return re.sub(
            rf"VALUES \?(\w+) \{{\}}|{_FILTERS}",
            lambda blank: values(blank[1], bound[blank[1]]) if blank[1] else filters,
            self.text,
        )


_FORMAT = Query[tuple[int]](__file__, "format")
_PROJECTS = Query[tuple[Iri]](__file__, "projects")
_SAMPLE = Query[tuple[bool]](__file__, "sample")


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
        self._first_runs: dict[Query[Row], Callable[[], str]] = {}
        self._memory = backend.memory()
        # The changes that have been loaded, by IRI.
        self.changes: dict[Iri, Any] = {}

    def remembered(self, key: object, work_out: Callable[[], T]) -> T:
        """A value that depends on the graph alone, so that later questions can use it too."""
        if key not in self._memory:
            self._memory[key] = work_out()
        return cast(T, self._memory[key])

    @property
    def lookups(self) -> Lookups | None:
        """The lookup tables, which only a local graph has."""
        if not (database := self.backend.database):
            return None
        return self.remembered((Lookups, database), lambda: Lookups(database))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def run(
        self, query: Query[RowT], /, filters: str = "", **bindings: Iterable[object]
    ) -> list[RowT]:
        """Run a query, filling each of its empty VALUES blocks. The first may be of any size."""
        bound = {variable: list(terms) for variable, terms in bindings.items()}
        stop_if_abandoned()
        self.stands_for(query, filters, **bound)
        if not all(bound.values()):
            return []
        if query.shortcut and not filters and (tables := self.lookups):
            return list(query.shortcut(tables, **bound))
        first = next(iter(bound), None)
        texts, size = [query.bind(filters, bound)], self.backend.batch_size
        if first and len(bound[first]) > size:
            batches = (bound[first][at : at + size] for at in range(0, len(bound[first]), size))
            texts = [query.bind(filters, bound | {first: batch}) for batch in batches]
        return cast(list[RowT], [row for text in texts for row in self.backend.select(text)])

    def recall(
        self, query: Query[RowT], /, filters: str = "", **bindings: Iterable[object]
    ) -> Sequence[RowT]:
        """Like `run`, but with no filters, later questions get the same rows.

        Bind only what comes from the graph, so that the graph bounds what is kept.
        """
        if filters:
            return self.run(query, filters, **bindings)
        bound = {variable: list(terms) for variable, terms in bindings.items()}
        self.stands_for(query, "", **bound)
        key = query, *map(tuple, bound.values())
        return self.remembered(key, lambda: self.run(query, "", **bound))

    def stands_for(self, query: Query[Row], /, filters: str = "", **bound: list[object]) -> None:
        """Let a query explain the answer."""
        self._first_runs.setdefault(query, partial(query.bind, filters, bound))

    def as_run(self, query: Query[Row]) -> str | None:
        """The text with which a query first ran, if it did."""
        return self._first_runs[query]() if query in self._first_runs else None

    @cached_property
    def format(self) -> int:
        """The format that the graph was built in, which tells what facts it can have."""
        rows = self.recall(_FORMAT)
        return max((version for (version,) in rows), default=0)

    def require_format(self, needed: int, facts: str) -> None:
        if self.format < needed:
            raise RelgraphError(
                f"This graph was built before relgraph read {facts}. Run `relgraph build` again."
            )

    @cached_property
    def is_sample(self) -> bool:
        return bool(self.recall(_SAMPLE))

    @cached_property
    def projects(self) -> list[str]:
        rows = self.recall(_PROJECTS)
        names = sorted(node.removeprefix(GITHUB) for (node,) in rows)
        if not names:
            raise RelgraphError("The graph has no projects.")
        return names
