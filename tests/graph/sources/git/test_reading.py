import gzip
import os

import pytest
from histories import ADDRESS, KUBERNETES, STORY_NOTES, Repo, git, serve_git, story
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import HOSTILE, Built, run, write_files

import relgraph


@pytest.fixture
def repo(tmp_path):
    repo = story(tmp_path / "origin.git")
    repo.save()
    git(repo.folder, "config", "uploadpack.allowFilter", "true")
    return repo


def clone(repo, *options):
    git(repo.folder.parent, "clone", "--quiet", *options, f"file://{repo.folder}", "copy")
    return repo.folder.parent / "copy"


def answers(graph):
    return [graph.contains(version, 70010)[0].answer for version in ("v1.30.0", "v1.30.1")]


@pytest.mark.parametrize("options", [[], ["--bare"], ["--bare", "--filter=tree:0"], ["--mirror"]])
def test_each_kind_of_clone_gives_the_same_graph(repo, tmp_path, options):
    built = Built([], tmp_path / "a", git=f"{KUBERNETES}={clone(repo, *options)}")
    assert built.stored() == Built([], tmp_path / "b", git=repo.save()).stored()
    assert answers(built.graph) == ["no", "yes"]


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/Acme/pump.git",
        "git@github.com:acme/pump",
        "ssh://git@github.com/acme/pump/",
    ],
)
def test_the_remote_tells_the_project_also_of_notes_that_do_not(repo, tmp_path, url):
    git(repo.folder, "remote", "add", "origin", url)
    notes = write_files(tmp_path, "## 1.30.1 (2024-01-13)\n\n- The pump is mended. #70011\n")
    built = Built(notes, tmp_path / "graph", git=repo.folder)
    assert list(built.summary.projects) == ["acme/pump"]
    assert built.graph.contains("v1.31.0", 70010)[0].text == "The pump is mended."


def test_two_histories_in_one_graph(repo, tmp_path):
    other = Repo(tmp_path / "other")
    other.push("Add a valve (#7)")
    other.tag("v0.1.0")
    assert run("build", "--git", repo.save(), "--git", other.save("acme/pump")).returncode == 0
    assert [
        run("contains", *asked).returncode for asked in (("v0.1.0", 7), ("v1.30.0", 70010))
    ] == [0, 1]
    assert run("contains", "v1.30.0", 7).returncode == 2, "that tag is the other project's"


def test_a_replacement_that_only_this_clone_has_changes_no_answer(repo, tmp_path):
    git(
        repo.folder,
        "-c",
        "user.name=T",
        "-c",
        "user.email=t@example.invalid",
        "replace",
        "--graft",
        "v1.30.1",
    )
    assert answers(Built([], tmp_path / "g", git=f"{KUBERNETES}={repo.folder}").graph) == [
        "no",
        "yes",
    ]


def test_a_tag_dates_a_release_that_has_no_date(repo, tmp_path):
    built = Built(write_files(tmp_path, STORY_NOTES), tmp_path / "graph", git=repo.save())
    assert built.rows('SELECT (STR(?d) AS ?day) { [] rg:version "v1.30.1" ; rg:date ?d }') == [
        ("2024-01-13",)
    ]


def test_a_shallow_clone_never_says_no(repo, tmp_path):
    copy = clone(repo, "--bare", "--depth=4", "--no-single-branch")
    built = Built([], tmp_path / "graph", git=f"{KUBERNETES}={copy}")
    assert "shallow clone" in str(built.summary)
    tags = git(copy, "tag").split()
    numbers = [n for (n,) in built.rows("SELECT ?n { [] rg:mergeCommit [] ; rg:number ?n }")]
    said = {built.graph.contains(tag, number)[0].answer for tag in tags for number in numbers}
    assert said == {"yes", "cannot tell"}


def test_what_is_no_history_gets_its_cause(repo, tmp_path):
    untagged = Repo(tmp_path / "untagged")
    (tmp_path / "plain").mkdir()
    inner = clone(repo) / "inner"
    inner.mkdir()
    git(tmp_path, "init", "--quiet", "empty")
    for argument, cause in {
        "a/b=plain": "plain: not a git repository",
        f"a/b={inner}": "inner: not a git repository",
        "a/b=absent": "absent: no such folder",
        f"a/b={repo.folder}/HEAD": "a file, not a git repository",
        untagged.save(): "untagged: it has no tags that are versions",
        "a/b=empty": "empty: it has no tags",
        str(repo.folder): "--git OWNER/REPO=",
    }.items():
        result = run("build", "--git", argument)
        assert result.returncode == 2 and cause in result.stderr and "bug" not in result.stderr
    result = run("build", "--git", repo.save(), env=os.environ | {"PATH": str(tmp_path)})
    assert result.returncode == 2 and "needs the `git` program" in result.stderr


