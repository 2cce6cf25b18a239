"""Results go to standard output or a file; everything else goes to standard error."""

import io
import shutil
import sys
from collections.abc import Collection
from pathlib import Path

from relgraph.graph.decoding import clean
from relgraph.graph.files import output_file

_PIPE_WIDTH = 200
_SUFFIX_FORMATS = {
    "md": "markdown",
    "htm": "html",
    "ttl": "turtle",
    "nt": "ntriples",
    "srj": "json",
}

_progress_shown = False


def prepare_streams() -> None:
    """A pipe or file gets UTF-8 in any locale. A terminal gets what it can show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace"
            )


def tell(message: str) -> None:
    global _progress_shown
    sys.stderr.write(("\r\x1b[K" if _progress_shown else "") + clean(message) + "\n")
    _progress_shown = False


def progress(message: str) -> None:
    """One line that rewrites itself in a terminal; a line for each step in a log."""
    global _progress_shown
    if sys.stderr.isatty():
        sys.stderr.write(f"\r\x1b[K{clean(message)[: shutil.get_terminal_size().columns - 1]}")
        sys.stderr.flush()
        _progress_shown = True
    else:
        tell(message)


def to_terminal(output: Path | None) -> bool:
    return not output and sys.stdout.isatty()


def width(output: Path | None) -> int:
    return shutil.get_terminal_size().columns if to_terminal(output) else _PIPE_WIDTH


def format_of(given: str | None, output: Path | None, formats: Collection[str]) -> str | None:
    """The format that was asked for, else the one that the output file's name tells."""
    suffix = output.suffix.lower().lstrip(".") if output else ""
    named = _SUFFIX_FORMATS.get(suffix, suffix)
    return given or (named if named in formats else None)


def deliver(content: str | bytes, output: Path | None) -> None:
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    if output and str(output) != "-":
        with output_file(output) as file:
            file.write(data)
        tell(f"Wrote {output}")
    elif sys.stdout.isatty():
        sys.stdout.write(data.decode())
        sys.stdout.flush()
    else:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
