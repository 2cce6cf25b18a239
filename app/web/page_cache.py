"""Keeps the pages that were last asked for, until the graph or the date changes."""

import threading
from collections.abc import Callable
from datetime import date
from functools import wraps
from typing import Any

import cachetools
import flask
from flask.typing import ResponseReturnValue as Reply

from relgraph.web.context import new_session

_MOST_BYTES = 64 * 2**20
_LOCK = threading.Lock()


def cached_page(view: Callable[..., Reply]) -> Callable[..., Reply]:
    @wraps(view)
    def cached_view(**arguments: Any) -> Reply:
        # A user's own query may ask for the time, or a random number.
        if "query" in flask.request.args:
            return view(**arguments)
        pages: cachetools.LRUCache[object, Any] = new_session().cached(
            cached_page,
            lambda: cachetools.LRUCache(_MOST_BYTES, lambda page: len(page[0]) + page[2]),
        )
        key = flask.request.full_path, date.today()
        with _LOCK:
            page = pages.get(key)
        if page:
            return flask.Response(page[0], headers=page[1])
        response = flask.make_response(view(**arguments))
        if response.status_code == 200 and len(response.data) < _MOST_BYTES // 4:
            with _LOCK:
                pages[key] = response.data, list(response.headers), len(key[0])
        return response

    return cached_view
