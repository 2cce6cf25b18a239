"""Writes a file so that a reader sees the old one or the new one, never a part."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from relgraph.graph.errors import RelgraphError, reason

TEMPORARY = ".tmp-"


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
