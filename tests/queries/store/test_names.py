import pytest
from support import note, release

import relgraph


def test_an_unknown_name_gets_suggestions(sample):
    with pytest.raises(relgraph.RelgraphError, match="Did you mean: kube-proxy"):
        sample.graph.experts("kube-proxi")


def test_an_ambiguous_name_says_how_it_was_read(build):
    graph = build(release("v1.30.0", note("Mends etcd.", 70001, sigs="Etcd"))).graph
    assert "as the component etcd. It could also be sig:etcd" in graph.show("etcd").notes[0]
    assert graph.show("sig:etcd").notes == []
