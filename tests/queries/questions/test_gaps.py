import pytest
from references import ends
from support import dates, history, note, origins, release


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


def backported(text, *more):
    """A fix that went to 1.31 and 1.30, while 1.29 and 1.28 had patches after and before it."""
    return {
        "notes.md": history(
            ("v1.31.1", text, 70500),
            "v1.31.0",
            ("v1.30.1", text, 70500),
            ("v1.30.0", "Added the `FastPump` feature gate as alpha.", 69000),
            ("v1.30.0", "Adds a whistle to the kettle.", 69001),
            ("v1.29.1", "Something later.", 70600),
            ("v1.29.0", "Added the `SlowPump` feature gate as alpha.", 68000),
            ("v1.28.1", "Something earlier.", 70400),
            "v1.28.0",
            *more,
        )
    }


def downward(answer):
    return [(row.line, row.prs) for row in answer.tables["downward"].rows]


@pytest.mark.parametrize(
    "text",
    [
        "Mends the leaking pump valve.",
        "Fixed a 1.29 regression in the pump.",
        "Fixed a leak when the `SlowPump` feature gate is enabled.",
        "Fixed a leak when the `SlowPump` or `FastPump` feature gates are enabled.",
    ],
)
def test_a_fix_that_stopped_short_of_a_supported_line(build, text):
    built = build(backported(text))
    assert downward(built.graph.gaps()) == [("1.29", [70500])]
    assert downward(built.graph.gaps("1.28")) == downward(built.graph.gaps("1.30")) == []
    shown = built.run("gaps", "1.29").stdout
    assert "1 change went to newer lines, and not to 1.29" in shown and "#70500" in shown


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Fixed a 1.30 regression in the pump.", "a regression that came in v1.30.0"),
        (
            "Fixed a leak when the `FastPump` feature gate is enabled.",
            "FastPump, which came in 1.30",
        ),
        ("Reverts #69001.", "it reverts #69001"),
    ],
)
def test_a_fix_for_what_the_older_line_never_had_is_left_out_and_named(build, text, reason):
    answer = build(backported(text)).graph.gaps("1.29")
    assert downward(answer) == [] and reason in " ".join(answer.notes)


def test_no_gap_downward_where_the_line_has_it_or_was_past_its_end(build):
    text = "Mends the leaking pump valve."
    assert downward(build(backported(text, ("v1.29.1", text, 70500))).graph.gaps()) == []
    days = {"dates.json": dates(v1_30_1="2025-03-10", v1_29_1="2025-03-11")}
    for end, rows in (("2025-03-09", 0), ("2025-03-10", 1)):
        graph = build(backported(text) | days | {"eol.yaml": ends(v1_29=end)}).graph
        assert len(downward(graph.gaps("1.29"))) == rows
