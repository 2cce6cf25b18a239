import pytest
from support import Built, note, origins, release, write_files

import relgraph


def test_filters_combine_with_and(sample):
    found = sample.graph.search(
        sig=["SIG Network", "sig/apps"],
        component="Endpoints Controller",
        author="@AOJEA",
        kind="Bug or Regression",
        since="1.29.10",
        until="1.29",
    )
    assert origins(found) == [127417]
    assert origins(sample.graph.search(author="aojea", component="kubeadm")) == []
    assert sorted(origins(sample.graph.search(action_required=True))) == [124544, 124546, 125163]


def test_a_range_includes_both_ends(build):
    graph = build(
        "".join(release(f"v1.30.{n}", note(f"Fix {n}.", 70000 + n)) for n in range(4))
    ).graph
    assert origins(graph.search(since="v1.30.1", until="v1.30.2")) == [70002, 70001]


def test_a_comma_means_either_and_repeating_means_both(build):
    notes = [
        note("Kubelet: mends the pump.", 70001, "test-ann", "Node and Apps"),
        note("Kubectl: adds a dial.", 70002, "test-bob", "Apps"),
        note("Kubeadm: oils the valve.", 70003, "test-cy", "Auth"),
    ]
    graph = build(release("v1.30.0", *notes)).graph
    for either in (
        {"author": "test-ann,@Test-Bob"},
        {"sig": "node, apps"},
        {"component": "kubelet,kubectl", "kind": "bug,bug"},
    ):
        assert sorted(origins(graph.search(**either))) == [70001, 70002]
        assert sorted(origins(graph.search("pump dial valve", **either))) == [70001, 70002]
    both = graph.search(sig=["node,auth", "apps"])
    assert (origins(both), both.notes) == ([70001], [])
    empty = graph.search(author=["test-ann", "test-bob"])
    assert not empty and "means both" in empty.notes[0] and "test-ann,test-bob" in empty.notes[0]
    for draw in (graph.view, graph.to_rdflib):
        with pytest.raises(relgraph.RelgraphError, match="means both"):
            draw(author=["test-ann", "test-bob"])


def test_either_of_two_projects(tmp_path):
    files = {
        f"{name}.md": f"## 1.0.0\n\n- The {name} hums. (#1)\n" for name in ("kiln", "fan", "pump")
    }
    graph = Built(
        [f"acme/{p.stem}={p}" for p in write_files(tmp_path, files)], tmp_path / "g"
    ).graph
    for words in (None, "hums"):
        assert {row.project for row in graph.search(words, project="kiln,fan")} == {
            "acme/kiln",
            "acme/fan",
        }
