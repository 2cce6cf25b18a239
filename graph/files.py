"""Writes files so that a reader sees the old or the new, never a part, and writers take turns."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from relgraph.graph.errors import RelgraphError, reason

TEMPORARY = ".tmp-"
_LOCK = ".lock"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    temporary = path.with_name(f"{TEMPORARY}{os.urandom(6).hex()}")
    try:
        with temporary.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def output_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that the user asked for. A device or a pipe is written to, not replaced."""
    target = Path(path)
    try:
        special = target.exists() and not target.is_file()
        with target.open("wb") if special else replacing(target.resolve()) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RelgraphError(f"Cannot write {target}: {reason(error)}.") from error


@contextmanager
def locked(folder: Path, waiting: Callable[[str], None] | None = None) -> Iterator[None]:
    """Be the only writer in a folder. The system frees the lock if the process dies."""
    import filelock

    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / _LOCK)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        if waiting:
            waiting(f"Waiting for another build of {folder}")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def cache_folder() -> Path:
    import platformdirs

    return Path(os.environ.get("RELGRAPH_CACHE") or platformdirs.user_cache_path("relgraph"))
