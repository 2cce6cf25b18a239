"""Opens a graph: the one stored in a folder, or one that was pushed to a triple store."""

import os

from relgraph.graph.rdf.vocabulary import FORMAT_VERSION, GRAPH
from relgraph.graph.storage.store import graph_folder
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.store.backends.backend import Backend
from relgraph.queries.store.backends.local import LocalBackend
from relgraph.queries.store.session import Session


class Connection:
    def __init__(
        self,
        folder: str | os.PathLike[str] | None,
        endpoint: str | None = None,
        named_graph: str | None = None,
    ) -> None:
        self._backend = (
            _endpoint(endpoint, named_graph or GRAPH)
            if endpoint
            else LocalBackend(graph_folder(folder))
        )

    def current(self) -> Backend:
        """The graph as it is now: its folder may have been built again."""
        if isinstance(self._backend, LocalBackend) and not self._backend.is_current():
            self._backend = LocalBackend(self._backend.folder)
        return self._backend


def _endpoint(url: str, named_graph: str) -> Backend:
    from relgraph.queries.store.backends.endpoint import Endpoint

    endpoint = Endpoint(url, named_graph)
    stored_format = Session(endpoint).format
    if not stored_format:
        raise RelgraphError(
            f"{url} has no complete graph named {named_graph}. Load one with `relgraph push`."
        )
    if stored_format > FORMAT_VERSION:
        raise RelgraphError(f"The graph at {url} has format {stored_format}. Upgrade relgraph.")
    return endpoint


def stored_triples(session: Session) -> bytes:
    if not isinstance(session.backend, LocalBackend):
        raise RelgraphError("This needs the stored graph, not an endpoint.")
    return session.backend.index.stored.read()
