"""Two loopback servers stand for GitHub's site and its host of raw files, which throttles."""

import base64
import re
from types import SimpleNamespace

import pytest
from histories import IDENTITY, commit, git, serve_git
from pytest_httpserver import HTTPServer
from references import WORLD
from support import dates, note, release, run
from werkzeug import Response

import relgraph
from relgraph.api.building import fetched_folder
from relgraph.graph.sources.fetch import Addresses, fetch
from relgraph.graph.support import credentials

TOKEN = "CANARY-token"
MINORS = range(27, 32)
FILES = {
    "CHANGELOG/README.md": " ".join(f"CHANGELOG-1.{n}.md" for n in MINORS),
    **{
        f"CHANGELOG/CHANGELOG-1.{n}.md": release(f"v1.{n}.0", note("Adds a dial.", 70000 + n))
        for n in MINORS
    },
    "dates.json": dates(v1_31_0="2024-08-13"),
    "api/openapi-spec/swagger.json": WORLD["1.31/swagger.json"],
}


@pytest.fixture
def github(httpserver, tmp_path, monkeypatch):
    repository = tmp_path / "site/acme/kube.git"
    commit(repository, "master", FILES)
    git(repository, *IDENTITY, "tag", "--message=x", "v1.31.0")
    serve_git(httpserver, repository, tmp_path / "site")
    httpserver.no_handler_status_code = 404
    with HTTPServer("127.0.0.1", threaded=True) as raw, HTTPServer("127.0.0.1") as other:
        state = SimpleNamespace(site=httpserver, raw=raw, other=other, repository=repository)
        state.allowed, state.refusal, state.moved = 0, (429, {"Retry-After": "3600"}), {}

        def reply(request):
            given, path = request.headers.get("Authorization"), request.path.split("/", 4)[-1]
            if request.path in state.moved:
                return Response("", 302, {"Location": state.moved[request.path]})
            if not given and len(raw.log) >= state.allowed:
                return Response("", *state.refusal)
            is_there = path in FILES and given in (None, f"Bearer {TOKEN}")
            return Response(FILES[path]) if is_there else Response("", 404)

        raw.expect_request(re.compile("")).respond_with_handler(reply)
        other.no_handler_status_code = 404
        monkeypatch.setattr(credentials, "GITHUB_SITE", httpserver.url_for("/"))
        monkeypatch.setattr(credentials, "GITHUB_FILES", raw.url_for("/"))
        addresses = Addresses(*[other.url_for("/")] * len(Addresses._fields))._replace(
            changelogs=raw.url_for("/acme/kube/master/CHANGELOG"),
            dates=raw.url_for("/acme/kube/master/dates.json"),
            openapi=raw.url_for("/acme/kube"),
        )
        state.said = []
        state.fetch = lambda: fetch(fetched_folder(), addresses, 20, state.said.append)
        yield state


@pytest.fixture
def no_git(github, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))


def logins(server):
    return {request.headers.get("Authorization") for request, _ in server.log}


def cache_bytes(tmp_path):
    return b"".join(one.read_bytes() for one in (tmp_path / "cache").rglob("*") if one.is_file())


def lines_built():
    relgraph.build()
    query = "SELECT ?line { [] a rg:Release ; rg:line ?line } ORDER BY ?line"
    return [row["line"] for row in relgraph.open().sparql(query)]


def test_with_git_a_host_that_throttles_every_download_does_no_harm(github):
    summary = github.fetch()
    assert (summary.downloaded, summary.throttled) == (len(MINORS) + 2, None)
    assert lines_built() == [f"1.{n}" for n in MINORS]
    assert relgraph.open().backports(70031)[0].date == "2024-08-13"
    newer = {"CHANGELOG/CHANGELOG-1.32.md": release("v1.32.0", note("Adds a fan.", 70032))}
    commit(github.repository, "master", FILES | newer)
    assert github.fetch().downloaded == 1 and lines_built()[-1] == "1.32"


