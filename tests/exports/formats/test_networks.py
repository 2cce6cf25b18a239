import networkx as nx
import pytest
from support import note, release

import relgraph

NOTES = release(
    "v1.30.0",
    note("Kubelet: mends the pump.", 70001, sigs="Node and Storage"),
    note("Kubelet: mends the lid.", 70002, sigs="Node and Storage"),
    note("Kubelet: mends the dial.", 70003, "test-bob", "Node"),
    note("Kubelet: mends the tap.", 70004, "test-cy", "Node and Apps"),
    note("Kubeadm: mends the hose.", 70005, "test-cy", "CLI"),
    note("Kubeadm: mends the tank.", 70006, "test-bob", "CLI"),
    note("Oils a hinge.", 70007, "test-dee"),
)


def weights(graph):
    names = nx.get_node_attributes(graph, "name")
    return {" ".join(sorted((names[a], names[b]))): w for a, b, w in graph.edges(data="weight")}


def test_the_three_networks(build):
    graph = build(NOTES).graph
    assert weights(graph.to_networkx("sigs")) == {"node storage": 2, "apps node": 1}
    people = graph.to_networkx("authors")
    assert weights(people) == {
        "test-ann test-bob": 0.5,
        "test-ann test-cy": 0.5,
        "test-bob test-cy": 1.5,
    }
    assert len(people) == 4 and not people.is_directed() and not people.is_multigraph()
    both = graph.to_networkx("authors-components", sig="storage")
    assert weights(both) == {"kubelet test-ann": 2}
    assert sorted(nx.get_node_attributes(both, "bipartite").values()) == [0, 1]
    with pytest.raises(relgraph.RelgraphError, match="authors, sigs"):
        graph.to_networkx("people")


def test_sparql_rows_are_a_list_a_frame_and_a_table(sample):
    rows = sample.graph.sparql('SELECT ?a ?b { VALUES (?a ?b) { ("<b>" 1) ("x" UNDEF) } }')
    assert isinstance(rows, list) and rows == [{"a": "<b>", "b": 1}, {"a": "x", "b": None}]
    assert list(rows.to_pandas()["a"]) == ["<b>", "x"] and "&lt;b&gt;" in rows._repr_html_()
    assert list(sample.graph.sparql("SELECT ?a { ?a rg:name 1 }").to_pandas().columns) == ["a"]
