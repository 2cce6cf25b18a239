"""GraphML and GEXF, the XML formats that Gephi reads."""

from pathlib import Path

from relgraph.exports.formats.property_graph import to_networkx
from relgraph.graph.support.files import output_file


def write(ntriples: bytes, path: Path) -> list[Path]:
    import networkx as nx
    from networkx.readwrite.gexf import GEXFWriter

    graph = to_networkx(ntriples, flat=True)
    with output_file(path) as file:
        if path.suffix.lower() != ".gexf":
            nx.write_graphml(graph, file)
            return [path]
        for _, _, attributes in graph.edges(data=True):
            attributes["label"] = attributes["relation"]
        writer = GEXFWriter(graph, version="1.3")
        # Gephi merges the edges between two nodes unless they differ in kind.
        for edge in writer.xml.iter("edge"):
            edge.set("kind", edge.attrib["label"])
        writer.write(file)
    return [path]
