from support import note, release


def test_collaborators_discount_wide_labelling(build):
    wide = [
        note(f"Wide {n}.", 70001 + n, sigs="Network, Testing, Node, CLI and Auth") for n in range(2)
    ]
    graph = build(release("v1.30.0", *wide, note("Narrow.", 70000, sigs="Network and Apps"))).graph
    assert [(row.name, row.weight, row.changes) for row in graph.collaborators("network")][:2] == [
        ("apps", 1, 1),
        ("auth", 0.5, 2),
    ]
