"""Shares a build's work among processes, where that is allowed and pays."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.process import BaseProcess
from typing import ParamSpec, TypeVar

from relgraph.graph.support.errors import RelgraphError

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")

KILLED = "A process was killed, perhaps for lack of memory."
# The one process that takes in their results cannot keep up with more.
_MOST_WORKERS = 4


class Workers:
    """With no pool, each job is done in this process, when its result is asked for."""

    def __init__(self, pool: ProcessPoolExecutor | None = None) -> None:
        self._pool = pool
        self._started: set[BaseProcess] = set()

    def map(self, job: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        waiting = deque(self.start(job, item) for item in items)
        while waiting:
            yield waiting.popleft()()

    def start(self, job: Callable[P, R], *given: P.args, **named: P.kwargs) -> Callable[[], R]:
        """Returns the function that waits for the result."""
        if not self._pool:
            return partial(job, *given, **named)
        future = self._pool.submit(job, *given, **named)
        self._started.update(multiprocessing.active_children())
        return partial(self._result, future)

    def kill(self) -> None:
        """With the programs that they run, so that none writes to what is being cleared away."""
        import psutil

        for process in (one for one in self._started if one.is_alive()):
            with suppress(psutil.Error):
                worker = psutil.Process(process.pid)
                for one in (*worker.children(recursive=True), worker):
                    one.kill()
            process.join(5)

    def _result(self, future: Future[R]) -> R:
        # The pool would wait for ever for the rest of a reply whose worker died while sending it.
        while not wait([future], timeout=1).done:
            if not all(process.is_alive() for process in self._started):
                raise BrokenExecutor
        return future.result()


@contextmanager
def workers(wanted: bool) -> Iterator[Workers]:
    count, pool = min(_cores(), _MOST_WORKERS), None
    if wanted and count > 1:
        # Some sandboxes have no semaphores.
        with suppress(NotImplementedError, OSError):
            pool = ProcessPoolExecutor(count, initializer=become_helper)
    helpers = Workers(pool)
    try:
        yield helpers
    except BaseException as error:
        helpers.kill()
        if isinstance(error, BrokenExecutor):
            raise RelgraphError(KILLED) from None
        raise
    finally:
        if pool:
            pool.shutdown(wait=False, cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def become_helper() -> None:
    """For a process that ends with its parent, and before it would gain from a collection."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
