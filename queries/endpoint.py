"""Runs queries on a triple store that holds a pushed graph. A short reply is always an error."""

import json
import os
import re
from typing import Any
from urllib.parse import urlsplit

import pyoxigraph
import requests
from requests.auth import HTTPBasicAuth, HTTPDigestAuth

from relgraph.graph.errors import RelgraphError
from relgraph.graph.text import excerpt
from relgraph.graph.vocabulary import FORMAT_VERSION, GRAPH
from relgraph.queries.backend import Row
from relgraph.queries.session import Session, with_prefixes
from relgraph.queries.sparql import LimitError, Limits, Result

_CONNECT_SECONDS = 10
_PROLOGUE = re.compile(r"(?i)(?:\s+|#.*|PREFIX\s*[\w.-]*:\s*<[^<>]*>|BASE\s*<[^<>]*>)*+")


class Store:
    """HTTP to a triple store, with credentials from the environment."""

    def __init__(self, url: str) -> None:
        try:
            parts = urlsplit(url)
        except ValueError:
            parts = urlsplit("")
        if parts.username or parts.password:
            raise RelgraphError(
                "Put credentials in RELGRAPH_USER and RELGRAPH_PASSWORD, not in the URL."
            )
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise RelgraphError(f"'{excerpt(url)}' is not an http or https address.")
        self.url = url
        self.http = requests.Session()
        if token := os.environ.get("RELGRAPH_TOKEN"):
            self.http.headers["Authorization"] = f"Bearer {token.strip()}"

    def send(self, method: str, seconds: float, **options: Any) -> requests.Response:
        options |= {"timeout": (_CONNECT_SECONDS, seconds), "allow_redirects": False}
        try:
            response = self.http.request(method, self.url, **options)
            user = os.environ.get("RELGRAPH_USER")
            if response.status_code == 401 and user and not self.http.auth:
                # The server's challenge says which scheme it takes.
                digest = "digest" in response.headers.get("WWW-Authenticate", "").lower()
                password = os.environ.get("RELGRAPH_PASSWORD", "")
                self.http.auth = (
                    HTTPDigestAuth(user, password)
                    if digest
                    else HTTPBasicAuth(user.encode(), password.encode())
                )
                response = self.http.request(method, self.url, **options)
        except requests.Timeout as error:
            raise LimitError(f"{self.url} did not answer within {seconds:g} s.") from error
        except requests.RequestException as error:
            cut_off = isinstance(error, requests.exceptions.ChunkedEncodingError)
            cause = (
                "the reply was cut off" if cut_off else "cannot connect, or the connection broke"
            )
            raise RelgraphError(f"{self.url}: {cause}.") from error
        if response.status_code in (401, 403):
            raise RelgraphError(
                f"{self.url} refused the credentials (HTTP {response.status_code}). Set "
                "RELGRAPH_USER and RELGRAPH_PASSWORD, or RELGRAPH_TOKEN."
            )
        if response.status_code >= 300:
            detail = response.headers.get("Location") or excerpt(response.text, 300)
            raise RelgraphError(f"{self.url} answered HTTP {response.status_code}: {detail}")
        return response


class Endpoint:
    batch_size = 400

    def __init__(self, url: str, named_graph: str = GRAPH) -> None:
        self.store, self.named_graph = Store(url), named_graph
        formats = [version for (version,) in Session(self).run("lookups/format")]
        if not formats:
            raise RelgraphError(
                f"{url} has no complete graph named {named_graph}. Load one with `relgraph push`."
            )
        if max(formats) > FORMAT_VERSION:
            raise RelgraphError(f"The graph at {url} has format {max(formats)}. Upgrade relgraph.")

    def memory(self) -> dict[object, Any]:
        # The store may be pushed to again at any time.
        return {}

    def select(self, query: str) -> list[Row]:
        return self.run(query, "select", Limits()).table()[1]

    def run(self, query: str, form: str, limits: Limits) -> Result:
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
        return int(self.run(counting, "select", limits).table()[1][0][0])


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
