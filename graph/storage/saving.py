"""Replaces the stored graph, and keeps the old one. A failed or killed build changes nothing."""

import contextlib
import gzip
import hashlib
import io
import re
import shutil
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import FORMAT_VERSION
from relgraph.graph.storage import index
from relgraph.graph.storage.contents import contents_of, losses
from relgraph.graph.storage.store import MANIFEST, Stored, check_own_folder, open_stored
from relgraph.graph.support.errors import RelgraphError, reason
from relgraph.graph.support.files import TEMPORARY, locked, replacing

REPLACED = "replaced-graph"
_OWN_FILE = re.compile(rf"graph-[0-9a-f]{{16}}\.nt\.gz|{re.escape(TEMPORARY)}[0-9a-f]{{12}}")


def check_destination(folder: Path) -> None:
    """Refuse, before any work, a place where saving would destroy something else."""
    if folder.exists() and not folder.is_dir():
        raise RelgraphError(f"{folder} is a file; a graph is stored in a folder.")
    check_own_folder(folder)


class Packed(NamedTuple):
    """N-Triples as they are stored. Unpacked, a large graph's would double a build's memory."""

    gzipped: bytes
    sha256: str
    triples: int
    format: int = FORMAT_VERSION
    # Only what this program wrote can be indexed without a check of its syntax.
    is_own: bool = True


def pack(pieces: Iterable[bytes]) -> Packed:
    output, checksum, triples = io.BytesIO(), hashlib.sha256(), 0
    # Compressing releases the interpreter's lock, so the next piece is made meanwhile. At a higher
    # level it would take twice as long as that, to save a tenth of the size.
    with (
        gzip.GzipFile("", "wb", compresslevel=3, fileobj=output, mtime=0) as packed,
        ThreadPoolExecutor(1) as pool,
    ):
        writing = pool.submit(packed.write, b"")
        for piece in pieces:
            checksum.update(piece)
            triples += piece.count(b"\n")
            writing.result()
            writing = pool.submit(packed.write, piece)
        writing.result()
    return Packed(output.getvalue(), checksum.hexdigest(), triples)


class Replaced(NamedTuple):
    folder: Path
    # The projects and kinds of source that the new graph lacks.
    gone: list[str]


def save(folder: Path, content: Packed, progress: Callable[[str], None]) -> Replaced | None:
    stored = Stored(folder, content.sha256, content.triples, content.format)
    with _changing(folder, progress), ThreadPoolExecutor(1) as pool:
        earlier = _named_data(folder)
        is_other = earlier and earlier != stored.data
        gone = pool.submit(_gone, earlier, content.gzipped) if earlier and is_other else None
        try:
            with replacing(stored.data) as file:
                file.write(content.gzipped)
            if not index.is_whole(index.location(stored)):
                is_old = stored.format < FORMAT_VERSION
                with io.BytesIO(stored.read()) if is_old else gzip.open(stored.data) as lines:
                    index.create(index.location(stored), lines, stored.triples, content.is_own)
            lost = gone.result() if gone else None
            _switch_to(stored, keeps_earlier=lost is not None)
        except BaseException:
            _remove_leftovers(folder, failed=stored)
            raise
        _remove_leftovers(folder)
    return None if lost is None else Replaced(folder / REPLACED, lost)


def restore(folder: Path, progress: Callable[[str], None]) -> None:
    """Swap the graph with the one that the last build replaced."""
    if not (folder / REPLACED / MANIFEST).exists():
        raise RelgraphError(f"No build has replaced a graph in {folder}, so none can be restored.")
    with _changing(folder, progress):
        earlier = open_stored(folder / REPLACED)
        earlier.read()
        stored = earlier._replace(folder=folder)
        _copy(earlier.data, stored.data)
        _switch_to(stored, keeps_earlier=True)
        _remove_leftovers(folder)


@contextlib.contextmanager
def _changing(folder: Path, progress: Callable[[str], None]) -> Iterator[None]:
    try:
        with locked(folder, progress):
            yield
    except OSError as error:
        raise RelgraphError(
            f"Cannot store the graph in {folder}: {reason(error)}. Any earlier graph is unchanged."
        ) from error


def _switch_to(stored: Stored, keeps_earlier: bool) -> None:
    """The earlier graph is kept as it is, even if it is of a format that does not open here."""
    folder, aside = stored.folder, stored.folder / f"{REPLACED}.partial"
    earlier = _named_data(folder)
    shutil.rmtree(aside, ignore_errors=True)
    try:
        if keeps_earlier and earlier and earlier != stored.data:
            aside.mkdir()
            for path in (earlier, folder / MANIFEST):
                _copy(path, aside / path.name)
        with replacing(folder / MANIFEST) as file:
            file.write(stored.manifest)
    except BaseException:
        shutil.rmtree(aside, ignore_errors=True)
        raise
    if aside.exists():
        shutil.rmtree(folder / REPLACED, ignore_errors=True)
        aside.rename(folder / REPLACED)


def _data_files(folder: Path) -> list[Path]:
    return [path for path in folder.glob("graph-*") if _OWN_FILE.fullmatch(path.name)]


def _named_data(folder: Path) -> Path | None:
    manifest = (folder / MANIFEST).read_bytes() if (folder / MANIFEST).exists() else b""
    return next((path for path in _data_files(folder) if path.name.encode() in manifest), None)


def _copy(source: Path, target: Path) -> None:
    with source.open("rb") as content, replacing(target) as file:
        shutil.copyfileobj(content, file)


def _gone(earlier: Path, gzipped: bytes) -> list[str] | None:
    """None for a graph that is damaged, which must not take the place of a good one."""
    with contextlib.suppress(OSError, EOFError, zlib.error):
        return losses(contents_of(earlier.read_bytes()), contents_of(gzipped))
    return None


def _remove_leftovers(folder: Path, failed: Stored | None = None) -> None:
    """Delete the builds that the manifest does not name; after a failure, only the failed one."""
    current = None
    with contextlib.suppress(RelgraphError):
        current = open_stored(folder)
    if failed:
        if failed != current:
            failed.data.unlink(missing_ok=True)
            shutil.rmtree(index.location(failed), ignore_errors=True)
    elif current:
        for path in folder.iterdir():
            if _OWN_FILE.fullmatch(path.name) and path != current.data:
                path.unlink(missing_ok=True)
        index.remove_others(index.location(current))