def test_a_repository_starts_no_program_and_downloads_nothing(repo, tmp_path, httpserver):
    copy = clone(repo, "--bare", "--filter=tree:0")
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    for key in ("core.pager", "core.fsmonitor", "gpg.program", "core.sshCommand", "diff.external"):
        git(copy, "config", key, str(program))
    git(copy, "config", "log.showSignature", "true")
    git(copy, "config", "mailmap.blob", "master:.mailmap")
    git(copy, "config", "remote.origin.url", httpserver.url_for("/gone"))
    (copy / "hooks").mkdir(exist_ok=True)
    (copy / "hooks" / "reference-transaction").symlink_to(program)
    before = sorted(copy.rglob("*"))
    assert answers(Built([], tmp_path / "graph", git=f"{KUBERNETES}={copy}").graph) == ["no", "yes"]
    assert (
        not (tmp_path / "ran").exists() and not httpserver.log and sorted(copy.rglob("*")) == before
    )


def test_no_address_enters_the_graph_and_a_title_stays_text(tmp_path):
    repo = Repo(tmp_path / "clone")
    repo.merge(1001, f"Thank {ADDRESS} for it", source=ADDRESS)
    repo.push(f"{HOSTILE} (#1002)\n\nSigned-off-by: Test Ann <{ADDRESS}>")
    repo.tag("v1.0.0")
    built = Built([], tmp_path / "graph", git=repo.save())
    assert b"@example" not in gzip.decompress(next(built.folder.glob("*.gz")).read_bytes())
    shown = built.run("contains", "v1.0.0", 1002).stdout
    assert "window.hacked" in shown and "\x1b" not in shown


PIECES = [
    "Merge pull request #1001 from a/", "Merge pull request #1002 from ", "revert-1001-x", " (#1001)", " (#1003)",
    "Revert ", '"', "\n", "\n\n", "\r\n", "backport ", "Partial backport of #1002", "cherry-pick-of-#1001-#1003", "#",
    "#0", "#99999999999", "٣", "[1.0] ", "mend the pump", "This reverts commit abcdef1", "* mend the pump (#1001)", "\x1b", " ",
]  # fmt: skip


@settings(
    derandomize=True,
    max_examples=25,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.lists(
        st.tuples(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), st.booleans()),
        min_size=10,
        max_size=25,
    )
)
def test_any_messages_build_and_no_tag_denies_its_own_commit(tmp_path_factory, commits):
    folder = tmp_path_factory.mktemp("soup")
    repo = Repo(folder / "clone")
    repo.cut("1.0")
    for message, on_main in commits:
        repo.push(message, "master" if on_main else "release-1.0")
    repo.patch("v1.0.1")
    repo.cut("1.1")
    graph = Built([], folder / "graph", git=repo.save()).graph
    for tag in ("v1.0.1", "v1.1.0"):
        for commit in git(repo.folder, "rev-list", tag).split():
            assert graph.contains(tag, commit).status != 1


@pytest.fixture
def served(repo, httpserver):
    """The history over git's own HTTP program, and one changelog."""
    serve_git(httpserver, repo.folder)
    httpserver.expect_request("/log/README.md").respond_with_data("[a](./CHANGELOG-1.31.md)")
    httpserver.expect_request("/log/CHANGELOG-1.31.md").respond_with_data(STORY_NOTES)
    httpserver.no_handler_status_code = 404
    url = httpserver.url_for("")[:-1]
    others = (
        f"--{name}-url={url}/{name}"
        for name in ("downloads", "drafts", "dates", "vulndb", "cve-feed")
    )
    return ["fetch", f"--changelogs-url={url}/log", f"--git-url={url}/origin.git", *others]


def test_fetch_keeps_a_treeless_clone_that_a_plain_build_uses(repo, served, tmp_path):
    first = run(*served, "--git")
    assert "Cloned" in first.stderr
    kept = tmp_path / "cache" / "kubernetes.git"
    assert set(
        git(kept, "cat-file", "--batch-all-objects", "--batch-check=%(objecttype)").split()
    ) == {"commit"}
    assert run("build").returncode == 0
    assert answers(relgraph.open()) == ["no", "yes"] and relgraph.open().search("pump")
    repo.tag("v1.32.0")
    repo.save()
    assert "Updated" in run(*served).stderr
    assert run("build").returncode == 0
    assert run("contains", "v1.32.0", 70070).returncode == 0


def test_a_failed_clone_leaves_nothing_for_a_build(served, tmp_path):
    result = run(*(part.replace("origin.git", "absent.git") for part in served), "--git")
    assert result.returncode == 2 and "git cannot fetch" in result.stderr
    assert not (tmp_path / "cache" / "kubernetes.git").exists()
