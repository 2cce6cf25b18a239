import pytest
from support import note, release

import relgraph


def test_a_parameter_cannot_alter_a_query(build):
    """Search drops punctuation, so only a name that is read back from the graph can carry any."""
    subject = 'x"y\\'
    text = release("v1.30.0", note(f"Bumped a{subject}b to v2.1.0", 70002)) + release(
        "v1.29.1", note(f"Bumped a{subject}b to v2.0.0", 70001)
    )
    graph = build(text + release("v1.29.0")).graph
    assert graph.sparql("SELECT ?b { [] rg:bump ?b } ORDER BY ?b")[0] == {"b": f"a{subject}b 2.0.0"}
    assert [row.effect for row in graph.upgrade("v1.29.1", "v1.30.0")] == ["gained"]
    assert list(graph.search('"} UNION { ?s ?p ?o } # filters\n VALUES ?word {}')) == []
    with pytest.raises(relgraph.RelgraphError):
        graph.show("urn:relgraph:x> } SELECT * { <a")
