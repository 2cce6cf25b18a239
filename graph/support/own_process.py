"""Runs a step in a process of its own, so that all its memory is given back when it ends.

Python keeps most of what it once used for small objects.
"""

import multiprocessing
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.workers import KILLED, become_helper

T = TypeVar("T")
Step = Callable[[Callable[[str], None]], T]

_PROGRESS, _RESULT, _ERROR = range(3)


def in_own_process(step: Step[T], progress: Callable[[str], None]) -> T:
    """The step is given a function for its progress. It has no standard input."""
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=_run, args=(step, sender))
    process.start()
    sender.close()
    try:
        while (message := _receive(receiver))[0] == _PROGRESS:
            progress(message[1])
    finally:
        process.kill()
        process.join()
        receiver.close()
    if message[0] == _ERROR:
        raise message[1]
    result: T = message[1]
    return result


def _receive(receiver: Connection) -> Any:
    try:
        return receiver.recv()
    # The second is for a message that breaks off.
    except (EOFError, OSError):
        raise RelgraphError(KILLED) from None


def _run(step: Step[T], sender: Connection) -> None:
    become_helper()
    try:
        outcome: tuple[int, object] = _RESULT, step(lambda text: sender.send((_PROGRESS, text)))
    except Exception as error:
        error.add_note(traceback.format_exc())
        outcome = _ERROR, error
    with suppress(BrokenPipeError):
        sender.send(outcome)
