"""The local explorer and SPARQL endpoint: a read-only Flask application."""

import logging
from collections.abc import Callable, Sequence
from typing import Any

import flask
import waitress.server
from werkzeug.exceptions import HTTPException

from relgraph import RelgraphError
from relgraph.graph.support.errors import reason
from relgraph.queries.sparql.results import Limits
from relgraph.queries.store.connection import Connection
from relgraph.queries.store.limits import has_left
from relgraph.web import auditing, editor, explorer, protocol, reporting, things
from relgraph.web.context import Settings, error_page

_LARGEST_REQUEST = 2**20
_SERVER_OPTIONS: dict[str, Any] = {
    "threads": 32,
    "max_request_body_size": _LARGEST_REQUEST,
    # A larger request or page would pass through a temporary file, and pasted text must not.
    "inbuf_overflow": 2 * _LARGEST_REQUEST,
    "outbuf_overflow": 8 * _LARGEST_REQUEST,
    # Clients leave connections open, and by default a hundred idle ones stall the rest.
    "connection_limit": 800,
    "asyncore_use_poll": True,
    "channel_timeout": 10,
    "cleanup_interval": 2,
    # Only a connection that is still being read shows that its client has left.
    "channel_request_lookahead": 1,
}
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def create_app(
    connection: Connection, limits: Limits, hosts: list[str], origins: Sequence[str] = ()
) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=None)
    app.config.update(
        RELGRAPH=Settings(connection, limits, [*map(protocol.origin_of, origins)]),
        MAX_CONTENT_LENGTH=_LARGEST_REQUEST,
        MAX_FORM_MEMORY_SIZE=_LARGEST_REQUEST,
    )
    for module in (auditing, editor, explorer, protocol, reporting, things):
        app.register_blueprint(module.routes)
    allowed = {name.strip("[]").lower() for name in (*_LOOPBACK, *hosts)}

    @app.before_request
    def check_host() -> flask.Response | None:
        """A page elsewhere could otherwise reach this server by pointing its own name at it."""
        host = flask.request.headers.get("Host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name in allowed:
            return None
        return flask.Response(
            "This host name is not allowed; see --allow-host.\n", 400, mimetype="text/plain"
        )

    @app.before_request
    def watch_client() -> None:
        has_left.set(flask.request.environ.get("waitress.client_disconnected", bool))

    @app.teardown_request
    def forget_client(_: BaseException | None) -> None:
        has_left.set(bool)

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    app.register_error_handler(RelgraphError, error_page)
    app.register_error_handler(HTTPException, error_page)
    return app


def listen(app: flask.Flask, host: str, port: int, announce: Callable[[str], None]) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        server = waitress.server.create_server(app, host=host, port=port, **_SERVER_OPTIONS)
    except (OSError, ValueError) as error:
        cause = reason(error) if isinstance(error, OSError) else "no such address"
        raise RelgraphError(f"Cannot listen on {host}:{port}: {cause}.") from error
    bound = (
        getattr(server, "effective_port", None)
        or getattr(server, "effective_listen", [(host, port)])[0][1]
    )
    announce(f"http://{f'[{host}]' if ':' in host else host}:{bound}/")
    server.run()
