from support import note, origins, release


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
