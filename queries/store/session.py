"""One question's conversation with the graph: it binds and runs queries, and gathers caveats."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar, cast

from relgraph.graph.rdf.vocabulary import GITHUB, Iri, release_iri
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.store.backends.backend import Backend
from relgraph.queries.store.backends.rows import Row
from relgraph.queries.store.limits import stop_if_abandoned
from relgraph.queries.store.lookups import Lookups
from relgraph.queries.store.query import Query, RowT

SAMPLE_NOTICE = (
    "Sample data: a few real PRs in reworded notes. Do not rely on it for a real cluster."
)

T = TypeVar("T")


_FORMAT = Query[tuple[int]]("format")
_PROJECTS = Query[tuple[Iri]]("projects")
_SAMPLE = Query[tuple[bool]]("sample")


class Session:
    def __init__(self, backend: Backend, *, shares_changes: bool = True) -> None:
        """A caller that may alter its rows must not share their changes with later questions."""
        self.backend = backend
        # How the input was read, and what the answer cannot know.
        self.notes: list[str] = []
        # Further notes, for an answer that turns out to have no rows.
        self.if_empty: list[str] = []
        self._first_runs: dict[Query[Row], Callable[[], str]] = {}
        self._cache = backend.cache()
        # The changes that have been loaded, by IRI.
        self.changes: dict[Iri, Any] = self.cached("changes", dict) if shares_changes else {}
        # For this question only, as users' files can name any number of things.
        self.lifecycles: dict[Any, Any] = {}
        # By project. A caller that asks only about the graph's own releases may share these.
        self.targets: dict[str, Any] = {}

    def cached(self, key: object, work_out: Callable[[], T]) -> T:
        """A value that depends on the graph alone, so that later questions can use it too."""
        if key not in self._cache:
            self._cache[key] = work_out()
        return cast(T, self._cache[key])

    @property
    def lookups(self) -> Lookups | None:
        """The lookup tables, which only a local graph has."""
        if not (database := self.backend.database):
            return None
        return self.cached((Lookups, database), lambda: Lookups(database))

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def run(
        self, query: Query[RowT], /, filters: str = "", **bindings: Iterable[object]
    ) -> list[RowT]:
        """Run a query, filling each of its empty VALUES blocks. The first may be of any size."""
        bound = {variable: list(terms) for variable, terms in bindings.items()}
        stop_if_abandoned()
        self.explain_by(query, filters, **bound)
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

    def run_cached(
        self, query: Query[RowT], /, filters: str = "", **bindings: Iterable[object]
    ) -> Sequence[RowT]:
        """Like `run`, but with no filters, later questions get the same rows.

        Bind only what comes from the graph, so that the graph bounds what is kept.
        """
        if filters:
            return self.run(query, filters, **bindings)
        bound = {variable: list(terms) for variable, terms in bindings.items()}
        self.explain_by(query, "", **bound)
        key = query, *map(tuple, bound.values())
        return self.cached(key, lambda: self.run(query, "", **bound))

    def rows_of_releases(self, query: Query[RowT], project: str) -> list[RowT]:
        """Those whose first column is one of its releases. A join with the project is slower."""
        prefix = release_iri(project, "")
        return [row for row in self.run_cached(query) if str(row[0]).startswith(prefix)]

    def explain_by(self, query: Query[Row], /, filters: str = "", **bound: list[object]) -> None:
        """Let a query explain the answer."""
        self._first_runs.setdefault(query, partial(query.bind, filters, bound))

    def as_run(self, query: Query[Row]) -> str | None:
        """The text with which a query first ran, if it did."""
        return self._first_runs[query]() if query in self._first_runs else None

    @cached_property
    def format(self) -> int:
        """The format that the graph was built in, which tells what facts it can have."""
        return max((version for (version,) in self.run_cached(_FORMAT)), default=0)

    def lacks(self, needed: int, facts: str) -> str | None:
        """What to say if the graph is of a format from before these facts."""
        if self.format >= needed:
            return None
        return f"This graph was built before relgraph read {facts}. Run `relgraph build` again."

    def require_format(self, needed: int, facts: str) -> None:
        if reason := self.lacks(needed, facts):
            raise RelgraphError(reason)

    @cached_property
    def is_sample(self) -> bool:
        return bool(self.run_cached(_SAMPLE))

    @cached_property
    def projects(self) -> list[str]:
        rows = self.run_cached(_PROJECTS)
        names = sorted(node.removeprefix(GITHUB) for (node,) in rows)
        if not names:
            raise RelgraphError("The graph has no projects.")
        return names
