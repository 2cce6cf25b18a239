import json

import pytest
from support import note, release

import relgraph

URL = "https://github.com/acme/pump"


def labels(built, number):
    paths = (
        "rg:release/rg:version",
        "rg:kind",
        "rg:component/rg:name",
        "rg:author/rg:login",
        "rg:text",
    )
    return [sorted(built.of(number, path)) for path in paths]


def test_the_generator_in_another_repository(build):
    text = f"# Release notes for 5.1.0\n\n## Changes by Kind\n\n### Feature\n\n- Asks the kubelet ([#12]({URL}/pull/12), [@test-ann](https://github.com/test-ann))\n"
    built = build(text)
    assert list(built.summary.projects) == ["acme/pump"]
    assert labels(built, 12) == [["v5.1.0"], ["feature"], [], ["test-ann"], ["Asks the kubelet"]]


def test_one_file_for_each_release(build):
    text = "## :chart_with_upwards_trend: Overview\n- 2 new commits merged\n\n## :bug: Bug Fixes\n- Valve/Hose: Stops a leak (#12)\n"
    built = build({"v1.9.4.md": text}, project="acme/pump")
    assert built.count("Entry") == 1
    assert labels(built, 12) == [
        ["v1.9.4"],
        ["bug"],
        ["hose", "valve"],
        [],
        ["Valve/Hose: Stops a leak"],
    ]


def test_keep_a_changelog(build):
    built = build(
        "# Changelog\n\n## [Unreleased]\n\n### Added\n- A dial\n\n## [1.1.0] - 2019-02-15 "
        "[YANKED]\n\n"
        "### Fixed\n- Stops a leak, as in #3 ([#12] by [@test-ann])\n\n"
        f"[1.1.0]: {URL}/compare/v1.0.0...v1.1.0\n[#12]: {URL}/pull/12\n"
    )
    assert labels(built, 12) == [["v1.1.0"], ["bug"], [], ["test-ann"], ["Stops a leak, as in #3"]]
    assert built.rows("SELECT ?d ?s { [] rg:date ?d ; rg:status ?s }") == [("2019-02-15", "yanked")]
    assert built.rows("SELECT ?t { [] rg:unreleased true ; rg:text ?t }") == [("A dial",)]


def conventional(version, since, body):
    return f"## [{version}]({URL}/compare/v{since}...v{version}) (2024-01-02)\n\n{body}\n\n"


def commit(text, number):
    return f"* {text} ([#{number}]({URL}/issues/{number})) ([abc1234]({URL}/commit/abc1234))"


def test_conventional_commits(build):
    body = f"### ⚠ BREAKING CHANGES\n\n* **valve:** drop brass ([#12]({URL}/issues/12))\n\n### Features\n\n{commit('**valve:** drop brass', 12)}, closes [#9]({URL}/issues/9)"
    built = build(conventional("2.0.0", "1.4.0", body))
    assert labels(built, 12)[:4] == [["v2.0.0"], ["feature"], ["valve"], []]
    assert built.of(12, "rg:actionRequired") == {True}
    assert built.of(12, "rg:mentions/rg:number") == {9}
    assert built.count("Change") == 1


def test_a_running_history_carries_its_patches_forward(build):
    built = build(
        conventional("1.1.0", "1.0.1", commit("add a dial", 20))
        + conventional("1.0.1", "1.0.0", commit("stop a leak", 12))
        + conventional("1.0.0", "0.9.0", commit("begin", 5))
    )
    assert built.graph.contains("1.1.0", 12).status == 0
    assert [row.effect for row in built.graph.upgrade("1.0.1", "1.1.0")] == ["gained"]


def test_tagged_notes(build):
    built = build(
        "## 2.47.1 / 2023-10-04\n\n* [BUFGIX] TSDB: Stops a leak. #12 #13\n", project="acme/pump"
    )
    assert labels(built, 13) == [["v2.47.1"], ["bug"], ["tsdb"], [], ["TSDB: Stops a leak."]]
    assert built.of(12, "rg:release/rg:date") == {"2023-10-04"}


def test_prs_linked_inside_the_sentence(build):
    built = build(
        f"## v3.5.6 (2022-11-21)\n\n### Package `client`\n- Fix [a leak]({URL}/pull/12), "
        f"introduced in [this]({URL}/pull/3).\n"
    )
    assert labels(built, 12)[:4] == [["v3.5.6"], ["bug"], ["client"], []]
    assert built.of(3, "rg:text") == set()


GITHUB = (
    f"## What's Changed\r\n* fix(valve)!: stop a leak by @test-ann in {URL}/pull/12\r\n"
    f"* Bump hose by @dependabot[bot] in {URL}/pull/13\r\n\r\n## New Contributors\r\n"
    f"* @test-ann made their first contribution in {URL}/pull/12\r\n\r\n"
    f"**Full Changelog**: {URL}/compare/v1.0.0...v1.1.0"
)


@pytest.mark.parametrize(
    "content",
    [
        GITHUB,
        json.dumps(
            [{"tag_name": "v1.1.0", "published_at": "2024-03-01T10:00:00Z", "body": GITHUB}]
        ),
    ],
    ids=["markdown", "json"],
)
def test_github_generated_notes(build, content):
    built = build({"notes": content})
    assert labels(built, 12) == [
        ["v1.1.0"],
        ["bug"],
        ["valve"],
        ["test-ann"],
        ["fix(valve)!: stop a leak"],
    ]
    assert built.count("Entry") == 2
    assert built.of(13, "rg:author/rg:bot") == {True}


