"""The index: a cache of the stored graph in pyoxigraph's format and SQLite's, which rebuilds
itself.
"""

import io
import json
import os
import re
import sqlite3
import threading
from contextlib import suppress
from pathlib import Path

import pyoxigraph
import xxhash

from relgraph.graph.rdf.vocabulary import FORMAT_VERSION
from relgraph.graph.storage.database import Database
from relgraph.graph.storage.store import Stored, open_stored
from relgraph.graph.support.errors import RelgraphError, reason
from relgraph.graph.support.files import cache_folder, locked

_INVENTORY = "inventory.json"
# Raise it when what goes into the SQLite file or the inventory changes.
_LAYOUT = 6
_PIECE, _READERS = 2**25, 4
_OWN_FOLDER = re.compile(r"[0-9a-f]{16}-[\w.]+(\.partial)?")


def location(stored: Stored, root: Path | None = None) -> Path:
    # pyoxigraph's disk format changes between its versions, and migrations between ours.
    name = f"{stored.sha256[:16]}-{pyoxigraph.__version__}_{FORMAT_VERSION}_{_LAYOUT}"
    return (root or stored.folder) / "index" / name


def is_whole(path: Path) -> bool:
    """pyoxigraph can loop on one wrong bit, so every byte is checked: 90 MB take about 20 ms."""
    try:
        return bool(json.loads((path / _INVENTORY).read_bytes()) == _sums(path))
    except (OSError, ValueError):
        return False


def _sums(path: Path) -> dict[str, str]:
    """Of each piece of each file, so that several threads can read a large one."""
    pieces = [(name, at) for name, size, _ in _stamps(path) for at in range(0, size + 1, _PIECE)]
    sums: dict[str, str] = {}

    def read() -> None:
        buffer = memoryview(bytearray(2**18))
        with suppress(IndexError):
            while piece := pieces.pop():
                sums[f"{piece[0]} {piece[1]}"] = _sum(path / piece[0], piece[1], buffer)

    # Not concurrent.futures or hashlib, whose imports take as long as the sums of most graphs.
    readers = [threading.Thread(target=read) for _ in range(min(os.cpu_count() or 1, _READERS))]
    for reader in readers:
        reader.start()
    for reader in readers:
        reader.join()
    return sums


def _sum(file: Path, start: int, buffer: memoryview) -> str:
    digest = xxhash.xxh3_64()
    try:
        with file.open("rb", buffering=0) as content:
            content.seek(start)
            for _ in range(_PIECE // len(buffer)):
                if not (size := content.readinto(buffer)):
                    break
                digest.update(buffer[:size])
    except OSError as error:
        return reason(error)
    return digest.hexdigest()


def _stamps(path: Path) -> list[tuple[str, int, int]]:
    try:
        with os.scandir(path) as files:
            own = (file for file in files if file.name != _INVENTORY)
            return sorted((f.name, f.stat().st_size, f.stat().st_ctime_ns) for f in own)
    except OSError:
        return []


def create(path: Path, lines: io.BufferedIOBase, triples: int, is_own: bool = True) -> None:
    import shutil

    from relgraph.graph.storage.indexing import fill

    partial = path.with_name(path.name + ".partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    try:
        fill(partial, lines, triples, is_own)
        (partial / _INVENTORY).write_text(json.dumps(_sums(partial)), "utf-8")
        shutil.rmtree(path, ignore_errors=True)
        partial.rename(path)
    except (RuntimeError, sqlite3.Error) as error:
        raise OSError(str(error)) from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def remove_others(path: Path) -> None:
    import shutil

    for other in path.parent.iterdir():
        if other != path and _OWN_FOLDER.fullmatch(other.name):
            shutil.rmtree(other, ignore_errors=True)


class Index:
    """The index of whichever build the folder holds when this is made."""

    def __init__(self, folder: Path, *, damaged: bool = False) -> None:
        self.stored = open_stored(folder)
        if not damaged and (self._open(folder) or self._open(self._spare_root())):
            return
        try:
            self._rebuild(folder, damaged)
        except OSError:
            try:
                self._rebuild(self._spare_root(), damaged)
            except OSError as error:
                raise RelgraphError(
                    f"Cannot write an index in {folder} or in {cache_folder()}: {reason(error)}. "
                    "Set RELGRAPH_CACHE to a folder that can be written."
                ) from error

    def is_untouched(self) -> bool:
        """Whether nothing wrote to its files since they were checked."""
        return _stamps(self.path) == self._stamps

    def _spare_root(self) -> Path:
        """Where the index of a read-only graph folder goes."""
        place = xxhash.xxh3_64_hexdigest(os.fsencode(self.stored.folder.resolve()))
        return cache_folder() / "indexes" / place

    def _open(self, root: Path) -> bool:
        self.path = location(self.stored, root)
        self._stamps = _stamps(self.path)
        if not is_whole(self.path):
            return False
        try:
            self.store = pyoxigraph.Store.read_only(str(self.path))
            self.database = Database.read_only(self.path)
        except (OSError, RuntimeError, sqlite3.Error):
            return False
        return True

    def _rebuild(self, root: Path, damaged: bool) -> None:
        with locked(root):
            # A build may have finished while this waited.
            self.stored = open_stored(self.stored.folder)
            if not damaged and self._open(root):
                return
            create(location(self.stored, root), io.BytesIO(self.stored.read()), self.stored.triples)
            remove_others(location(self.stored, root))
            if not self._open(root):
                raise OSError("the new index does not open")
