import shutil

import pytest
from support import PULL, ROOT, dates, history, note, release

import relgraph


def summary(answer):
    return [(row.prs[0], row.status, row.introduced_in, row.fixed_in) for row in answer]


@pytest.mark.parametrize(
    ("text", "introduced"),
    [
        ("Fixes a 1.29 regression in the pump.", "v1.29.0"),
        ("Fixed a v1.30.1 regression that stalls valves.", "v1.30.1"),
        ("Fixed a 1.27+ scheduling regression.", "v1.27.0"),
        ("Resolves a regression introduced in version 1.28 where pumps stall.", "v1.28.0"),
        ("Fixed a regression since 1.24 in valves.", "v1.24.0"),
        ("Fixes a regression in pump memory use in default 1.28 configurations.", "v1.28.0"),
        ("Fix a pump panic introduced in 1.30.1.", "v1.30.1"),
        ("Fixed a regression in the pump.", None),
        ("Fixed a regression in Go 1.21 that stalls pumps.", None),
        ("Fixed a regression for clients prior to 1.15.", None),
        ("Fixed a regression in gizmod 3.5.1.", None),
        ("Fixed the pump, introduced in 1.13, and added a regression test.", None),
    ],
)
def test_where_a_regression_came_from(build, text, introduced):
    graph = build(history("v1.30.0", "v1.30.1", ("v1.30.2", text, 70000))).graph
    assert [row.introduced_in for row in graph.regressions("v1.30.1")] == [introduced] * bool(
        introduced
    )


LINES = history(
    ("v1.31.0", "Fixed a 1.30 regression that stalls the pump in default configurations.", 70000),
    ("v1.31.0", "Fixed a 1.30.0 regression that floods the cellar drain.", 70010),
    ("v1.31.0", "Fixed a 1.29 regression that rattles the hatch.", 70020),
    "v1.30.0",
    ("v1.30.1", "Fixed a 1.30 regression that stalls the pump in default configurations.", 70000),
    ("v1.30.2", "Fixed a 1.30.0 regression that floods the cellar drain.", 70010),
    "v1.30.3",
    *("v1.29.0", "v1.29.1", "v1.29.2"),
    ("v1.29.3", "Fixed a 1.29.2 regression that floods the cellar drain.", 70010),
)


def test_affected_come_first_and_the_headline_names_the_lowest_best_patch(build):
    graph = build(LINES).graph
    answer = graph.regressions("v1.30.1")
    assert summary(answer) == [
        (70010, "affected", "v1.30.0", "v1.30.2"),
        (70020, "affected", "v1.29.0", "v1.31.0"),
        (70000, "fixed", "v1.30.0", "v1.30.1"),
    ]
    assert answer[2].condition == "in default configurations"
    assert "Go to: v1.30.2, which fixes 2 regressions" in graph.regressions("v1.30.0").headline
    assert (
        summary(graph.regressions("v1.30.1", since="1.29.3", until="1.29.3")) == summary(answer)[:1]
    )
    assert graph.regressions("v1.30.9").status == 2


def test_each_line_has_its_own_start(build):
    graph = build(LINES).graph
    assert [row.prs[0] for row in graph.regressions("v1.29.1")] == [70020]
    assert summary(graph.regressions("v1.29.2"))[0] == (70010, "affected", "v1.29.2", "v1.29.3")


def test_a_reverted_fix_leaves_the_regression(build):
    text = history(
        "v1.30.0",
        ("v1.30.1", "Fixed a 1.30 regression.", 70000),
        ("v1.30.2", "Reverts #70000.", 70100),
    )
    assert [build(text).graph.regressions(v)[0].status for v in ("v1.30.1", "v1.30.2")] == [
        "fixed",
        "affected",
    ]


@pytest.mark.parametrize(("opened", "rows"), [("2024-08-01", ["fixed"]), ("2024-04-01", [])])
def test_a_fix_that_only_an_older_line_lists_is_never_held_against_a_newer(build, opened, rows):
    notes = history(
        "v1.31.0", "v1.30.0", ("v1.30.1", "Fixed a 1.30 regression in the pump.", 70000)
    )
    graph = build({"a.md": notes, "d.json": dates(v1_30_1="2024-05-01", v1_31_0=opened)}).graph
    answer = graph.regressions("v1.31.0")
    assert [row.status for row in answer] == rows
    assert "inferred" in answer[0].evidence if rows else "#70000" in answer.notes[0]


