"""Standard streams whose failure cannot be missed, or mistaken for an answer."""

import errno
import io
import os
import stat
import sys
from typing import Any, TextIO


class StreamFailed(BaseException):
    """No OSError, as click would exit with 1 for that, and a build would blame its own files."""

    def __init__(self, error: OSError, is_closed_pipe: bool) -> None:
        self.error, self.is_closed_pipe = error, is_closed_pipe


class _Guarded(io.RawIOBase):
    def __init__(self, raw: Any) -> None:
        self._raw = raw

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self._raw.fileno())

    def isatty(self) -> bool:
        return bool(self._raw.isatty())

    def write(self, data: Any) -> int | None:
        try:
            written: int | None = self._raw.write(data)
        except OSError as error:
            # Windows reports a closed pipe as EINVAL.
            is_pipe = stat.S_ISFIFO(os.fstat(self.fileno()).st_mode)
            is_closed = error.errno == errno.EPIPE or (error.errno == errno.EINVAL and is_pipe)
            raise StreamFailed(error, is_closed) from error
        return written


def prepare_streams() -> None:
    """A pipe or file gets UTF-8 in any locale. A terminal gets what it can show."""
    # In this order, each closed stream gets its own number back, and no other file takes that.
    sys.stdin = sys.stdin or _unwritable()
    sys.stdout = _guarded(sys.stdout or _unwritable())
    sys.stderr = _guarded(sys.stderr or _unwritable())


def _unwritable() -> TextIO:
    return os.fdopen(os.open(os.devnull, os.O_RDONLY), encoding="utf-8", closefd=False)


def _guarded(stream: TextIO) -> TextIO:
    """Always with a buffer: without one, a write may stop half way and not say so."""
    raw = getattr(stream.buffer, "raw", stream.buffer)
    if not raw.writable():
        raw = io.FileIO(raw.fileno(), "w", closefd=False)
    encoding = stream.encoding if raw.isatty() else "utf-8"
    buffer = io.BufferedWriter(_Guarded(raw))
    return io.TextIOWrapper(buffer, encoding, errors="replace", line_buffering=True)
