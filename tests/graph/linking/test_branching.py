"""What a version holds in other projects, and when their notes cannot tell."""

import json

import pytest

import relgraph

LEAK = "Closes the leaking socket of the pump session"


def changelog(*releases):
    return "".join(f"## {heading}\n\n{body}\n\n" for heading, body in releases)


def three(patch_day="2030-02-01", patch=f"- {LEAK} (#20)", minor="- A dial (#30)"):
    return [
        ("1.1.0 (2030-03-01)", minor),
        (f"1.0.1 ({patch_day})", patch),
        ("1.0.0 (2030-01-01)", "- Begins (#10)"),
    ]


@pytest.fixture
def pump(build):
    return lambda files, **options: build(files, project="acme/pump", **options).graph


@pytest.mark.parametrize("in_one_file", [True, False])
@pytest.mark.parametrize(
    ("releases", "history", "status", "evidence"),
    [
        (three(), "running", 0, "0 of 1"),
        (three(minor="- Oils the hinge too (#20, #30)"), "running", 0, "0 of 1"),
        (three("2030-04-01"), "branches", 1, "came out after"),
        (three(patch=f"- {LEAK} (backport of #15) (#20)"), "branches", 1, "state backports"),
        (three(patch="- A leak (#20)\n- A dial (#30)"), "branches", 1, "listed again"),
    ],
)
def test_history_is_told_by_evidence_and_not_by_layout(
    pump, in_one_file, releases, history, status, evidence
):
    files = {f"v{one[0][:5]}.md": changelog(one) for one in releases}
    graph = pump(changelog(*releases) if in_one_file else files)
    (row,) = graph.stats()
    assert row.history == history and evidence in row.history_evidence
    assert graph.contains("1.1.0", 20).status == status


def test_corrections_state_the_history_but_cannot_turn_back_time(pump, tmp_path):
    def stated(history, releases):
        (tmp_path / "fix.toml").write_text(f'[history]\n"acme/pump" = "{history}"')
        return pump(changelog(*releases), corrections=tmp_path / "fix.toml")

    assert stated("branches", three()).contains("1.1.0", 20).status == 1
    assert (
        stated("running", three(patch="- A leak (#20)\n- A dial (#30)"))
        .contains("1.1.0", 20)
        .status
        == 0
    )
    assert stated("running", three("2030-04-01")).contains("1.1.0", 20).status == 1
    with pytest.raises(relgraph.RelgraphError, match='must be "running" or "branches"'):
        stated("linear", three())


def test_a_version_never_holds_a_release_that_is_dated_after_it(pump):
    graph = pump(
        changelog(
            ("2.1.0 (2030-09-01)", "- A hose (#60)"),
            ("1.2.0 (2030-08-01)", "- A clamp (#50)"),
            ("2.0.0 (2030-07-01)", "- A motor (#40)"),
            ("1.1.0-rc.2 (2030-02-15)", "- A knob (#25)"),
            ("1.1.0-rc.1 (2030-01-15)", "- A lid (#15)"),
            *three(),
        )
    )
    asked = [("1.1.0-rc.1", 20), ("1.1.0-rc.2", 20), ("2.0.0", 50), ("2.1.0", 50), ("2.1.0", 30)]
    assert [graph.contains(*pair).status for pair in asked] == [1, 0, 1, 1, 0]
    assert graph.contains("1.1.0-rc.1", 20)[0].nearest == "v1.1.0-rc.2"


def test_dates_and_numbers_that_disagree_cannot_tell(pump):
    graph = pump(changelog(("1.0.2 (2029-03-01)", "- A dial (#30)"), *three()[1:]))
    assert graph.contains("1.0.2", 20).status == graph.upgrade("1.0.1", "1.0.2").status == 2


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (None, 2),
        ("- See the [changelog](https://example.invalid/CHANGELOG.md#101)", 2),
        ("See [the changelog](https://example.invalid/CHANGELOG.md).", 2),
        ("**Full Changelog**: https://github.com/acme/pump/compare/v1.0.0...v1.0.1", 2),
        ("- A leak (#20)\n\n| Change | PR |\n|---|---|\n| A dial | 30 |", 2),
        ("We also took #30 early.\n\n- A leak (#20)", 2),
        ("A small release.\n\n- A leak (#20)", 0),
        ("Rebuilt with no changes.", 0),
    ],
)
def test_a_release_that_was_not_understood_gives_no_confident_answer(pump, body, status):
    bodies = {
        "v1.1.0": "- A dial (#30)",
        "v1.0.2": "- A lid (#25)",
        "v1.0.1": body,
        "v1.0.0": "- Begins (#10)",
    }
    graph = pump({"all.json": json.dumps([{"tag_name": t, "body": b} for t, b in bodies.items()])})
    answer = graph.upgrade("1.0.0", "1.1.0")
    assert answer.status == status and answer.headline.startswith("Incomplete") == bool(status)
    assert graph.contains("1.0.2", 30).status == (status or 1)
    assert graph.contains("1.0.2", 10).status == graph.upgrade("1.0.1", "1.1.0").status == 0
    assert graph.stats()[0].unread_releases == bool(status)


def test_a_changelog_fills_in_for_an_empty_body(pump):
    graph = pump({"a.json": '{"tag_name": "v1.0.1", "body": null}', "b.md": changelog(*three())})
    assert graph.upgrade("1.0.0", "1.1.0").status == 0


def test_a_paragraph_that_fixes_a_cve_is_a_note(pump):
    graph = pump(changelog(*three(patch="A newer library fixes CVE-2030-1001.\n\n- A leak (#20)")))
    assert [graph.contains(v, "CVE-2030-1001").status for v in ("1.0.0", "1.0.1")] == [1, 0]
