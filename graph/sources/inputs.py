"""Finds and reads the files that a build was given."""

import hashlib
import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from relgraph.graph.sources.unpacking import MAX_FILE_BYTES
from relgraph.graph.support.errors import RelgraphError, reason
from relgraph.graph.support.files import walk
from relgraph.graph.support.text import clean

PROJECT_PATTERN = r"[A-Za-z0-9][\w.-]{0,99}/[\w.-]{1,100}"
_STDIN = "stdin"
_OTHERS_CODE = ("node_modules", "vendor", "third_party", "site-packages", "bower_components")


class Input(NamedTuple):
    """A file to read. `path` is None for standard input."""

    path: Path | None
    project: str | None
    # Found in a folder, so it may turn out to be something else.
    found: bool = False

    @property
    def shown(self) -> str:
        return clean(str(self.path)) if self.path else _STDIN

    @property
    def parts(self) -> tuple[str, ...]:
        if not self.path:
            return (_STDIN,)
        return Path(os.path.normpath(self.path.absolute())).parts[1:]

    @property
    def size(self) -> int:
        """0 where it cannot be told. `read` says what is wrong with a file."""
        try:
            return self.path.stat().st_size if self.path else 0
        except OSError:
            return 0

    def read(self) -> bytes:
        """At most one byte past the size limit, which is enough to refuse the file."""
        try:
            if not self.path:
                return sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
            with self.path.open("rb") as file:
                return file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise RelgraphError(f"{self.shown}: {reason(error)}.") from error


def find_inputs(sources: Iterable[str | os.PathLike[str]]) -> list[Input]:
    """Every file once, in an order that does not depend on the order given."""
    inputs: dict[tuple[tuple[str, ...], str], Input] = {}
    for source in sources:
        for item in _expand(os.fspath(source)):
            key = item.parts, item.project or ""
            if key not in inputs or not item.found:
                inputs[key] = item
    return [inputs[key] for key in sorted(inputs, key=lambda key: (key[0][::-1], key[1]))]


def _expand(source: str) -> Iterator[Input]:
    project = None
    prefix = re.fullmatch(rf"({PROJECT_PATTERN})=(.+)", source, re.S | re.ASCII)
    if prefix and not os.path.lexists(source):
        project, source = prefix[1].lower(), prefix[2]
    if source == "-":
        yield Input(None, project)
        return
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path.expanduser raises on "~name"
    if not source or not os.path.lexists(path):
        raise RelgraphError(f"{clean(source) or repr(source)}: no such file or folder.")
    if not path.is_dir():
        yield Input(path, project)
        return
    files = list(_walk(path))
    if not files:
        raise RelgraphError(f"{clean(source)}: the folder has no files.")
    yield from (Input(file, project, found=True) for file in files)


def _walk(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise RelgraphError(f"{error.filename}: {reason(error)}.")

    for parent, folders, files in walk(folder, fail):
        folders[:] = sorted(name for name in folders if not _is_foreign(Path(parent, name)))
        yield from (Path(parent, name) for name in files if not name.startswith("."))


def _is_foreign(folder: Path) -> bool:
    """Hidden, other people's code, or a stored graph. One that is named is still read."""
    is_graph = any(folder.glob("graph-*.nt.gz"))
    return folder.name.startswith(".") or folder.name.lower() in _OTHERS_CODE or is_graph


def fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def short_names(inputs: list[Input]) -> list[str]:
    """Each file's name, with as many of its folders as it takes to tell it from the others.

    Whole paths would make the stored graph depend on where the files happen to lie.
    """
    parts = [item.parts for item in inputs]
    tails = Counter(path[-depth:] for path in set(parts) for depth in range(1, len(path) + 1))
    names = []
    for path in parts:
        depth = next((n for n in range(1, len(path)) if tails[path[-n:]] == 1), len(path))
        names.append(clean("/".join(path[-depth:])).replace("\n", " ").removesuffix(".gz"))
    return names
