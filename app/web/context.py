"""What every route needs: the graph, the limits on queries, and the page around its content."""

import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import IO, Any
from urllib.parse import quote_plus, urlencode

import flask
import jinja2
from werkzeug.exceptions import HTTPException, MethodNotAllowed
from werkzeug.wsgi import wrap_file

from relgraph import RelgraphError
from relgraph.exports.html.pages import environment
from relgraph.graph.rdf.vocabulary import release_iri
from relgraph.queries.sparql.dataset import AS_WRITTEN, Dataset
from relgraph.queries.sparql.results import Limits, Result
from relgraph.queries.sparql.running import run_query
from relgraph.queries.store.connection import Connection
from relgraph.queries.store.limits import LimitError, stop_if_abandoned
from relgraph.queries.store.names import NoSuchNameError, UnknownNameError, noun
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import WhichProjectError

_QUERIES_AT_ONCE = 8
_MENU = {
    "Status": "/status",
    "Upgrade": "/ask/upgrade",
    "Audit": "/audit",
    "Graph": "/view",
    "Reports": "/report/sig",
    "SPARQL": "/editor",
}

Writer = Callable[[IO[bytes]], None]


@dataclass
class Settings:
    connection: Connection
    limits: Limits
    # The sites whose scripts may read /sparql.
    origins: list[str]
    # Each query is a process that may grow to the memory limit.
    query_slots: threading.Semaphore = field(
        default_factory=lambda: threading.Semaphore(_QUERIES_AT_ONCE)
    )


def _settings() -> Settings:
    settings: Settings = flask.current_app.config["RELGRAPH"]
    return settings


def allowed_origins() -> list[str]:
    return _settings().origins


def new_session() -> Session:
    """Each has notes of its own, and all of a request read one build of the graph."""
    if "backend" not in flask.g:
        flask.g.backend = _settings().connection.current()
    return Session(flask.g.backend)


def _is_sample() -> bool:
    """A page must still show when it is the graph that failed."""
    try:
        return new_session().is_sample
    except RelgraphError:
        return False


def run_in_turn(query: str, dataset: Dataset = AS_WRITTEN) -> Result:
    settings = _settings()
    deadline = time.monotonic() + settings.limits.seconds + 5
    while not settings.query_slots.acquire(timeout=0.1):
        stop_if_abandoned()
        if time.monotonic() > deadline:
            raise LimitError("Too many queries are running. Try again shortly.")
    try:
        limits = settings.limits._replace(keeps_worker=True)
        return run_query(settings.connection.current(), query, limits, dataset)
    finally:
        settings.query_slots.release()


def spooled(write: Writer, kind: str) -> flask.Response:
    """A response that may be too large to hold in memory."""
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(tempfile.TemporaryFile())
        write(file)
        length = file.tell()
        file.seek(0)
        unless_sent.pop_all()
    body = wrap_file(flask.request.environ, file)
    headers = {"Content-Length": str(length)}
    return flask.Response(body, mimetype=kind, headers=headers, direct_passthrough=True)


@lru_cache(maxsize=2**15)
def _node_url(thing: object, project: str | None = None) -> str:
    return f"/node?{urlencode({'thing': thing} | ({'project': project} if project else {}))}"


def link_with(**changed: object) -> str:
    kept = [pair for pair in flask.request.args.items(multi=True) if pair[0] not in changed]
    return (
        f"{flask.request.path}?{urlencode([pair for pair in (*kept, *changed.items()) if pair[1]])}"
    )


def _report_url(period: str, kind: str, name: str = "") -> str:
    """Another report, of the same period."""
    return f"/report/{kind}?{'&'.join(filter(None, [name and f'name={quote_plus(name)}', period]))}"


def live() -> dict[str, Any]:
    """What turns a page that could be a file into a page of the explorer."""
    args = flask.request.args
    period = {key: args[key] for key in ("since", "until", "year", "project") if args.get(key)}
    return {
        "live": True,
        "menu": _MENU,
        "home_url": "/",
        "search_url": "/search",
        "asset_url": "/assets/{}".format,
        "view_url": lambda node=None: f"/view?{urlencode({'thing': node})}" if node else "/view",
        "status_url": lambda project, version: (
            f"/status?{urlencode({'version': version, 'project': project})}"
        ),
        "plan_url": lambda project, old, new: (
            f"/ask/upgrade?{urlencode({'from': old, 'to': new, 'project': project}, safe='/')}"
        ),
        "args": args,
        "link_with": link_with,
        "node_url": _node_url,
        "release_url": lambda project, version: _node_url(release_iri(project, version)),
        "request_query": urlencode(list(args.items(multi=True))),
        "report_url": partial(_report_url, urlencode(period)),
    }


@cache
def _environment() -> jinja2.Environment:
    shared = environment()
    assert shared.loader
    own = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    return shared.overlay(loader=jinja2.ChoiceLoader([own, shared.loader]))


def page(template: str, title: str, **context: Any) -> str:
    return (
        _environment()
        .get_template(template)
        .render(context, title=title, sample=_is_sample(), **live())
    )


def status_of(error: Exception) -> int:
    if isinstance(error, HTTPException):
        return error.code or 500
    if isinstance(error, LimitError):
        return 503
    return 404 if isinstance(error, UnknownNameError) else 400


def help_with(error: Exception, typed: str) -> dict[str, Any]:
    """What went wrong, and links to what may have been meant."""
    message, choices = str(error), []
    if isinstance(error, NoSuchNameError):
        message = error.problem
        choices = [(f"{one.label} ({noun(one.kind)})", _node_url(one.iri)) for one in error.near]
    elif isinstance(error, WhichProjectError) and typed:
        message = f"{error.problem} Choose one of these projects."
        choices = [(name, _node_url(typed, name)) for name in error.projects]
    return {"error": message, "choices": choices}


def error_page(error: Exception) -> flask.Response:
    is_http = isinstance(error, HTTPException)
    message = error.description if isinstance(error, HTTPException) else str(error)
    if flask.request.path == "/sparql":
        response = flask.Response(f"{message}\n", status_of(error), mimetype="text/plain")
    else:
        advice: dict[str, Any] = {"error": message, "choices": []}
        if not is_http and flask.request.path == "/node":
            advice = help_with(error, flask.request.args.get("thing", ""))
        response = flask.Response(
            page("error.html", "That did not work", **advice), status_of(error)
        )
    if isinstance(error, MethodNotAllowed):
        response.allow.update(sorted(error.valid_methods or ()))
    return response


def download(content: str | Writer, name: str, form: str) -> flask.Response:
    form = form.removesuffix("-full")
    suffix = {"markdown": "md", "turtle": "ttl", "ntriples": "nt", "table": "txt"}.get(form, form)
    kind = {"json": "application/json", "csv": "text/csv"}.get(form, "text/plain")
    response = (
        flask.Response(content, mimetype=kind)
        if isinstance(content, str)
        else spooled(content, kind)
    )
    response.headers["Content-Disposition"] = f'attachment; filename="{name}.{suffix}"'
    return response
