"""Only the project's own history is read, whatever else a checkout has."""

import gzip

import pytest
from histories import IDENTITY, Repo, git
from support import Built

import relgraph

URL = "https://github.com/acme/kiln.git"


@pytest.fixture
def upstream(tmp_path):
    repo = Repo(tmp_path / "upstream")
    repo.push("Add a timer (#1)")
    repo.cut("1.0")
    repo.push("Cool down slowly (#4)")
    repo.cut("1.1")
    repo.push("Mend the door (#6)", "release-1.0")
    repo.patch("v1.0.1")
    repo.push("Warm up faster (#5)")
    repo.save()
    git(repo.folder, "symbolic-ref", "HEAD", "refs/heads/master")
    git(repo.folder, "branch", "-D", "release-1.0")
    return repo.folder


def clone(source, name, *options):
    git(source.parent, "clone", "--quiet", *options, source, name)
    return source.parent / name


def work(folder, branch, start, message):
    git(folder, "checkout", "--quiet", "-B", branch, start)
    git(folder, *IDENTITY, "commit", "--allow-empty", "-m", message)


def built(path, project=""):
    return Built([], path.parent / f"{path.name}-graph", git=f"{project}{path}")


def triples(graph):
    text = gzip.decompress(next(graph.folder.glob("*.gz")).read_bytes()).decode()
    return [line for line in text.splitlines() if "sourceFile" not in line]


def assert_same_as(upstream, graph):
    assert triples(graph) == triples(built(upstream, "acme/kiln="))


@pytest.mark.parametrize(("name", "project"), [("upstream", ""), ("the.acme", "acme/kiln=")])
def test_a_forks_branches_and_tags_are_not_the_projects(upstream, name, project):
    fork = clone(upstream, "fork")
    work(fork, "master", "v1.0.0", "Merge pull request #4 from ann/ours\n\nCANARY")
    git(fork, "tag", "v1.0.5")
    checkout = clone(fork, "checkout")
    git(checkout, "remote", "add", "--fetch", "--tags", name, upstream)
    git(checkout, "remote", "set-url", "origin", "https://github.com/ann/kiln.git")
    git(checkout, "remote", "set-url", name, URL)
    graph = built(checkout, project)
    assert_same_as(upstream, graph)
    assert graph.graph.contains("v1.1.0", 4).status == 0
    assert "1 version tag on commits that are not known to be those of acme/kiln" in str(
        graph.summary
    )


@pytest.mark.parametrize(("url", "project"), [(URL, ""), ("../upstream", "acme/kiln=")])
def test_what_was_never_pushed_is_not_read(upstream, url, project):
    checkout = clone(upstream, "checkout")
    work(checkout, "embargo", "origin/master", "CANARY (#77)")
    git(checkout, "tag", "v1.2.0")
    work(checkout, "master", "origin/master", 'Revert "Cool down slowly (#4)" (#78)')
    git(checkout, "tag", "backup")
    work(checkout, "from-a-release", "v1.0.1", "CANARY (#79)")
    git(checkout, "update-ref", "refs/remotes/origin/pr/80", "HEAD")
    pulls = "+refs/pull/*/head:refs/remotes/origin/pr/*"
    git(checkout, "config", "--add", "remote.origin.fetch", pulls)
    git(checkout, "checkout", "--quiet", "--detach")
    git(checkout, "remote", "set-url", "origin", url)
    assert_same_as(upstream, built(checkout, project))


def test_with_only_a_forks_remote_the_tags_alone_are_read(upstream):
    fork = clone(upstream, "fork")
    work(fork, "master", "master", "Merge pull request #4 from ann/ours\n\nCANARY")
    checkout = clone(fork, "checkout")
    git(checkout, "remote", "set-url", "origin", "https://github.com/ann/kiln.git")
    graph = built(checkout, "acme/kiln=")
    assert [graph.graph.contains(v, 4).status for v in ("v1.0.0", "v1.1.0")] == [1, 0]
    assert "CANARY" not in "".join(triples(graph)) and "only its tags" in str(graph.summary)


