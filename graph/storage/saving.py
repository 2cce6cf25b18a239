"""Replaces the stored graph, so that a failed or killed build leaves the old one."""

import contextlib
import gzip
import hashlib
import json
import re
import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from relgraph.graph.errors import RelgraphError, reason
from relgraph.graph.files import TEMPORARY, locked, replacing
from relgraph.graph.rdf.vocabulary import FORMAT_VERSION
from relgraph.graph.storage import index
from relgraph.graph.storage.store import MANIFEST, Stored, check_own_folder, open_stored

_OWN_FILE = re.compile(rf"graph-[0-9a-f]{{16}}\.nt\.gz|{re.escape(TEMPORARY)}[0-9a-f]{{12}}")


def check_destination(folder: Path) -> None:
    """Refuse, before any work, a place where saving would destroy something else."""
    if folder.exists() and not folder.is_dir():
        raise RelgraphError(f"{folder} is a file; a graph is stored in a folder.")
    check_own_folder(folder)


def save(folder: Path, content: bytes, progress: Callable[[str], None]) -> None:
    stored = Stored(folder, hashlib.sha256(content).hexdigest(), content.count(b"\n"))
    manifest = {
        "format": FORMAT_VERSION,
        "data": stored.data.name,
        "sha256": stored.sha256,
        "triples": stored.triples,
    }
    try:
        with locked(folder, progress):
            try:
                # Compressing and indexing both release the interpreter's lock.
                with ThreadPoolExecutor(1) as pool:
                    compressing = pool.submit(_write_data, stored, content)
                    if not index.is_whole(index.location(stored)):
                        index.create(index.location(stored), content)
                    compressing.result()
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


def _write_data(stored: Stored, content: bytes) -> None:
    with (
        replacing(stored.data) as file,
        gzip.GzipFile("", "wb", compresslevel=5, fileobj=file, mtime=0) as packed,
    ):
        packed.write(content)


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
