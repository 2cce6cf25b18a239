"""Fills a new index. pyoxigraph loads on one core while the SQLite file is written on another."""

import io
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pyoxigraph

from relgraph.graph.storage import database, lookups, word_index
from relgraph.graph.storage.nodes import read_nodes
from relgraph.graph.support.gc_pause import gc_paused
from relgraph.graph.support.text import excerpt

# A load takes six times its size in memory. Several loads leave files that must then be merged,
# as two sets of them make queries a third slower.
_MOST_IN_ONE_LOAD, _PIECE = 800_000, 20 * 2**20


class NotAGraphError(Exception):
    """Why some bytes from elsewhere are not what a build writes."""


def fill(folder: Path, lines: io.BufferedIOBase, triples: int, is_own: bool) -> None:
    # In a file, they take no memory, and pyoxigraph reads them without the interpreter's lock.
    source = folder / "graph.nt"
    with source.open("wb") as file:
        shutil.copyfileobj(lines, file)
    try:
        with ThreadPoolExecutor(1) as pool:
            loading = pool.submit(_load, folder, source, triples, is_own)
            with gc_paused():
                _write_tables(folder / database.FILE, source)
            loading.result()
    except (SyntaxError, ValueError, LookupError, TypeError, AttributeError) as error:
        if is_own:
            raise
        raise NotAGraphError(f"its triples are not relgraph's: {excerpt(str(error))}") from error
    source.unlink()


def _load(folder: Path, source: Path, triples: int, is_own: bool) -> None:
    store, form = pyoxigraph.Store(folder), pyoxigraph.RdfFormat.N_TRIPLES
    if triples <= _MOST_IN_ONE_LOAD:
        store.bulk_load(path=source, format=form, lenient=is_own)
        store.flush()
        return
    with source.open("rb") as lines:
        while piece := lines.read(_PIECE) + lines.readline():
            store.bulk_load(piece, form, lenient=is_own)
    store.flush()
    store.optimize()


def _write_tables(path: Path, source: Path) -> None:
    with (
        closing(sqlite3.connect(path)) as connection,
        source.open(encoding="utf-8", newline="\n") as lines,
    ):
        # A file that was left unfinished is never read.
        connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        tables, texts = lookups.LookupWriter(connection), word_index.DocumentCollector()
        for node in read_nodes(
            lines, left_out=("diagnostic", "milestone", "phase", "dependency", "release")
        ):
            tables.add(node)
            texts.add(node)
        tables.finish()
        word_index.write_words(connection, texts.documents())
        connection.commit()
