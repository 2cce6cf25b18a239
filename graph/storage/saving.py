"""Replaces the stored graph, so that a failed or killed build leaves the old one."""

import contextlib
import gzip
import hashlib
import io
import json
import re
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import FORMAT_VERSION
from relgraph.graph.storage import index
from relgraph.graph.storage.store import MANIFEST, Stored, check_own_folder, open_stored
from relgraph.graph.support.errors import RelgraphError, reason
from relgraph.graph.support.files import TEMPORARY, locked, replacing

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


def save(folder: Path, content: Packed, progress: Callable[[str], None]) -> None:
    stored = Stored(folder, content.sha256, content.triples)
    manifest = {
        "format": FORMAT_VERSION,
        "data": stored.data.name,
        "sha256": stored.sha256,
        "triples": stored.triples,
    }
    try:
        with locked(folder, progress):
            try:
                with replacing(stored.data) as file:
                    file.write(content.gzipped)
                if not index.is_whole(index.location(stored)):
                    with gzip.open(io.BytesIO(content.gzipped)) as lines:
                        index.create(index.location(stored), lines, stored.triples)
                with replacing(folder / MANIFEST) as file:
                    file.write(json.dumps(manifest, indent=2).encode() + b"\n")
            except BaseException:
                _remove_leftovers(folder, failed=stored)
                raise
            _remove_leftovers(folder)
    except OSError as error:
        raise RelgraphError(
            f"Cannot store the graph in {folder}: {reason(error)}. Any earlier graph is unchanged."
        ) from error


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
