def test_show_gives_both_directions(sample):
    rows = {(row.direction, row.relation, row.value) for row in sample.graph.show(126044)}
    assert {("out", "cherryPickOf", "#125767"), ("out", "confidence", "0.95")} <= rows
    assert ("in", "pullRequest") in {row[:2] for row in rows}