def test_settings_of_git_change_nothing(github, tmp_path, monkeypatch):
    settings = "[safe]\nbareRepository=explicit\n[protocol]\nversion=0\n[color]\nui=always\n"
    (tmp_path / "settings").write_text(settings)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "settings"))
    assert github.fetch().downloaded == len(MINORS) + 2


def test_where_git_is_blocked_the_files_are_downloaded(github):
    github.site.clear_all_handlers()
    github.allowed = 60
    assert not github.fetch().throttled and len(lines_built()) == len(MINORS)
    assert len(github.site.log) == 1


@pytest.mark.parametrize(
    "refusal", [(429, {"Retry-After": "3600"}), (429, {}), (403, {"X-RateLimit-Remaining": "0"})]
)
def test_a_throttled_fetch_leaves_the_newest_lines_and_asks_the_other_hosts(
    github, no_git, refusal
):
    github.allowed, github.refusal = 3, refusal
    assert "the 2 of 5 changelogs" in github.fetch().throttled
    assert "/index/modules.json" in [request.path for request, _ in github.other.log]
    assert lines_built() == ["1.30", "1.31"]


def test_git_sends_the_token_to_github_alone_and_nothing_keeps_it(github, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    summary = github.fetch()
    login = base64.b64encode(f"x-access-token:{TOKEN}".encode())
    assert f"Basic {login.decode()}" in logins(github.site) and logins(github.other) == {None}
    kept = cache_bytes(tmp_path) + repr([summary, github.said]).encode()
    assert TOKEN.encode() not in kept and login not in kept


def test_git_takes_no_token_across_a_redirect(github, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    serve_git(github.other, github.repository, tmp_path / "site")
    github.site.clear_all_handlers()
    github.site.expect_request(re.compile("")).respond_with_handler(
        lambda request: Response("", 301, {"Location": github.other.url_for(request.full_path)})
    )
    assert github.fetch().downloaded >= len(MINORS) and logins(github.other) == {None}


@pytest.mark.parametrize("host", ["raw", "other"])
def test_a_download_has_the_token_but_not_after_a_redirect(github, no_git, monkeypatch, host):
    monkeypatch.setenv("GITHUB_TOKEN", TOKEN)
    server = getattr(github, host)
    github.moved["/acme/kube/master/dates.json"] = server.url_for("/moved")
    github.refusal = (404, {})
    assert not github.fetch().throttled and len(lines_built()) == len(MINORS)
    sent = {request.path: request.headers.get("Authorization") for request, _ in server.log}
    assert sent["/moved"] is None and logins(github.other) == {None}


def test_a_token_that_has_expired_is_named_and_done_without(github, no_git, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "CANARY-expired")
    github.allowed = 60
    summary = github.fetch()
    assert "refused GITHUB_TOKEN" in summary.warnings[0] and "CANARY" not in repr(summary)
    assert len(lines_built()) == len(MINORS)


def test_a_password_in_an_address_is_used_but_neither_kept_nor_printed(github, tmp_path):
    github.allowed = 60
    server = github.other
    server.expect_request("/log/README.md").respond_with_data("CHANGELOG-1.31.md")
    server.expect_request("/log/CHANGELOG-1.31.md").respond_with_data(
        FILES["CHANGELOG/CHANGELOG-1.31.md"], headers={"ETag": "a"}
    )
    refuse = Response("", 401, {"WWW-Authenticate": "Basic"})
    server.expect_request("/log/info/refs").respond_with_response(refuse)
    url = server.url_for("/log").replace("://", "://ann:CANARY@")
    result = run("fetch", *(f"--{name.replace('_', '-')}-url={url}" for name in Addresses._fields))
    assert result.returncode == 0 and "HTTP 404" in result.stderr
    assert "CANARY" not in result.stderr and b"CANARY" not in cache_bytes(tmp_path)
    signed = {request.path for request, _ in server.log if request.authorization}
    assert {"/log/README.md", "/log/info/refs"} <= signed
