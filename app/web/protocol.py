"""`/sparql`: the query operation of the SPARQL 1.1 Protocol."""

from functools import partial

import flask
from werkzeug.datastructures import MIMEAccept

from relgraph.api.toolkit import GRAPH, standard
from relgraph.web.context import run_query, spooled

routes = flask.Blueprint("protocol", __name__)

_RESULT_TYPES = {
    "application/sparql-results+json": "json",
    "application/sparql-results+xml": "xml",
    "text/csv": "csv",
    "text/tab-separated-values": "tsv",
    "application/json": "json",
    "application/xml": "xml",
}
_GRAPH_TYPES = {
    "text/turtle": "turtle",
    "application/n-triples": "ntriples",
    "application/rdf+xml": "xml",
    "application/ld+json": "jsonld",
}
_FORM, _DIRECT, _UPDATE = (
    f"application/{name}" for name in ("x-www-form-urlencoded", "sparql-query", "sparql-update")
)


@routes.route("/sparql", methods=["GET", "POST"])
def sparql() -> flask.Response:
    result = run_query(_query())
    types = _GRAPH_TYPES if result.form == "graph" else _RESULT_TYPES
    # A charset parameter should not make a type unacceptable.
    accepted = MIMEAccept(
        [(kind.partition(";")[0], q) for kind, q in flask.request.accept_mimetypes]
    )
    chosen = accepted.best_match(types) if accepted else next(iter(types))
    if not chosen:
        flask.abort(406, f"This result is available as: {', '.join(types)}.")
    response = spooled(partial(standard, result, types[chosen]), chosen)
    response.vary.add("Accept")
    return response


def _query() -> str:
    request = flask.request
    if "update" in request.values or request.mimetype == _UPDATE:
        flask.abort(403, "Updates are refused: the graph is read-only.")
    if request.method == "POST" and request.mimetype not in (_FORM, _DIRECT):
        flask.abort(415, f"Send the query as {_FORM} or {_DIRECT}.")
    if "named-graph-uri" in request.values or set(request.values.getlist("default-graph-uri")) - {
        GRAPH,
        "",
    }:
        flask.abort(400, f"This endpoint has one graph, {GRAPH}, as its default graph.")
    direct = request.method == "POST" and request.mimetype == _DIRECT
    queries = [request.get_data(as_text=True)] if direct else request.values.getlist("query")
    if len(queries) != 1:
        flask.abort(400, "Give exactly one `query`. The editor is at /editor.")
    return queries[0]
