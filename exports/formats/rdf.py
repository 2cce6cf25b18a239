"""Turtle, N-Triples and JSON-LD."""

from pathlib import Path

from pyoxigraph import RdfFormat, parse, serialize

from relgraph.graph.rdf.vocabulary import PREFIXES
from relgraph.graph.support.files import output_file

_FORMATS = {".ttl": RdfFormat.TURTLE, ".jsonld": RdfFormat.JSON_LD}


def write(ntriples: bytes, path: Path) -> list[Path]:
    layout = _FORMATS.get(path.suffix.lower())
    with output_file(path) as file:
        if layout:
            serialize(parse(ntriples, RdfFormat.N_TRIPLES), file, layout, prefixes=PREFIXES)
        else:
            file.write(ntriples)
    return [path]
