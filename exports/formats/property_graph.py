"""RDF as a property graph: literals become a node's attributes, and links become edges."""

import json
from collections import defaultdict
from typing import TYPE_CHECKING, Any

from pyoxigraph import RdfFormat, parse

from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.graph.support.text import excerpt
from relgraph.queries.store.backends.rows import triple_rows

if TYPE_CHECKING:
    import networkx as nx

Nodes = dict[str, dict[str, Any]]
Edges = list[tuple[str, str, str]]

# The literal properties that can have several values.
_LISTS = ("kind", "area", "commit", "alias", "affectedText", "fixedText", "gitCommit", "ownCommit")
_NAMING = ("name", "login", "version", "summary", "text", "message", "description")


def property_graph(ntriples: bytes, flat: bool = False) -> tuple[Nodes, Edges]:
    """`flat` writes each list as JSON text, for formats that have no lists."""
    nodes: Nodes = defaultdict(dict)
    edges: Edges = []
    triples = triple_rows(quad.triple for quad in parse(ntriples, RdfFormat.N_TRIPLES))
    names = {
        predicate: local_name(str(predicate)) for predicate in {triple[1] for triple in triples}
    }
    for subject, predicate, value in triples:
        name, node = names[predicate], nodes[str(subject)]
        if name == "type":
            node[name] = local_name(str(value))
        elif isinstance(value, Iri):
            edges.append((str(subject), name, str(value)))
        elif name in _LISTS:
            node.setdefault(name, []).append(value)
        else:
            node[name] = value
    for key, node in nodes.items():
        named = next((node[name] for name in _NAMING if node.get(name)), None)
        fallback = f"#{node['number']}" if "number" in node else local_name(key)
        node.setdefault("label", excerpt(named, 60) if named else fallback)
        if flat:
            node.update(
                {
                    name: json.dumps(node[name], ensure_ascii=False)
                    for name in _LISTS
                    if name in node
                }
            )
    return dict(nodes), edges


def to_networkx(ntriples: bytes, flat: bool = False) -> "nx.MultiDiGraph[str]":
    import networkx as nx

    nodes, edges = property_graph(ntriples, flat)
    graph: nx.MultiDiGraph[str] = nx.MultiDiGraph()
    graph.add_nodes_from(nodes.items())
    # GraphML and GEXF take an edge's key for its id, which has to be unique in the file.
    for number, (source, relation, target) in enumerate(edges):
        graph.add_edge(source, target, key=number, relation=relation)
    return graph
