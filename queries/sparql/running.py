"""Runs a user's query, which may be anything, on either kind of back end."""

from typing import TYPE_CHECKING, cast

from relgraph.graph.rdf.vocabulary import GRAPH
from relgraph.queries.sparql.dataset import AS_WRITTEN, Dataset, on_default_graph
from relgraph.queries.sparql.results import Limits, Result
from relgraph.queries.store.backends.backend import Backend
from relgraph.queries.store.backends.local import LocalBackend

if TYPE_CHECKING:
    from relgraph.queries.store.backends.endpoint import Endpoint

_REOPENINGS = 8


def run_query(
    backend: Backend, query: str, limits: Limits, dataset: Dataset = AS_WRITTEN
) -> Result:
    from relgraph.queries.sparql.supervisor import IndexUnreadableError, in_worker

    if not isinstance(backend, LocalBackend):
        form = in_worker(None, query, limits, backend.named_graph, dataset).form
        adapted = on_default_graph(query, [backend.named_graph, GRAPH])
        return Result(
            form, cast("Endpoint", backend).ask(adapted, form, limits.seconds, limits.result_mb)
        )
    # A build can remove the index just before the worker opens it, and so can the next one.
    for _ in range(_REOPENINGS):
        try:
            return in_worker(str(backend.index.path), query, limits, GRAPH, dataset)
        except IndexUnreadableError:
            backend.repair()
    return in_worker(str(backend.index.path), query, limits, GRAPH, dataset)
