"""Runs a user's own SPARQL, in a process that can be killed: a query has no timeout of its own."""

import json
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from typing import IO

from relgraph.graph.errors import RelgraphError
from relgraph.graph.rdf.vocabulary import PREFIXES
from relgraph.queries.engine import worker
from relgraph.queries.engine.results import LimitError, Limits, QueryError, Result

_POLL_SECONDS = 0.05


class IndexUnreadableError(RelgraphError):
    pass


def in_worker(index: str | None, query: str, limits: Limits) -> Result:
    """With no index, the query is only checked, and the result has its form alone."""
    if not query.strip():
        raise QueryError("The query is empty.")
    job = {"index": index, "query": query, "prefixes": PREFIXES, **limits._asdict()}
    del job["is_abandoned"]
    with tempfile.TemporaryFile() as verdict, ExitStack() as unless_done:
        output = unless_done.enter_context(tempfile.TemporaryFile())
        command = [sys.executable, "-P", worker.__file__]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=verdict)
        assert process.stdin
        try:
            # If the worker died at once, its verdict tells why.
            with suppress(OSError):
                process.stdin.write(json.dumps(job).encode() + b"\n")
                process.stdin.flush()
            _supervise(process, limits)
        finally:
            # Behind a launcher, the worker outlives this kill, and ends as its input closes.
            process.kill()
            with suppress(OSError):
                process.stdin.close()
            process.wait()
        form = _read_outcome(query, verdict, limits)
        unless_done.pop_all()
        return Result(form, output)


def _supervise(process: "subprocess.Popen[bytes]", limits: Limits) -> None:
    deadline = time.monotonic() + limits.seconds
    patience = min(0.25, limits.seconds)
    while True:
        try:
            process.wait(patience)
            return
        except subprocess.TimeoutExpired:
            patience = _POLL_SECONDS
        if time.monotonic() > deadline:
            raise LimitError(f"The query was stopped at the time limit of {limits.seconds:g} s.")
        if limits.is_abandoned():
            raise LimitError("The query was stopped, as its client has left.")
        if _memory(process.pid) > limits.memory_mb * 2**20:
            raise LimitError(f"The query was stopped at the memory limit of {limits.memory_mb} MB.")


def _memory(pid: int) -> int:
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        # On Windows, a virtual environment's Python is a launcher, and the worker is its child.
        children = process.children(recursive=True) if sys.platform == "win32" else []
        return sum(member.memory_info().rss for member in (process, *children))
    return 0


def _read_outcome(query: str, verdict: IO[bytes], limits: Limits) -> str:
    verdict.seek(0)
    try:
        outcome, detail = json.loads(verdict.read().splitlines()[-1])
    except (ValueError, IndexError):
        raise QueryError("The query engine stopped: the query may be nested too deeply.") from None
    if outcome == worker.SYNTAX:
        raise _syntax_error(query, detail)
    if outcome == worker.TOO_LARGE:
        raise LimitError(
            f"The query was stopped at the result size limit of {limits.result_mb} MB. Add a LIMIT."
        )
    if outcome == worker.UNREADABLE:
        raise IndexUnreadableError(f"The index cannot be read: {detail}")
    if outcome == worker.FAILED:
        raise QueryError(detail)
    return str(outcome)


def _syntax_error(query: str, message: str) -> QueryError:
    place = re.match(r"error at (\d+):(\d+): (.*)", message, re.S)
    if not place:
        return QueryError(f"The query is not valid SPARQL: {message}")
    line, column = int(place[1]), int(place[2])
    text = [*query.split("\n"), ""][line - 1].rstrip("\r").replace("\t", " ")
    start = max(column - 70, 0)
    cause = " ".join(place[3].split())
    if "Prefix not found" in cause:
        cause = "the prefix before this is not declared (rg, rdf, rdfs and xsd are built in)"
    elif len(cause) > 100 or "[" in cause:
        cause = "something at or just before this point is missing or misspelt"
    return QueryError(
        f"Syntax error at line {line}, column {column}: {cause}\n"
        f"  {text[start : start + 100]}\n  {' ' * (column - 1 - start)}^",
        line,
        column,
    )
