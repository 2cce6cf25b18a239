"""Runs a user's own SPARQL, in a process that can be killed: a query has no timeout of its own."""

import io
import json
import queue
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress

from relgraph.graph.rdf.vocabulary import GRAPH, PREFIXES
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.sparql import worker
from relgraph.queries.sparql.dataset import AS_WRITTEN, Dataset, on_default_graph
from relgraph.queries.sparql.results import Limits, QueryError, Result
from relgraph.queries.store.limits import LimitError, stop_if_abandoned

_POLL_SECONDS = 0.05
_SMALL_RESULT, _SMALL_WORKER = 2**20, 100 * 2**20


class IndexUnreadableError(RelgraphError):
    pass


class _Worker:
    def __init__(self) -> None:
        # Unbuffered, as the process shares its position. Whoever gets the results closes it.
        self.output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.process = subprocess.Popen(
            [sys.executable, "-P", worker.__file__],
            stdin=subprocess.PIPE,
            stdout=self.output,
            stderr=subprocess.PIPE,
        )
        self._verdicts: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stderr
        with self.process.stderr as lines:
            for line in lines:
                if line.startswith(b'["'):
                    self._verdicts.put(line)
        self._verdicts.put(b"")

    def ask(self, job: dict[str, object], limits: Limits) -> bytes:
        """Its verdict, which is empty if it died."""
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.write(json.dumps(job).encode() + b"\n")
            self.process.stdin.flush()
        deadline = time.monotonic() + limits.seconds
        patience = min(0.25, limits.seconds)
        while True:
            with suppress(queue.Empty):
                return self._verdicts.get(timeout=patience)
            patience = _POLL_SECONDS
            if time.monotonic() > deadline:
                raise LimitError(
                    f"The query was stopped at the time limit of {limits.seconds:g} s."
                )
            stop_if_abandoned()
            if _memory(self.process.pid) > limits.memory_mb * 2**20:
                raise LimitError(
                    f"The query was stopped at the memory limit of {limits.memory_mb} MB."
                )

    def is_light(self) -> bool:
        """Whether its last query left so little behind that the next one will not pay for it."""
        return self.output.tell() < _SMALL_RESULT and _memory(self.process.pid) < _SMALL_WORKER

    def take_output(self) -> bytes:
        self.output.seek(0)
        content = self.output.readall()
        self.output.seek(0)
        self.output.truncate()
        return content

    def end(self) -> None:
        # Behind a launcher, the worker outlives this kill, and ends as its input closes.
        self.process.kill()
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()
        self.process.wait()


_idle: list[_Worker] = []


def _free_worker() -> _Worker:
    with suppress(IndexError):
        while (found := _idle.pop()).process.poll() is not None:
            found.end()
            found.output.close()
        return found
    return _Worker()


def in_worker(
    index: str | None,
    query: str,
    limits: Limits,
    graph_name: str = GRAPH,
    dataset: Dataset = AS_WRITTEN,
) -> Result:
    """With no index, the query is only checked, and the result has its form alone."""
    if not query.strip():
        raise QueryError("The query is empty.")
    job = {"index": None, "prefixes": PREFIXES, "base": dataset.base, **limits._asdict()}
    adapted = on_default_graph(query, [graph_name, GRAPH], dataset.overrides_from)
    runner = _free_worker() if limits.keeps_worker else _Worker()

    def complaint(text: str) -> str | None:
        outcome, detail = _read_verdict(runner.ask(job | {"query": text}, limits))
        return detail if outcome == worker.SYNTAX else None

    try:
        form, detail = _read_verdict(runner.ask(job | {"index": index, "query": adapted}, limits))
        if form == worker.SYNTAX:
            from relgraph.queries.sparql.syntax_errors import syntax_error

            raise syntax_error(query, complaint)
        _check_outcome(form, detail, limits)
    except BaseException:
        runner.end()
        runner.output.close()
        raise
    if limits.keeps_worker and runner.is_light():
        content = runner.take_output()
        _idle.append(runner)
        return Result(form, content)
    runner.end()
    return Result(form, io.BufferedReader(runner.output))


def _memory(pid: int) -> int:
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        # On Windows, a virtual environment's Python is a launcher, and the worker is its child.
        children = process.children(recursive=True) if sys.platform == "win32" else []
        return sum(member.memory_info().rss for member in (process, *children))
    return 0


def _read_verdict(verdict: bytes) -> tuple[str, str]:
    try:
        outcome, detail = json.loads(verdict)
    except ValueError:
        raise QueryError("The query engine stopped: the query may be nested too deeply.") from None
    return outcome, detail


def _check_outcome(outcome: str, detail: str, limits: Limits) -> None:
    if outcome == worker.TOO_LARGE:
        raise LimitError(
            f"The query was stopped at the result size limit of {limits.result_mb} MB. Add a LIMIT."
        )
    if outcome == worker.UNREADABLE:
        raise IndexUnreadableError(f"The index cannot be read: {detail}")
    if outcome == worker.FAILED:
        raise QueryError(detail)
