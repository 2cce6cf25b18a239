"""Runs queries on a triple store that holds a pushed graph. A short reply is always an error."""

import json
import re
from typing import Any

import pyoxigraph

from relgraph.graph.errors import RelgraphError
from relgraph.graph.rdf.vocabulary import FORMAT_VERSION, GRAPH
from relgraph.queries.engine.dataset import AS_WRITTEN, Dataset, on_default_graph
from relgraph.queries.engine.results import LimitError, Limits, Result
from relgraph.queries.engine.rows import Row
from relgraph.queries.engine.session import Session, with_prefixes
from relgraph.queries.engine.supervisor import in_worker
from relgraph.queries.engine.triple_store import TripleStore

_PROLOGUE = re.compile(r"(?i)(?:\s+|#.*|PREFIX\s*[\w.-]*:\s*<[^<>]*>|BASE\s*<[^<>]*>)*+")


class Endpoint:
    batch_size = 400
    database = None

    def __init__(self, url: str, named_graph: str = GRAPH) -> None:
        self.store, self.named_graph = TripleStore(url), named_graph
        stored_format = Session(self).format
        if not stored_format:
            raise RelgraphError(
                f"{url} has no complete graph named {named_graph}. Load one with `relgraph push`."
            )
        if stored_format > FORMAT_VERSION:
            raise RelgraphError(f"The graph at {url} has format {stored_format}. Upgrade relgraph.")

    def memory(self) -> dict[object, object]:
        # The store may be pushed to again at any time.
        return {}

    def select(self, query: str) -> list[Row]:
        return self._ask(query, "select", Limits()).table()[1]

    def run(self, query: str, limits: Limits, dataset: Dataset = AS_WRITTEN) -> Result:
        form = in_worker(None, query, limits, self.named_graph, dataset).form
        return self._ask(on_default_graph(query, [self.named_graph, GRAPH]), form, limits)

    def _ask(self, query: str, form: str, limits: Limits) -> Result:
        accept = (
            "text/turtle, application/n-triples"
            if form == "graph"
            else "application/sparql-results+json"
        )
        response = self.store.send(
            "POST",
            limits.seconds,
            data={"query": with_prefixes(query), "default-graph-uri": self.named_graph},
            headers={"Accept": accept},
        )
        if len(response.content) > limits.result_mb * 2**20:
            raise LimitError(f"The reply is over the result size limit of {limits.result_mb} MB.")
        # Virtuoso marks a reply that hit its row or time limit, and still says 200.
        if (
            "X-SPARQL-MaxRows" in response.headers
            or "X-SQL-State" in response.headers
            or response.status_code == 206
        ):
            raise self._capped()
        try:
            if form == "graph":
                triples = pyoxigraph.parse(response.content, pyoxigraph.RdfFormat.TURTLE)
                return Result(
                    form,
                    pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.N_TRIPLES) or b"",
                )
            reply = _standard_json(json.loads(response.content), form)
            result = Result(form, json.dumps(reply).encode())
            count = len(result.table()[1])
        except (ValueError, SyntaxError, LookupError, TypeError, AttributeError) as error:
            raise RelgraphError(
                f"{self.store.url}: the reply is cut off, or is not SPARQL results."
            ) from error
        if count and count % 50 == 0 and count < self._count(query, limits):
            raise self._capped()
        return result

    def _capped(self) -> RelgraphError:
        return RelgraphError(
            f"{self.store.url} capped its reply, so the answer would be incomplete. Raise the "
            "store's row or time limit (in Virtuoso: ResultSetMaxRows, MaxQueryExecutionTime)."
        )

    def _count(self, query: str, limits: Limits) -> int:
        """How many rows there really are. Some stores cap replies at a round number, unmarked."""
        prologue = _PROLOGUE.match(query)
        assert prologue
        body = query[prologue.end() :]
        if re.search(r"(?i)\bFROM\s*(NAMED|<)", body):
            return 0
        counting = f"{prologue[0]}SELECT (COUNT(*) AS ?relgraphRows) {{ {{ {body}\n}} }}"
        return int(self._ask(counting, "select", limits).table()[1][0][0] or 0)


def _standard_json(reply: dict[str, Any], form: str) -> dict[str, Any]:
    """Virtuoso answers ASK with a binding, and calls a literal with a datatype `typed-literal`."""
    if form == "ask":
        if "boolean" in reply:
            return {"head": {}, "boolean": reply["boolean"]}
        values = [term["value"] for row in reply["results"]["bindings"] for term in row.values()]
        return {"head": {}, "boolean": values in (["1"], ["true"])}
    rows = reply["results"]["bindings"]
    for term in (term for row in rows for term in row.values()):
        if term["type"] == "typed-literal":
            term["type"] = "literal"
        if term.get("datatype", "").endswith("#boolean"):
            term["value"] = {"1": "true", "0": "false"}.get(term["value"], term["value"])
    return {"head": {"vars": reply["head"]["vars"]}, "results": {"bindings": rows}}
