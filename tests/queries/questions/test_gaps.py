from support import note, origins, release


def test_gaps_are_in_lines_that_were_maintained(build):
    fix = "Mends the leaking pump valve."
    graph = build(
        release("v1.31.0", note(fix, 70000))
        + release("v1.30.1", note("Something later.", 70500))
        + release("v1.30.0", note("Something early.", 69000))
        + release("v1.29.0", note("Something ancient.", 60000))
        + release("v1.28.1", note(fix, 70000))
    ).graph
    assert [(row.line, row.prs) for row in graph.gaps()] == [("1.30", [70000])]
    assert list(graph.gaps("1.29")) == []


def test_a_gap_in_a_line_with_missing_notes_is_doubted(build):
    fix = note("Mends the leaking pump valve.", 70000)
    text = release("v1.31.0", fix) + release("v1.30.2", note("Later.", 70500)) + release("v1.30.0")
    answer = build(text + release("v1.29.1", fix)).graph.gaps()
    assert origins(answer) == [70000] and "lacks the notes of v1.30.1" in answer.notes[0]