def test_github_releases_that_follow_each_other_lose_nothing(build):
    def record(tag, day, number):
        return {
            "tag_name": tag,
            "published_at": day,
            "body": f"* Fix {number} by @a in {URL}/pull/{number}",
        }

    releases = [
        record("v1.3.0", "2024-05-01", 30),
        record("v1.2.1", "2024-03-01", 20),
        record("v1.2.0", "2024-01-01", 10),
    ]
    assert build({"api.json": json.dumps(releases)}).graph.contains("v1.3.0", 20).status == 0


RUNNING = """## master / unreleased

* [FEATURE] A dial. #90

## 2.0.0 / 2024-06-01

* [BUGFIX] Fix memory leak in connection pool. #70
* [BUGFIX] Close the WAL segment. #30

## 1.1.0 / 2023-02-01

[ENHANCEMENT] Let users opt in #40

## <small>1.0.1 (05.01.2023)</small>

* [BUGFIX] Fix memory leak in connection pool. #20
* [BUGFIX] Close the WAL segment. #30
* [BUGFIX] Take the upstream fix https://github.com/other/lib/pull/9999

## 1.0.0 / 2023-01-01

## Older releases

* [BUGFIX] Long ago. #1
"""


def test_a_running_history_with_slips(build):
    built = build(RUNNING, project="acme/pump")
    assert [built.of(n, "rg:release/rg:date") for n in (20, 40, 1, 90)] == [
        {"2023-01-05"},
        {"2023-02-01"},
        set(),
        set(),
    ]
    assert built.of(90, "rg:unreleased") == {True}
    assert [built.graph.contains("1.1.0", n).status for n in (20, 70, 30)] == [0, 1, 1]
    assert [row.prs for row in built.graph.upgrade("1.0.1", "1.1.0") if row.effect == "lost"] == [
        [30]
    ]
    assert built.graph.search("upstream")[0].text.endswith("/pull/9999")


def test_one_link_elsewhere_does_not_decide_the_project(build):
    with pytest.raises(relgraph.RelgraphError, match="OWNER/REPO="):
        build(RUNNING)


def test_a_pr_that_opens_a_note_and_an_issue_that_ends_one(build):
    built = build(
        f"## [1.0.0] - 2024-01-01\n\n### Fixed\n- [#12]({URL}/pull/12) A leak\n- A stall ([#66]({URL}/issues/66))\n"
    )
    assert (built.of(12, "rg:text"), built.of(66, "rg:text")) == ({"A leak"}, {"A stall"})


def test_a_conventional_type_inside_a_bullet_is_no_component(build):
    built = build(
        {"v2.5.0.md": "- fix: a leak (#1)\n- feat(eks)!: a dial (#2)\n- ✨ Hose: a clamp (#3)\n"},
        project="acme/pump",
    )
    assert [labels(built, n)[1:3] for n in (1, 2, 3)] == [
        [["bug"], []],
        [["feature"], ["eks"]],
        [[], ["hose"]],
    ]
    assert built.of(2, "rg:actionRequired") == {True}


def test_a_year_does_not_count_an_undated_project_as_nothing(two_projects):
    assert "no dates: kubernetes/kubernetes" in two_projects.graph.report("author", year=2022)
    with pytest.raises(relgraph.RelgraphError, match="release dates"):
        two_projects.graph.report("author", "test-ann", year=2022)


def test_a_project_that_nothing_tells_is_asked_for(build):
    with pytest.raises(relgraph.RelgraphError, match=r"notes\.md.*OWNER/REPO="):
        build("## 2.47.1 / 2023-10-04\n\n* [BUGFIX] Stops a leak. #12\n")


def test_boilerplate_is_no_backport_but_a_real_fix_is(build):
    def section(version, first):
        return f"## {version} / 2023-10-04\n\n* [CHANGE] Update dependencies. #{first}\n* [BUGFIX] Close the WAL segment before truncating it. #{first + 1}\n\n"

    assert build(section("2.1.0", 10) + section("2.0.1", 20), project="acme/pump").picks() == {
        (21, 11)
    }


@pytest.fixture
def two_projects(build):
    lists = "## Dependencies\n\n### Changed\n- github.com/acme/pump: v1.0.0 → v1.30.1\n"
    pump = "".join(
        f"## {version} (2022-11-21)\n\n### server\n- Fix [CVE-2030-1001]({URL}/pull/{number})\n\n"
        for version, number in (("v1.30.1", 12), ("v1.0.0", 5))
    )
    kubernetes = release("v1.30.1", note("Fixes CVE-2030-1001.", 12), more=lists) + release(
        "v1.30.0"
    )
    return build({"kubernetes.md": kubernetes, "pump.md": pump})


def test_a_number_or_version_that_two_projects_have_is_never_guessed(two_projects):
    graph = two_projects.graph
    for ask in (
        lambda: graph.backports(12),
        lambda: graph.cves("1.30.1"),
        lambda: graph.contains("1.30.1", 12),
        lambda: graph.view(12),
    ):
        with pytest.raises(relgraph.RelgraphError, match="--project"):
            ask()
    assert graph.backports(12, project="pump")[0].project == "acme/pump"
    assert graph.backports(f"{URL}/pull/12")[0].project == "acme/pump"
    assert graph.contains("1.30.1", 5).status == 0


def test_projects_share_cves_and_a_dependency_leads_to_its_release(two_projects):
    graph = two_projects.graph
    assert {row.project for row in graph.history("CVE-2030-1001")} == {
        "acme/pump",
        "kubernetes/kubernetes",
    }
    (row,) = graph.upgrade("1.30.0", "1.30.1").tables["dependencies"].rows
    assert row.see == "relgraph upgrade v1.0.0 v1.30.1 --project acme/pump"
