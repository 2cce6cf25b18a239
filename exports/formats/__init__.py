"""File formats for other graph tools: one module each, chosen by the file's name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from relgraph.exports.formats import gephi, rdf, tables
from relgraph.graph.support.errors import RelgraphError

# Takes N-Triples and the file that was asked for; returns the files that it wrote.
Writer = Callable[[bytes, Path], list[Path]]

_WRITERS: dict[str, Writer] = {
    ".ttl": rdf.write,
    ".nt": rdf.write,
    ".jsonld": rdf.write,
    ".graphml": gephi.write,
    ".gexf": gephi.write,
    ".csv": tables.write,
}


def writer_for(path: Path, exact: bool = False) -> Writer:
    """Only CSV is ever not exact."""
    if exact and path.suffix.lower() == ".csv":
        return partial(tables.write, exact=True)
    if path.suffix.lower() not in _WRITERS:
        raise RelgraphError(f"{path}: the name must end in one of {', '.join(_WRITERS)}.")
    return _WRITERS[path.suffix.lower()]