def test_a_blamed_pr_is_linked_and_tells_when(build):
    built = build(
        history(
            "v1.30.0",
            ("v1.30.1", "Speeds up the pump.", 70000),
            ("v1.30.2", "Fixed a stall caused by #70000.", 70100),
        )
    )
    assert built.of(70100, "rg:change/rg:blames/rg:origin/rg:number") == {70000}
    assert list(built.graph.regressions("v1.30.0")) == []
    (row,) = built.graph.regressions("v1.30.1")
    assert (row.status, row.introduced_in, row.caused_by) == ("affected", "v1.30.1", [70000])


@pytest.mark.parametrize(
    ("section", "expected"),
    [
        (
            "- Pumps stall. This will be fixed in v1.30.2.\n- Valves stick.",
            [("open", None, []), ("fixed", "v1.30.2", [])],
        ),
        (
            f"### Pumps stall\n\nOften. It is fixed by [#70100]({PULL}70100).\n\nRestart them.",
            [("fixed", "v1.30.1", [70100])],
        ),
        (
            f"Pumps stall since [a change]({PULL}70100). It is fixed in gizmod 1.4.0.",
            [("open", None, [])],
        ),
        (
            "Be aware of these.\n\n* Pumps stall. We aim to fix it in 1.30.5.",
            [("open", "v1.30.5", [])],
        ),
        ("No known issues reported.", []),
    ],
)
def test_known_issues_and_their_fixes(build, section, expected):
    first = release("v1.30.0", note("Adds a dial.", 70000), more=f"## Known Issues\n\n{section}\n")
    built = build(first + history("v1.29.0", ("v1.30.1", "Mends the stall.", 70100), "v1.30.2"))
    rows = built.graph.upgrade("v1.29.0", "v1.30.2").tables["known-issues"].rows
    assert [(row.status, row.fixed_in, row.prs) for row in rows] == expected
    assert all("Pumps stall" in row.text for row in rows[-1:])
    assert len(
        built.rows("SELECT ?i { ?i a rg:KnownIssue ; rg:release/rg:version 'v1.30.0' }")
    ) == len(expected)


def test_an_upgrade_shows_only_the_regressions_that_it_brings(build):
    answer = build(LINES).graph.upgrade("v1.29.1", "v1.30.0")
    assert [row.prs[0] for row in answer.tables["regressions"].rows] == [70000, 70010]
    assert "2 new regressions" in answer.headline
    assert "Go to: v1.30.2, which has 2 fewer regressions than v1.30.0." in answer.headline


def test_a_graph_from_before_regressions_says_to_build_again(tmp_path):
    graph = relgraph.open(shutil.copytree(ROOT / "tests/fixtures/format-1", tmp_path / "old"))
    with pytest.raises(relgraph.RelgraphError, match="`relgraph build` again"):
        graph.regressions("v1.29.7")
    for answer in (graph.contains("v1.29.7", 125767), graph.upgrade("v1.28.9", "v1.29.7")):
        assert answer.status == 0 and "`relgraph build` again" in " ".join(answer.notes)


def test_contains_says_that_a_version_has_the_regression_whose_fix_it_lacks(build):
    fix = ("v1.29.1", "Fixes a 1.29 regression in the pump.", 70000)
    graph = build(history("v1.28.0", "v1.29.0", fix)).graph
    said = [
        any("which affects this version" in one for one in graph.contains(v, 70000).notes)
        for v in ("v1.28.0", "v1.29.0", "v1.29.1")
    ]
    assert said == [False, True, False]


def test_a_line_goes_by_where_its_own_note_says_that_the_regression_came(build):
    text = "Fixes a {} regression that stalls the pump."
    graph = build(
        history(
            *("v1.29.0", "v1.29.1", "v1.30.0", "v1.30.1"),
            ("v1.29.2", text.format("v1.29.1"), 70000),
            ("v1.30.2", text.format("v1.30.1"), 70000),
        )
    ).graph
    found = [
        [row.introduced_in for row in graph.regressions(v) if row.status == "affected"]
        for v in ("v1.29.0", "v1.29.1", "v1.30.0", "v1.30.1")
    ]
    assert found == [[], ["v1.29.1"], [], ["v1.30.1"]]


def test_a_regression_from_an_older_lines_patch_reached_only_the_releases_after_it(build):
    fix = ("v1.30.2", "Fixes a regression introduced in 1.29.2 in the pump.", 70000)
    notes = history("v1.29.0", "v1.29.1", "v1.29.2", "v1.30.0", "v1.30.1", fix)
    days = dates(v1_29_2="2024-05-01", v1_30_0="2024-04-17", v1_30_1="2024-05-10")
    graph = build({"a.md": notes, "dates.json": days}).graph
    found = [len(graph.regressions(v)) for v in ("v1.29.1", "v1.29.2", "v1.30.0", "v1.30.1")]
    assert found == [0, 1, 0, 1]