def test_with_no_remote_every_branch_is_read(upstream):
    checkout = clone(upstream, "checkout")
    git(checkout, "remote", "remove", "origin")
    work(checkout, "next", "master", "Add a fan (#77)")
    assert built(checkout, "acme/kiln=").graph.contains("v1.1.0", 77)[0].answer == "no"


@pytest.mark.parametrize("options", [[], ["--bare"]])
def test_settings_of_git_change_nothing(upstream, tmp_path, monkeypatch, options):
    copy = clone(upstream, "copy", "--origin=acme", *options)
    git(copy, "remote", "set-url", "acme", "gh:acme/kiln")
    settings = {
        "safe": "bareRepository=explicit",
        'url "https://github.com/"': "insteadOf=gh:",
        "color": "ui=always",
        "core": "abbrev=4",
        "i18n": "logOutputEncoding=UTF-16",
        "log": "date=relative\ndecorate=full",
        "format": "pretty=oneline",
        "tag": "sort=-version:refname",
    }
    (tmp_path / "settings").write_text("".join(f"[{a}]\n{b}\n" for a, b in settings.items()))
    for name in ("GIT_CONFIG_GLOBAL", "GIT_CONFIG"):
        monkeypatch.setenv(name, str(tmp_path / "settings"))
    graph = built(copy)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "none"))
    assert_same_as(upstream, graph)


@pytest.mark.parametrize("then", [["checkout", "--quiet", "master"], ["checkout", "-b", "later"]])
def test_a_tag_on_a_commit_that_was_made_on_no_branch_is_not_read(upstream, then):
    checkout = clone(upstream, "checkout")
    git(checkout, "checkout", "--quiet", "v1.1.0")
    git(checkout, *IDENTITY, "commit", "--allow-empty", "-m", "CANARY (#77)")
    git(checkout, "tag", "v1.1.1")
    git(checkout, *then)
    assert_same_as(upstream, built(checkout, "acme/kiln="))


def test_a_branch_that_was_pushed_to_a_fork_is_not_read(upstream):
    checkout = clone(upstream, "checkout")
    git(checkout, "remote", "set-url", "--push", "origin", clone(upstream, "fork", "--bare"))
    work(checkout, "embargo", "origin/master", "CANARY (#77)")
    git(checkout, "push", "origin", "embargo")
    assert_same_as(upstream, built(checkout, "acme/kiln="))


def test_a_bare_clone_that_tracks_the_project_is_read_as_a_checkout_is(upstream):
    bare = clone(upstream, "bare", "--bare")
    git(bare, "config", "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*")
    git(bare, "fetch", "origin")
    git(bare, "worktree", "add", "--detach", "../tree")
    work(bare.parent / "tree", "embargo", "origin/master", "CANARY (#77)")
    assert_same_as(upstream, built(bare.parent / "tree", "acme/kiln="))


def test_a_fork_whose_upstream_was_never_fetched_is_refused(upstream):
    checkout = clone(upstream, "checkout")
    git(checkout, "remote", "add", "upstream", URL)
    with pytest.raises(relgraph.RelgraphError, match="git fetch --all"):
        built(checkout)


@pytest.mark.parametrize("url", ["git@github-work:ann/kiln.git", "git@github.com:ann/kiln.git"])
def test_with_only_a_forks_remote_the_notes_tell_which_tags_are_the_projects(upstream, url):
    fork = clone(upstream, "fork")
    work(fork, "master", "master", "Merge pull request #4 from ann/ours\n\nCANARY")
    git(fork, "tag", "v1.1.1")
    checkout = clone(fork, "checkout")
    git(checkout, "remote", "set-url", "origin", url)
    (notes := upstream.parent / "CHANGELOG.md").write_text("## 1.1.0\n- Cool\n## 1.0.0\n- Time\n")
    graph = Built([f"acme/kiln={notes}"], upstream.parent / "graph", git=f"acme/kiln={checkout}")
    assert graph.graph.contains("v1.1.0", 4).status == 0 and "CANARY" not in "".join(triples(graph))
