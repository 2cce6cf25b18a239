"""`fetch` gets the references from repositories that the test serves on loopback."""

from pathlib import Path

import pytest
from histories import commit, git, serve_git
from references import WORLD, WORLD_NOTES, ends, gate_list
from support import note, release, run

import relgraph

TOOLS = "content/en/docs/reference/command-line-tools-reference"
KEP = "keps/sig-node/9001-ripen/kep.yaml"


@pytest.fixture
def fetch(httpserver, tmp_path):
    site, keps = tmp_path / "website", tmp_path / "keps"
    for line in ("1.29", "1.30"):
        commit(site, f"release-{line}", {f"{TOOLS}/kubelet.md": WORLD[f"{line}/kubelet.md"]})
    current = {
        f"{TOOLS}/kubelet.md": WORLD["1.31/kubelet.md"],
        f"{TOOLS}/feature-gates/Fading.md": WORLD["gates/Fading.md"],
        "data/releases/schedule.yaml": ends("schedules", v1_31="2999-01-01"),
        "static/large.png": "not wanted",
    }
    commit(site, "main", current)
    commit(keps, "master", {KEP: WORLD["keps/9001-ripen/kep.yaml"]})
    for folder in (site, keps):
        serve_git(httpserver, folder)
    replies = {
        "/log/README.md": "CHANGELOG-1.31.md",
        "/log/CHANGELOG-1.31.md": WORLD_NOTES,
        "/openapi/v1.31.0/api/openapi-spec/swagger.json": WORLD["1.31/swagger.json"],
    }
    for path, text in replies.items():
        httpserver.expect_request(path).respond_with_data(text)
    httpserver.no_handler_status_code = 404
    url = httpserver.url_for("")[:-1]
    names = ("downloads", "drafts", "dates", "vulndb", "cve-feed", "openapi", "website", "keps")
    options = [f"--changelogs-url={url}/log", *(f"--{name}-url={url}/{name}" for name in names)]
    return lambda *more: run("fetch", *options, *more)


def test_a_plain_build_after_a_fetch_can_audit(fetch, tmp_path):
    assert fetch().returncode == 0 and not relgraph.build().skipped
    Path("a").write_text("kubelet --valve\n")
    Path("b").write_text(
        "apiVersion: v1\nkind: Pod\n---\nkind: KubeletConfiguration\nfeatureGates: {Fading: true}"
    )
    answer = relgraph.open().audit("1.29", "1.31", "a", "b")
    assert [(row.name, row.verdict) for row in answer] == [
        ("--valve", "breaks"),
        ("Fading", "breaks"),
    ]
    assert "Incomplete" not in answer.headline
    unwanted = git(tmp_path / "website", "rev-parse", "main:static/large.png")
    held = git(
        tmp_path / "cache/kubernetes/.website.git",
        "cat-file",
        "--batch-all-objects",
        "--batch-check",
    )
    assert "blob" in held and unwanted not in held


def test_a_second_fetch_follows_what_moved(fetch, tmp_path):
    fetch()
    assert "1 file downloaded" in fetch().stderr, "only the changelog, whose server sends no tag"
    moved = WORLD["keps/9001-ripen/kep.yaml"].replace("sig-node", "sig-apps")
    commit(tmp_path / "keps", "master", {KEP.replace("sig-node", "sig-apps"): moved})
    fetch()
    assert [path.parts[-3] for path in (tmp_path / "cache").rglob("kep.yaml")] == ["sig-apps"]


def test_a_repository_that_fails_is_a_warning_and_keeps_its_files(fetch, httpserver, tmp_path):
    fetch()
    result = fetch(f"--website-url={httpserver.url_for('/absent')}")
    assert result.returncode == 0 and "Warning: git cannot fetch" in result.stderr
    assert len(list((tmp_path / "cache").rglob("kubelet.md"))) == 3


def test_each_lines_list_of_gates_comes_from_its_own_tag(fetch, httpserver):
    folders = {32: "featuregates_linter/test_data", 33: "compatibility_lifecycle/reference"}
    for minor, folder in folders.items():
        gates = {"Kept": "Alpha false 1.30"} | ({"Brief": "Alpha false 1.30"} if minor < 33 else {})
        replies = {
            f"/log/CHANGELOG-1.{minor}.md": release(
                f"v1.{minor}.0", note("A fix.", 70000 + minor * 10)
            ),
            f"/openapi/v1.{minor}.0/test/{folder}/versioned_feature_list.yaml": gate_list(**gates),
        }
        for path, text in replies.items():
            httpserver.expect_request(path).respond_with_data(text)
    fetch()
    relgraph.build()
    assert "removed in 1.33" in relgraph.open().history("Brief").headline
