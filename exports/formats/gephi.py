"""GraphML and GEXF, the XML formats that Gephi reads."""

from pathlib import Path

from relgraph.exports.formats.property_graph import to_networkx
from relgraph.graph.files import output_file


def write(ntriples: bytes, path: Path) -> list[Path]:
    import networkx as nx

    graph = to_networkx(ntriples, flat=True)
    with output_file(path) as file:
        (nx.write_gexf if path.suffix.lower() == ".gexf" else nx.write_graphml)(graph, file)
    return [path]
