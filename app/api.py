"""The Python API. Whatever is slow to import is imported where it is used."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from relgraph.graph.errors import RelgraphError
from relgraph.graph.store import cache_folder, graph_folder
from relgraph.graph.vocabulary import GRAPH, PREFIXES
from relgraph.queries import catalogue
from relgraph.queries.backend import Backend, LocalBackend
from relgraph.queries.filters import Filters
from relgraph.queries.session import Session

if TYPE_CHECKING:
    import networkx
    import rdflib

    from relgraph.graph.pipeline import BuildSummary

PathLike = str | os.PathLike[str]


def fetched_folder() -> Path:
    return cache_folder() / "kubernetes"


def default_sources() -> list[Path]:
    if not any((fetched_folder() / "CHANGELOG").glob("*.md")):
        raise RelgraphError(
            "No source was given and nothing has been fetched. Give files or folders, or run "
            "`relgraph fetch` first."
        )
    return [fetched_folder()]


def build(
    sources: PathLike | Iterable[PathLike] = (),
    graph: PathLike | None = None,
    *,
    release: str | None = None,
    corrections: PathLike | None = None,
    progress: Callable[[str], None] | None = None,
) -> "BuildSummary":
    """Read release notes, and replace the graph stored in the folder `graph`.

    A source is a file, a folder or `-`, optionally after `OWNER/REPO=`. With none, the files of
    `relgraph fetch` are read. `release` is the version of any notes that do not name theirs.
    """
    from relgraph.graph.pipeline import build_graph

    given = [sources] if isinstance(sources, str | os.PathLike) else list(sources)
    return build_graph(
        given or default_sources(),
        graph_folder(graph),
        release,
        Path(corrections) if corrections else None,
        progress or (lambda _: None),
    )


def open(
    graph: PathLike | None = None, *, endpoint: str | None = None, named_graph: str = GRAPH
) -> "Graph":
    """Open the graph stored in a folder, or one that was pushed to a SPARQL endpoint."""
    if endpoint:
        from relgraph.queries.endpoint import Endpoint

        return Graph(Endpoint(endpoint, named_graph))
    return Graph(LocalBackend(graph_folder(graph)))


class Graph:
    """A stored graph, from `relgraph.open`. It follows its folder when that is built again."""

    backports = catalogue.backports
    contains = catalogue.contains
    upgrade = catalogue.upgrade
    gaps = catalogue.gaps
    search = catalogue.search
    show = catalogue.show
    history = catalogue.history
    cves = catalogue.cves
    experts = catalogue.experts
    collaborators = catalogue.collaborators
    path = catalogue.path
    stats = catalogue.stats

    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def _session(self) -> Session:
        if isinstance(self._backend, LocalBackend) and not self._backend.is_current():
            self._backend = LocalBackend(self._backend.folder)
        return Session(self._backend)

    def _ntriples(self, filters: Filters) -> bytes:
        from relgraph.exports.subgraph import filtered

        session = self._session()
        if not isinstance(session.backend, LocalBackend):
            raise RelgraphError("This needs the stored graph, not an endpoint.")
        return filtered(session, session.backend.index.stored.read(), filters)

    def sparql(
        self, query: str, *, timeout: float = 120, allow_service: bool = False
    ) -> "list[dict[str, Any]] | bool | rdflib.Graph":
        """Run SPARQL: a dict for each row of a SELECT, a bool for ASK, else an rdflib graph."""
        from relgraph.queries.sparql import Limits, run_sparql

        limits = Limits(seconds=timeout, allow_service=allow_service)
        result = run_sparql(self._session().backend, query, limits)
        if result.form == "graph":
            return _rdflib_graph(result.data)
        header, rows = result.table()
        if result.form == "ask":
            return bool(rows[0][0])
        return [dict(zip(header, row, strict=True)) for row in rows]

    def to_rdflib(self, **filters: Unpack[Filters]) -> "rdflib.Graph":
        """The graph, or the part that the filters choose, in memory."""
        return _rdflib_graph(self._ntriples(filters))

    def to_networkx(self, **filters: Unpack[Filters]) -> "networkx.MultiDiGraph[str]":
        """Nodes are IRIs, with their literals as attributes. Each edge has a `relation`."""
        from relgraph.exports.formats.property_graph import to_networkx

        return to_networkx(self._ntriples(filters))

    def export(self, path: PathLike, **filters: Unpack[Filters]) -> list[Path]:
        """Write the graph in the format that the file's name tells. Returns the files written."""
        from relgraph.exports.formats import writer_for

        return writer_for(Path(path))(self._ntriples(filters), Path(path))

    def view(self, *things: str | int, max_nodes: int = 80, **filters: Unpack[Filters]) -> str:
        """The HTML page of a graph view. With no things and no filters, the overview."""
        from relgraph.exports.views.page import scene_for, write_view

        session = self._session()
        return write_view(session, scene_for(session, things, filters, max_nodes))

    def report(
        self,
        kind: str,
        name: str | None = None,
        *,
        since: str | None = None,
        until: str | None = None,
        year: int | None = None,
        project: str | None = None,
        format: str = "markdown",
    ) -> str:
        """The report of an `author`, `sig` or `component`; with no name, a ranking of them all."""
        from relgraph.exports.reports import write_report
        from relgraph.queries.reporting import make_report

        return write_report(
            make_report(self._session(), kind, name, since, until, year, project), format
        )


def _rdflib_graph(ntriples: bytes) -> "rdflib.Graph":
    import rdflib

    graph = rdflib.Graph()
    graph.bind("rg", PREFIXES["rg"])
    return graph.parse(data=ntriples, format="nt")
