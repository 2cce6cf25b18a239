"""Finds files, and writes them so that a reader sees the old or the new, never a part."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from relgraph.graph.support.errors import RelgraphError, reason

TEMPORARY = ".tmp-"
LOCK = ".lock"


class Source(NamedTuple):
    """A decoded file. `name` is what evidence calls it; `path` may also tell its version."""

    name: str
    path: str
    text: str


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    temporary = path.with_name(f"{TEMPORARY}{os.urandom(6).hex()}")
    try:
        with temporary.open("wb") as file:
            with suppress(FileNotFoundError):
                temporary.chmod(stat.S_IMODE(path.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def output_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A file that the user asked for. A device, a pipe or an open stream is added to."""
    target = Path(path)
    try:
        is_stream = _is_stream(target)
        if not is_stream and target.exists() and not _is_writable(target):
            raise PermissionError(errno.EACCES, "it is write-protected")
        with target.open("ab") if is_stream else replacing(target.resolve()) as file:
            yield file
    except BrokenPipeError:
        raise
    except OSError as error:
        raise RelgraphError(f"Cannot write {target}: {reason(error)}.") from error


def _is_stream(path: Path) -> bool:
    if not path.exists():
        return False
    if not path.is_file() or path.absolute().parent.name == "fd":
        return True
    # /dev/stdout leads to the file that the shell opened, perhaps with >>.
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    return False


def _is_writable(path: Path) -> bool:
    """The superuser may write to anything, but the mode still says what the owner wants."""
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


@contextmanager
def locked(folder: Path, waiting: Callable[[str], None] | None = None) -> Iterator[None]:
    """Be the only writer in a folder. The system frees the lock if the process dies."""
    import filelock

    folder.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(folder / LOCK)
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


def walk(
    folder: Path, failed: Callable[[OSError], None]
) -> Iterator[tuple[str, list[str], list[str]]]:
    """Like `os.walk`, through links, but into each folder only once."""
    seen = set()
    for parent, folders, files in os.walk(folder, onerror=failed, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
        else:
            seen.add(real)
            yield parent, folders, files
