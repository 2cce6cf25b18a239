"""Results go to standard output or a file; everything else goes to standard error."""

import io
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from relgraph.graph.storage.store import MANIFEST
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.files import output_file
from relgraph.graph.support.text import Detail, clean

if TYPE_CHECKING:
    from rich.status import Status

_SUFFIX_FORMATS = {
    "md": "markdown",
    "htm": "html",
    "ttl": "turtle",
    "nt": "ntriples",
    "srj": "json",
    "srx": "xml",
    "rdf": "xml",
    "rq": "sparql",
}
# These names fit any output that is plain text.
_PLAIN_SUFFIXES, _PLAIN_FORMATS = (
    ("txt", "text", "log", "out"),
    {"table", "markdown", "sparql", "turtle"},
)

_spinner: "Status | None" = None


def end_progress() -> None:
    global _spinner
    if _spinner:
        _spinner.stop()
        _spinner = None


def tell(message: str) -> None:
    end_progress()
    sys.stderr.write(clean(message) + "\n")


def progress(message: str) -> None:
    """One line that rewrites itself in a terminal; a line for each stage in a log."""
    global _spinner
    if not sys.stderr.isatty():
        if not isinstance(message, Detail):
            tell(message)
        return
    from rich.console import Console
    from rich.text import Text

    text = Text(clean(message), no_wrap=True, overflow="ellipsis")
    if not _spinner:
        _spinner = Console(stderr=True).status(text, spinner="line")
        _spinner.start()
    _spinner.update(text)


def to_terminal(output: Path | None) -> bool:
    return not output and sys.stdout.isatty()


def width(output: Path | None) -> int | None:
    return shutil.get_terminal_size().columns if to_terminal(output) else None


def format_of(given: str | None, output: Path | None, formats: Collection[str]) -> str | None:
    """The format that was asked for, else the one that the output file's name tells."""
    suffix = output.suffix.lower().lstrip(".") if output else ""
    named = _SUFFIX_FORMATS.get(suffix, suffix)
    if given or named in formats:
        return given or named
    # The end of `upgrade-1.29` is no file type.
    if not suffix[:1].isalpha() or (suffix in _PLAIN_SUFFIXES and _PLAIN_FORMATS & {*formats}):
        return None
    fix = "Rename the file" + ", or give --format" * (len(formats) > 1)
    raise RelgraphError(
        f"Cannot write {output}: this gives {', '.join(formats)}, and no .{suffix}. {fix}."
    )


def deliver(content: str | bytes, output: Path | None) -> None:
    with destination(output) as file:
        file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)


@contextmanager
def destination(output: Path | None) -> Iterator[BinaryIO]:
    """Where to write a result, in UTF-8."""
    if output and output.name == MANIFEST and any(output.parent.glob("graph-*.nt.gz")):
        raise RelgraphError(f"Cannot write {output}: it is a part of a stored graph.")
    if output and str(output) != "-":
        with output_file(output) as file:
            yield file
        tell(f"Wrote {output}")
        return
    if sys.stdout.isatty():
        whole = io.BytesIO()
        yield whole
        sys.stdout.write(whole.getvalue().decode())
    else:
        yield sys.stdout.buffer
    sys.stdout.flush()
