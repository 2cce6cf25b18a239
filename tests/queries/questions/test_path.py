from support import note, release


def test_path_avoids_hubs(build):
    crowd = [note(f"Other {n}.", 71000 + n, f"test-{n}", "Node") for n in range(30)]
    chain = [
        note("Adds --alpha-flag.", 70001, "test-ann", "Node"),
        note("Ties --alpha-flag to --beta-flag.", 70002, "test-cy"),
        note("Adds --beta-flag.", 70003, "test-bob", "Node"),
    ]
    graph = build(release("v1.30.0", *crowd, *chain, note("Alone.", 70009, "test-dee"))).graph
    assert "SIG Node" not in [row.name for row in graph.path("@test-ann", "@test-bob")]
    assert graph.path("@test-ann", "@test-dee").status == 1
