"""What every route needs: the graph, the limits on queries, and the page around its content."""

import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlencode

import flask
import jinja2
from werkzeug.exceptions import HTTPException
from werkzeug.wsgi import wrap_file

from relgraph import RelgraphError
from relgraph.api.templates import environment
from relgraph.api.toolkit import LimitError, Limits, Result, UnknownNameError, stop_if_abandoned
from relgraph.api.workbench import Workbench

_QUERIES_AT_ONCE = 8

Writer = Callable[[IO[bytes]], None]


@dataclass
class Settings:
    graph: Workbench
    limits: Limits
    # Each query is a process that may grow to the memory limit.
    query_slots: threading.Semaphore = field(
        default_factory=lambda: threading.Semaphore(_QUERIES_AT_ONCE)
    )


def _settings() -> Settings:
    settings: Settings = flask.current_app.config["RELGRAPH"]
    return settings


def graph() -> Workbench:
    return _settings().graph


def _is_sample() -> bool:
    """A page must still show when it is the graph that failed."""
    try:
        return graph().is_sample
    except RelgraphError:
        return False


def run_query(query: str) -> Result:
    settings = _settings()
    deadline = time.monotonic() + settings.limits.seconds + 5
    while not settings.query_slots.acquire(timeout=0.1):
        stop_if_abandoned()
        if time.monotonic() > deadline:
            raise LimitError("Too many queries are running. Try again shortly.")
    try:
        return settings.graph.run(query, settings.limits._replace(keeps_worker=True))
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


def _link_with(**changed: str | None) -> str:
    kept = [pair for pair in flask.request.args.items(multi=True) if pair[0] not in changed]
    return (
        f"{flask.request.path}?{urlencode([pair for pair in (*kept, *changed.items()) if pair[1]])}"
    )


def live() -> dict[str, Any]:
    """What turns a page that could be a file into a page of the explorer."""
    return {"live": True, "args": flask.request.args, "link_with": _link_with}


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
    return (
        503
        if isinstance(error, LimitError)
        else 404
        if isinstance(error, UnknownNameError)
        else 400
    )


def error_page(error: Exception) -> flask.Response:
    message = error.description if isinstance(error, HTTPException) else str(error)
    if flask.request.path == "/sparql":
        return flask.Response(f"{message}\n", status_of(error), mimetype="text/plain")
    return flask.Response(page("error.html", "That did not work", error=message), status_of(error))


def download(content: str | Writer, name: str, form: str) -> flask.Response:
    suffix = {"markdown": "md", "turtle": "ttl", "ntriples": "nt", "table": "txt"}.get(form, form)
    kind = {"json": "application/json", "csv": "text/csv"}.get(form, "text/plain")
    response = (
        flask.Response(content, mimetype=kind)
        if isinstance(content, str)
        else spooled(content, kind)
    )
    response.headers["Content-Disposition"] = f'attachment; filename="{name}.{suffix}"'
    return response
