"""`/sparql`: the query operation of the SPARQL 1.1 Protocol."""

import re
from functools import partial

import flask
from werkzeug.datastructures import MIMEAccept
from werkzeug.http import parse_accept_header

from relgraph import RelgraphError
from relgraph.exports.tabular.results import standard
from relgraph.graph.rdf.vocabulary import GRAPH
from relgraph.queries.sparql.dataset import Dataset
from relgraph.web.context import allowed_origins, run_in_turn, spooled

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


_DESCRIPTION = """\
PREFIX sd: <http://www.w3.org/ns/sparql-service-description#>
PREFIX formats: <http://www.w3.org/ns/formats/>
CONSTRUCT {{
  <> a sd:Service ; sd:endpoint <> ; sd:supportedLanguage sd:SPARQL11Query ;
    sd:resultFormat formats:SPARQL_Results_JSON, formats:SPARQL_Results_XML,
      formats:SPARQL_Results_CSV, formats:SPARQL_Results_TSV, formats:Turtle, formats:N-Triples,
      formats:RDF_XML, formats:JSON-LD ;
    sd:defaultDataset <#dataset> .
  <#dataset> a sd:Dataset ; sd:defaultGraph <{0}> ; sd:namedGraph <#named> .
  <#named> a sd:NamedGraph ; sd:name <{0}> ; sd:graph <{0}> .
  <{0}> a sd:Graph .
}} {{}}"""


def origin_of(typed: str) -> str:
    """As a browser sends it."""
    origin = typed.strip().lower().removesuffix("/")
    if not re.fullmatch(r"\*|https?://(?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?", origin, re.ASCII):
        raise RelgraphError(f"'{typed}' is not an origin like https://example.org, or *.")
    return re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", origin)


@routes.after_request
def allow_origin(response: flask.Response) -> flask.Response:
    allowed, origin = allowed_origins(), flask.request.origin
    if allowed:
        response.vary.add("Origin")
    if origin and (origin in allowed or "*" in allowed):
        response.access_control_allow_origin = origin if origin in allowed else "*"
        response.headers["Access-Control-Allow-Methods"] = "GET, POST"
        response.headers["Access-Control-Allow-Headers"] = "Accept, Content-Type"
    return response


@routes.route("/sparql", methods=["GET", "POST"])
def sparql() -> flask.Response:
    request = flask.request
    is_bare = request.method != "POST" and not request.args
    overrides = any(request.values.get(f"{part}-graph-uri") for part in ("default", "named"))
    query = _DESCRIPTION.format(GRAPH) if is_bare else _query()
    result = run_in_turn(query, Dataset(request.base_url, overrides))
    types = _GRAPH_TYPES if result.form == "graph" else _RESULT_TYPES
    # Java writes `q=.2`. A charset parameter should not make a type unacceptable.
    asked = parse_accept_header(re.sub(r"q=\.", "q=0.", request.headers.get("Accept", "")))
    accepted = MIMEAccept([(kind.partition(";")[0], q) for kind, q in asked])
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
    named = {
        *request.values.getlist("default-graph-uri"),
        *request.values.getlist("named-graph-uri"),
    }
    if named - {GRAPH, ""}:
        flask.abort(400, f"This endpoint has one graph, {GRAPH}, as its default graph.")
    direct = request.method == "POST" and request.mimetype == _DIRECT
    queries = [request.get_data(as_text=True)] if direct else request.values.getlist("query")
    if len(queries) != 1:
        flask.abort(400, "Give exactly one `query`. The editor is at /editor.")
    return queries[0]
