"""Runs queries on a triple store that holds a pushed graph. A short reply is always an error."""

import json
import re
from typing import Any

import pyoxigraph

from relgraph.graph.rdf.vocabulary import GRAPH
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.store.backends.backend import with_prefixes
from relgraph.queries.store.backends.rows import Row, json_table
from relgraph.queries.store.backends.triple_store import TripleStore
from relgraph.queries.store.limits import DEFAULT_MB, DEFAULT_SECONDS, LimitError

_PROLOGUE = re.compile(r"(?i)(?:\s+|#.*|PREFIX\s*[\w.-]*:\s*<[^<>]*>|BASE\s*<[^<>]*>)*+")


class Endpoint:
    batch_size = 400
    database = None

    def __init__(self, url: str, named_graph: str = GRAPH) -> None:
        self.store, self.named_graph = TripleStore(url), named_graph

    def cache(self) -> dict[object, object]:
        # The store may be pushed to again at any time.
        return {}

    def select(self, query: str) -> list[Row]:
        return json_table(self.ask(query, "select"))[1]

    def ask(
        self, query: str, form: str, seconds: float = DEFAULT_SECONDS, most_mb: int = DEFAULT_MB
    ) -> bytes:
        """W3C JSON, or N-Triples where the form is "graph"."""
        accept = (
            "text/turtle, application/n-triples"
            if form == "graph"
            else "application/sparql-results+json"
        )
        response = self.store.send(
            "POST",
            seconds,
            data={"query": with_prefixes(query), "default-graph-uri": self.named_graph},
            headers={"Accept": accept},
        )
        if len(response.content) > most_mb * 2**20:
            raise LimitError(f"The reply is over the result size limit of {most_mb} MB.")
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
                return pyoxigraph.serialize(triples, format=pyoxigraph.RdfFormat.N_TRIPLES) or b""
            reply = _standard_json(json.loads(response.content), form)
            result = json.dumps(reply).encode()
            count = len(json_table(result)[1])
        except (ValueError, SyntaxError, LookupError, TypeError, AttributeError) as error:
            raise RelgraphError(
                f"{self.store.url}: the reply is cut off, or is not SPARQL results."
            ) from error
        if count and count % 50 == 0 and count < self._count(query, seconds):
            raise self._capped()
        return result

    def _capped(self) -> RelgraphError:
        return RelgraphError(
            f"{self.store.url} capped its reply, so the answer would be incomplete. Raise the "
            "store's row or time limit (in Virtuoso: ResultSetMaxRows, MaxQueryExecutionTime)."
        )

    def _count(self, query: str, seconds: float) -> int:
        """How many rows there really are. Some stores cap replies at a round number, unmarked."""
        prologue = _PROLOGUE.match(query)
        assert prologue
        body = query[prologue.end() :]
        if re.search(r"(?i)\bFROM\s*(NAMED|<)", body):
            return 0
        counting = f"{prologue[0]}SELECT (COUNT(*) AS ?relgraphRows) {{ {{ {body}\n}} }}"
        return int(json_table(self.ask(counting, "select", seconds))[1][0][0] or 0)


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
