"""Keeps the pages that were last asked for, until the graph or the date changes."""

import threading
from collections.abc import Callable
from datetime import date
from functools import wraps
from typing import Any

import cachetools
import flask
from flask.typing import ResponseReturnValue as Reply

from relgraph.web.context import graph

_ROOM = 64 * 2**20
_LOCK = threading.Lock()


def kept(view: Callable[..., Reply]) -> Callable[..., Reply]:
    @wraps(view)
    def keeping(**arguments: Any) -> Reply:
        # A user's own query may ask for the time, or a random number.
        if "query" in flask.request.args:
            return view(**arguments)
        pages: cachetools.LRUCache[object, Any] = graph().remembered(
            kept, lambda: cachetools.LRUCache(_ROOM, lambda page: len(page[0]) + page[2])
        )
        key = flask.request.full_path, date.today()
        with _LOCK:
            page = pages.get(key)
        if page:
            return flask.Response(page[0], headers=page[1])
        response = flask.make_response(view(**arguments))
        if response.status_code == 200 and len(response.data) < _ROOM // 4:
            with _LOCK:
                pages[key] = response.data, list(response.headers), len(key[0])
        return response

    return keeping
