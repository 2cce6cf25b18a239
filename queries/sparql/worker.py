"""The process that runs users' queries: jobs on stdin, results on stdout, verdicts on stderr.

It runs as a script and imports nothing of relgraph, to start fast.
"""

import json
import os
import queue
import re
import sys
import threading
from functools import lru_cache
from typing import Any

import pyoxigraph

SYNTAX, TOO_LARGE, UNREADABLE, FAILED = "syntax", "too large", "unreadable", "failed"

_SERVICE = re.compile("(?<=s)e(?=rvice)", re.I)
_INERT = (
    r'"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|"(?:[^"\\\n]|\\.)*"|\'(?:[^\'\\\n]|\\.)*\'|<[^<>\s]*>|#.*'
)
_UPDATE = r"(?i)(?<![\w?$:-])(?:INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD|WITH)(?![\w:-])"
_FORM = r"(?i)(?<![\w?$:-])(SELECT|ASK|CONSTRUCT|DESCRIBE)(?![\w:-])"


class _RefusedError(Exception):
    pass


class _CappedOutput:
    def __init__(self, limit: int) -> None:
        self.remaining = limit

    def write(self, data: bytes) -> int:
        self.remaining -= len(data)
        if self.remaining < 0:
            _finish(TOO_LARGE)
            os._exit(0)
        return sys.stdout.buffer.write(data)

    def flush(self) -> None:
        sys.stdout.buffer.flush()


def _finish(outcome: str, detail: str = "") -> None:
    sys.stdout.buffer.flush()
    sys.stderr.write("\n" + json.dumps([outcome, detail]) + "\n")
    sys.stderr.flush()


def _parse(query: str, job: dict[str, Any]) -> object:
    """Parse a query by giving it to an empty store, with the word SERVICE misspelt throughout.

    In a literal, name or comment the misspelling changes nothing. As the keyword it is a syntax
    error, however it is spaced: so the real parser decides, and nothing is ever called.
    """
    disarmed = _SERVICE.sub(lambda letter: "q" if letter[0] == "e" else "Q", query)
    return pyoxigraph.Store().query(disarmed, base_iri=job["base"], prefixes=job["prefixes"])


def _check(job: dict[str, Any]) -> str:
    """The form of the query, which is refused if it is an update or calls another endpoint."""
    query = job["query"]
    try:
        parsed = _parse(query, job)
    except SyntaxError:
        code = re.sub(_INERT, " ", query)
        form, update = re.search(_FORM, code), re.search(_UPDATE, code)
        if update and (not form or update.start() < form.start()):
            raise _RefusedError("Updates are refused: the graph is read-only.") from None
        if not re.search(r"(?i)(?<![a-z_?$:-])SERVICE", code):
            raise
        if not job["allow_service"]:
            raise _RefusedError(
                "SERVICE is refused, as it would call another server. --allow-service permits it."
            ) from None
        return {"SELECT": "select", "ASK": "ask"}.get(form[1].upper() if form else "", "graph")
    return _form(parsed)


def _form(results: object) -> str:
    if isinstance(results, pyoxigraph.QueryTriples):
        return "graph"
    return "ask" if isinstance(results, pyoxigraph.QueryBoolean) else "select"


_open = lru_cache(1)(pyoxigraph.Store.read_only)


def _run(job: dict[str, Any]) -> str:
    form = _check(job)
    if not job["index"]:
        return form
    results = _open(job["index"]).query(
        job["query"], base_iri=job["base"], prefixes=job["prefixes"]
    )
    output: Any = _CappedOutput(job["result_mb"] * 2**20)
    if isinstance(results, pyoxigraph.QueryTriples):
        results.serialize(output, pyoxigraph.RdfFormat.N_TRIPLES)
    else:
        results.serialize(output, pyoxigraph.QueryResultsFormat.JSON)
    return _form(results)


def _take_jobs(jobs: "queue.SimpleQueue[bytes]") -> None:
    """The parent holds the pipe open. On Windows, its process id would not show that it died."""
    for line in sys.stdin.buffer:
        jobs.put(line)
    os._exit(1)


def main() -> None:
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_take_jobs, args=[jobs], daemon=True).start()
    while True:
        _answer(json.loads(jobs.get()))


def _answer(job: dict[str, Any]) -> None:
    try:
        _finish(_run(job))
    except SyntaxError as error:
        _finish(SYNTAX, str(error))
    except _RefusedError as error:
        _finish(FAILED, str(error))
    except (OSError, RuntimeError, ValueError) as error:
        from_index = job["index"] and (
            job["index"] in str(error) or "corrupt" in str(error).lower()
        )
        _finish(UNREADABLE if from_index else FAILED, f"The query failed: {error}")


if __name__ == "__main__":
    main()
