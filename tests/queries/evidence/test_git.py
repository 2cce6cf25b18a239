import json

import pytest
from histories import STORY_NOTES, Repo, fix_that_skips_a_line, story
from support import Built, history, write_files

import relgraph


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    return story(tmp_path_factory.mktemp("story") / "clone")


@pytest.fixture(scope="module")
def built(repo):
    folder = repo.folder.parent
    return Built(write_files(folder, STORY_NOTES), folder / "graph", git=repo.save())


@pytest.fixture(scope="module")
def notes_only(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    return Built(write_files(folder, STORY_NOTES), folder / "graph")


def prs(rows):
    return sorted(row.prs[0] for row in rows)


@pytest.mark.parametrize(
    ("version", "pr", "answer", "status", "evidence"),
    [
        ("v1.30.1", 70010, "yes", 0, "as #70011 (git commit"),
        ("v1.31.0", 70011, "yes", 0, "pick of #70010"),
        ("v1.30.0", 70010, "no", 1, "it came in v1.30.1, v1.31.0"),
        ("v1.29.2", 70011, "no", 1, "neither it nor a cherry-pick"),
        ("v1.31.0", 70020, "yes", 0, "it has no note"),
        ("v1.30.2", 70020, "yes", 0, "as #70060"),
        ("v1.30.1", 70020, "no", 1, "v1.30.2"),
        ("v1.31.0", 70070, "no", 1, "no release has it yet"),
        ("v1.31.0-rc.0", 70010, "yes", 0, "merged in v1.31.0-rc.0"),
        ("v1.31.0", 70030, "cannot tell", 2, "reverted in v1.31.0 as #70031"),
        ("v1.30.0", 70040, "cannot tell", 2, "listed in v1.30.0 as #70040, but in git"),
        ("v1.30.2", 70040, "yes", 0, "as #70041"),
        ("v1.30.9", 70020, "cannot tell", 2, "git has no tag for v1.30.9"),
    ],
)
def test_contains(built, version, pr, answer, status, evidence):
    found = built.graph.contains(version, pr)
    assert (found[0].answer, found.status) == (answer, status)
    assert evidence in found[0].evidence


def test_no_exits_with_1_and_names_the_nearest_release(built):
    result = built.run("contains", "v1.30.0", 70010)
    assert result.returncode == 1
    assert result.stdout.startswith("No: v1.30.0") and "has it is v1.30.1" in result.stdout


def test_what_git_lacks_rests_on_the_notes_and_says_so(built):
    held, absent = (built.graph.contains(version, 70099) for version in ("v1.31.0", "v1.30.2"))
    assert (held[0].answer, absent[0].answer) == ("yes", "not listed")
    assert "This rests on the notes alone: no commit in git names #70099." in held.notes


def test_without_git_nothing_says_no(notes_only):
    assert notes_only.graph.contains("v1.30.1", 70010)[0].answer == "not listed"
    assert notes_only.graph.contains("v1.31.0", 70030)[0].answer == "yes"
    with pytest.raises(relgraph.RelgraphError, match="built without git"):
        notes_only.graph.contains("v1.31.0", "abcdef12")


def test_a_commit_is_asked_for_by_its_hash(built):
    pick = built.graph.contains("v1.30.1", 70010)[0].commit
    (member,) = built.rows("SELECT ?c { [] rg:number 70010 ; rg:gitCommit ?c }")[0]
    for commit in (pick, pick[:12].upper(), member):
        answers = [
            built.graph.contains(v, commit)[0].answer for v in ("v1.30.0", "v1.30.1", "v1.31.0")
        ]
        assert answers == ["no", "yes", "yes"]
    with pytest.raises(relgraph.RelgraphError, match="has a commit fffffffff"):
        built.graph.contains("v1.31.0", "fffffffff")


def test_check_lists_a_disagreement_with_its_place(built, repo):
    sources = [repo.folder.parent / "notes.md", "--git", repo.save()]
    for arguments in ([], sources):
        result = built.run("check", *arguments, "--code", "git-differs", "--format", "json")
        (row,) = json.loads(result.stdout)
        assert (
            row["message"]
            == "#70040 is listed in v1.30.0, but in git it came in v1.30.2, v1.31.0-rc.0"
        )
        assert "hatch" in STORY_NOTES.splitlines()[row["line"] - 1]


def test_backports_gives_cherry_picks_with_no_note_and_their_days(built):
    rows = [
        (r.release, r.pr, r.days_to_pick, r.days_to_release) for r in built.graph.backports(70011)
    ]
    assert rows == [("v1.31.0", 70010, None, 14), ("v1.30.1", 70011, 6, 3)]


def test_a_stated_origin_joins_notes_that_share_no_words(built, notes_only):
    assert (70051, 70050) in built.picks() - notes_only.picks()
    assert built.graph.backports(70051)[0].authors == ["test-ann"]


def test_search_counts_the_prs_with_no_note_and_adds_them_if_asked(built):
    plain, whole = (built.graph.search("boiler", unlisted=asked) for asked in (False, True))
    assert not list(plain) and "Left out: 1 merged PR with no note" in " ".join(plain.notes)
    assert [(row.prs[0], row.unlisted, row.text) for row in whole] == [
        (70020, True, "Tidy the <b>boiler</b> tests")
    ]
    assert "70020" in built.run("search", "boiler", "--unlisted").stdout
    assert "boiler" in built.run("show", 70020).stdout
    assert prs(built.graph.history(70020)) == [70020]


def test_upgrade_counts_the_prs_with_no_note_and_adds_them_if_asked(built):
    plain, whole = (
        built.graph.upgrade("v1.30.0", "v1.30.2", unlisted=asked) for asked in (False, True)
    )
    assert prs(plain) == [70010, 70040] and prs(whole) == [70010, 70020, 70040, 70060]
    assert "Left out: 2 merged PRs with no note" in " ".join(plain.notes)


def test_git_settles_a_loss(built, notes_only):
    def losses(graph, end):
        rows = graph.upgrade("v1.29.1", end)
        return [(row.prs[0], row.certain) for row in rows if row.effect == "lost"]

    assert (
        losses(notes_only.graph, "v1.31.0")
        == losses(notes_only.graph, "v1.30.2")
        == [(70051, False)]
    )
    assert losses(built.graph, "v1.31.0") == []
    assert losses(built.graph, "v1.30.2") == [(70050, True)]


def test_git_settles_a_gap(built):
    assert [(row.line, row.prs[0], row.certain) for row in built.graph.gaps()] == [
        ("1.30", 70050, True)
    ]


def test_git_settles_a_regression_and_a_cve(built, notes_only):
    def statuses(graph, version):
        return graph.regressions(version)[0].status, graph.cves(version)[0].status

    assert statuses(notes_only.graph, "v1.30.1")[0] == "affected"
    assert statuses(built.graph, "v1.30.1")[0] == "fixed"
    assert statuses(notes_only.graph, "v1.29.0")[1] == "unknown"
    assert statuses(built.graph, "v1.29.0") == ("affected", "affected")
    assert statuses(built.graph, "v1.29.1") == ("affected", "fixed")


def figures(built, *subject, **period):
    content = json.loads(built.graph.report(*subject, format="json", **period))
    return {(one["section"], one["label"]): one["value"] for one in content["figures"]}


def test_reports_count_notes_and_git_apart(built, notes_only):
    node, plain = figures(built, "sig", "node"), figures(notes_only, "sig", "node")
    assert node["Summary", "Changes"] == plain["Summary", "Changes"] - 1 == 2
    assert node["Summary", "Reverted"] == 1, "only git knows of that revert"
    assert {section for section, _ in node} - {section for section, _ in plain} >= {
        "Merged PRs",
        "Backport delay",
        "Uneven backports",
    }
    assert node["Merged PRs", "Merged PRs of these changes, with their picks"] == 4
    assert node["Merged PRs", "Merged PRs of the whole project"] == 13
    assert node["Merged PRs", "Of those, changes with no note"] == 4
    assert node["Backport delay", "Median days from merge to pick"] == 4
    assert node["Backport delay", "Median days from pick to release"] == 2
    uneven = {label: n for (section, label), n in node.items() if section == "Uneven backports"}
    assert uneven == {
        "Fixes picked to some supported lines only": 2,
        "Not picked to 1.30": 1,
        "Not picked to 1.29": 1,
    }


def test_an_authors_merged_prs_follow_the_period(built):
    def merged(**period):
        own = figures(built, "author", "test-ann", **period)
        return own["Merged PRs", "Merged PRs"], own["Merged PRs", "Their changes with no note"]

    assert merged() == merged(year=2024) == (13, 4)
    assert merged(since="1.29", until="1.29")[1] == 0


def test_stats_tells_notes_from_git(built):
    (row,) = built.graph.stats()
    assert (row.changes, row.merged_prs, row.unlisted) == (7, 13, 4)


def test_a_first_release_is_stored_for_each_line_and_not_each_version(built):
    query = "SELECT ?v { [] rg:number 70001 ; rg:firstRelease/rg:version ?v }"
    assert built.rows(query) == [("v1.29.0",)]


def test_the_family_view_and_a_report_show_prs_with_no_note(built, page, tmp_path):
    built.run("view", 70020, "-o", tmp_path / "view.html")
    page.goto((tmp_path / "view.html").as_uri())
    assert "<b>boiler</b>" in page.inner_text("body") and "v1.30.2" in page.inner_text("body")
    built.run("report", "author", "test-ann", "-o", tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_text("All the figures").click()
    page.locator("tr", has_text="Their changes with no note").get_by_role("link").click()
    page.wait_for_selector("#behind-label:has-text('no note'):has-text('4')")
    assert page.locator("#changes tbody tr:visible", has_text="no note").count() == 4


def test_a_cherry_pick_whose_origin_git_lacks_says_nothing_of_other_lines(build, tmp_path):
    repo = Repo(tmp_path / "clone")
    repo.cut("1.29")
    repo.merge(70001, "Add a dial")
    repo.cut("1.30")
    repo.pick(70011, "1.29", 70010)
    repo.patch("v1.29.1")
    notes = history("v1.29.0", ("v1.29.1", "Mends the pump.", 70010), "v1.30.0")
    graph = build(notes, git=repo.save()).graph
    assert [graph.contains(v, 70010)[0].answer for v in ("v1.29.0", "v1.30.0")] == [
        "no",
        "not listed",
    ]


def test_a_regression_whose_fix_git_denies_is_unknown_and_no_certain_loss(build, tmp_path):
    repo = fix_that_skips_a_line(tmp_path / "clone")
    repo.cut("1.31")
    fix = ("Fixes a 1.29 regression in the pump.", 70010)
    listed = [(one, *fix) for one in ("v1.29.1", "v1.30.1", "v1.31.0")]
    graph = build(history("v1.29.0", "v1.30.0", *listed), git=repo.save()).graph
    (row,) = graph.regressions("v1.30.1")
    assert row.status == "unknown" and "the sources disagree" in row.evidence
    assert not any(row.certain for row in graph.upgrade("v1.29.1", "v1.30.1"))
