from support import origins


def test_history(sample):
    gate = [(row.release, row.event) for row in sample.graph.history("sidecarcontainers")]
    assert gate[:2] == [("v1.28.0", "alpha"), ("v1.29.0", "beta")]
    module = sample.graph.history("golang.org/x/net", since="1.28.7", until="1.28")
    assert [(row.release, row.new) for row in module] == [("v1.28.9", "v0.23.0")]
    assert origins(sample.graph.history("--authorization-config")) == [125552]
    assert origins(sample.graph.history("KEP 753")) == [116429]
