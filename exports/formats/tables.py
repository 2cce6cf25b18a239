"""Two CSV files, of nodes and of edges, with the headers that Neo4j's importer expects."""

from pathlib import Path

from relgraph.exports.formats.property_graph import property_graph
from relgraph.exports.tabular.cells import csv_text
from relgraph.graph.support.files import output_file

_TYPES = {bool: ":boolean", int: ":long", float: ":double", str: ""}


def write(ntriples: bytes, path: Path, exact: bool = False) -> list[Path]:
    nodes, edges = property_graph(ntriples, flat=True)
    types = {name: _TYPES[type(value)] for node in nodes.values() for name, value in node.items()}
    names = sorted(types.keys() - {"type"})
    tables = {
        path.with_suffix(".nodes.csv"): csv_text(
            ["id:ID", ":LABEL", *(name + types[name] for name in names)],
            ([key, node["type"], *map(node.get, names)] for key, node in nodes.items()),
            exact,
        ),
        path.with_suffix(".edges.csv"): csv_text([":START_ID", ":TYPE", ":END_ID"], edges, exact),
    }
    for target, text in tables.items():
        with output_file(target) as file:
            file.write(text.encode())
    return list(tables)
