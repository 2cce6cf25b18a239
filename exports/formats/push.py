"""Loads the graph into a triple store's named graph, over the SPARQL Graph Store Protocol."""

from collections.abc import Callable

from relgraph.graph.rdf.vocabulary import RG
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.store.backends.triple_store import TripleStore

# Virtuoso stalls on one large upload.
_CHUNK_LINES = 20_000
_SECONDS = 300
_MARK = f"<{RG}formatVersion>".encode()


def push(ntriples: bytes, url: str, named_graph: str, progress: Callable[[str], None]) -> int:
    """The format number goes last, so that questions refuse a graph that is only partly there."""
    store = TripleStore(url)
    lines = ntriples.splitlines(keepends=True)
    lines.sort(key=lambda line: line.split(b" ", 2)[1] == _MARK)
    for start in range(0, len(lines), _CHUNK_LINES):
        try:
            store.send(
                "POST" if start else "PUT",
                _SECONDS,
                params={"graph": named_graph},
                data=b"".join(lines[start : start + _CHUNK_LINES]),
                headers={"Content-Type": "text/turtle"},
            )
        except RelgraphError as error:
            state = (
                f"{named_graph} now has about {start:,} of {len(lines):,} triples, and "
                "questions will refuse it"
                if start
                else f"No chunk was confirmed, so {named_graph} is most likely as it was"
            )
            raise RelgraphError(f"{error} {state}. Push again to replace it whole.") from error
        progress(f"Pushed {min(start + _CHUNK_LINES, len(lines)):,} of {len(lines):,} triples")
    return len(lines)
