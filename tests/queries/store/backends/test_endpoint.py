"""Pushes to real triple stores on loopback, and to a mock that misbehaves."""

import json
import socket
import subprocess
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from histories import every_git_fact
from support import (
    EVERY_FACT,
    HOSTILE,
    NAMING_THE_GRAPH,
    SAMPLE,
    Built,
    free_port,
    need,
    note,
    release,
    run,
    wait_until,
    write_files,
)

import relgraph

CLUSTER = {
    "unit": "kubelet --max-pods=1 --feature-gates=SidecarContainers=true",
    "job.yaml": "apiVersion: batch/v1beta1\nkind: CronJob",
}
ASKED = [
    ("backports", 126044),
    ("contains", "v1.30.2", 125767),
    ("contains", "v1.29.7", "CVE-2024-5321"),
    ("upgrade", "v1.28.15", "v1.31.1"),
    ("gaps",),
    ("contains", "v1.31.0", 123513),
    ("backports", 123513),
    ("history", 123513),
    ("history", "CephFS"),
    ("regressions", "v1.31.2"),
    ("upgrade", "v1.31.0", "v1.33.0"),
    ("show", "v1.29.7"),
    ("show", 126044),
    ("history", "golang.org/x/net"),
    ("history", "SidecarContainers"),
    ("cves", "v1.29.6"),
    ("experts", "sig/node"),
    ("collaborators", "@carlory"),
    ("path", "@carlory", "kube-proxy"),
    ("stats",),
    ("show", "--max-pods"),
    ("history", "batch/v1beta1 CronJob"),
    ("contains", "v1.40.1", 70040),
    ("contains", "v1.41.0", 70030),
    ("backports", 70041),
]


@contextmanager
def started(command, port, folder):
    def is_up():
        assert process.poll() is None, "the server stopped"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            wait_until(is_up)
            yield
        finally:
            process.kill()


@pytest.fixture(scope="module", params=["oxigraph", "virtuoso"])
def server(request, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp(request.param), free_port()
    base = f"http://127.0.0.1:{port}"
    if request.param == "oxigraph":
        command = [need("oxigraph"), "serve", "--location", "data", "--bind", f"127.0.0.1:{port}"]
        paths = "store", "query"
    else:
        (folder / "virtuoso.ini").write_text(
            "[Database]\nDatabaseFile = v.db\n"
            f"[Parameters]\nServerPort = 127.0.0.1:{free_port()}\nDisableUnixSocket = "
            "1\nNumberOfBuffers = 20000\n"
            f"[HTTPServer]\nServerPort = 127.0.0.1:{port}\nServerThreads = 4\n"
            "[SPARQL]\nResultSetMaxRows = 4000\n"
        )
        command = [need("virtuoso-t"), "+foreground", "+configfile", "virtuoso.ini"]
        paths = "sparql-graph-crud-auth", "sparql"
    with started(command, port, folder):
        yield SimpleNamespace(
            name=request.param, store=f"{base}/{paths[0]}", query=f"{base}/{paths[1]}"
        )


@pytest.fixture(scope="module")
def pushed(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pushed")
    odd = write_files(folder, release("v1.33.0", note(f"Café → {HOSTILE}", 131000)))
    built = Built(
        [SAMPLE, *odd, *write_files(folder, EVERY_FACT)],
        folder / "graph",
        git=every_git_fact(folder / "clone"),
    )
    with pytest.MonkeyPatch.context() as patch:
        # What a new Virtuoso database starts with.
        patch.setenv("RELGRAPH_USER", "dba")
        patch.setenv("RELGRAPH_PASSWORD", "dba")
        for _ in range(2):
            result = built.run("push", server.store)
            assert result.returncode == 0, result.stderr
    return built


@pytest.mark.parametrize("asked", ASKED, ids=lambda asked: "-".join(map(str, asked)))
def test_answers_are_equal(server, pushed, asked):
    name, *arguments = asked
    local, remote = (
        getattr(graph, name)(*arguments)
        for graph in (pushed.graph, relgraph.open(endpoint=server.query))
    )
    assert remote == local
    assert local.rows or name == "gaps"


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("café", {}),
        ("fan", {"unlisted": True}),
        ("#126044", {"version": "v1.29.6"}),
        ("CVE-2030-1002", {}),
        ("endpoints are truncated nonsense", {"version": "v1.29.7"}),
        ('"init containers" stuck', {"kind": "bug"}),
    ],
)
def test_search_finds_the_same_best_change_without_a_word_index(server, pushed, words, options):
    local, remote = (
        graph.search(words, **options)
        for graph in (pushed.graph, relgraph.open(endpoint=server.query))
    )
    assert replace(remote[0], score=0) == replace(local[0], score=0)
    assert "no word index" in " ".join(remote.notes)


@pytest.mark.parametrize("query", NAMING_THE_GRAPH)
def test_a_query_that_names_the_graph_works_there_too(server, pushed, query):
    assert relgraph.open(endpoint=server.query).sparql(query) == [{"n": 126044}]


def test_a_whole_authorization_header_is_sent_as_given(sample, httpserver, monkeypatch):
    httpserver.expect_request("/store").respond_with_data("", 204)
    monkeypatch.setenv("RELGRAPH_AUTHORIZATION", "GDB made-up\n")
    assert sample.run("push", httpserver.url_for("/store")).returncode == 0
    assert {request.headers["Authorization"] for request, _ in httpserver.log} == {"GDB made-up"}
    monkeypatch.setenv("RELGRAPH_AUTHORIZATION", "GDB made\nup")
    said = sample.run("push", httpserver.url_for("/store")).stderr
    assert "RELGRAPH_AUTHORIZATION has a character" in said and "made" not in said


def test_filters_reports_and_views_are_equal(server, pushed):
    remote = relgraph.open(endpoint=server.query)
    for ask in (
        lambda graph: graph.search(sig="node", kind="bug", since="1.30", until="1.31"),
        lambda graph: graph.search(action_required=True),
        lambda graph: graph.audit("1.28", "1.32", write_files(Path(), CLUSTER)),
        lambda graph: graph.upgrade("v1.40.1", "v1.41.0", unlisted=True),
        lambda graph: graph.report("sig", "node", year=2024, format="json"),
        lambda graph: graph.report("author", format="csv"),
        lambda graph: graph.view("sig/network"),
        lambda graph: graph.view(),
    ):
        assert ask(remote) == ask(pushed.graph)


@pytest.mark.parametrize(
    "query",
    [
        "ASK { [] rg:number 126044 }",
        "ASK { [] rg:number 1 }",
        "SELECT ?p ?r { [] rg:version 'v1.29.7' ; rg:prerelease ?p ; rg:rank ?r }",
        "CONSTRUCT WHERE { ?p rg:number 126044 }",
    ],
)
def test_sparql_is_equal(server, pushed, query):
    local, remote = (
        pushed.run("sparql", query, "--format", "csv", *more)
        for more in ([], ["--endpoint", server.query])
    )
    assert (remote.returncode, remote.stdout) == (0, local.stdout)


def test_a_real_row_cap_is_an_error_and_credentials_are_needed(server, pushed):
    everything = pushed.run("sparql", "SELECT * { ?s ?p ?o }", "--endpoint", server.query)
    anonymous = pushed.run("push", server.store, "--named-graph", "urn:test:other")
    if server.name == "virtuoso":
        assert (everything.returncode, everything.stdout) == (
            2,
            "",
        ) and "capped" in everything.stderr
        assert anonymous.returncode == 2 and "RELGRAPH_USER" in anonymous.stderr
    else:
        assert everything.returncode == anonymous.returncode == 0


def test_a_graph_that_was_never_pushed_is_refused(server):
    with pytest.raises(relgraph.RelgraphError, match="no complete graph"):
        relgraph.open(endpoint=server.query, named_graph="urn:test:absent")


def numbers(*values):
    rows = [
        {
            "n": {
                "type": "literal",
                "value": str(n),
                "datatype": "http://www.w3.org/2001/XMLSchema#integer",
            }
        }
        for n in values
    ]
    return json.dumps({"head": {"vars": ["n"]}, "results": {"bindings": rows}})


def scripted(httpserver, *replies):
    for status, body in replies:
        httpserver.expect_ordered_request("/").respond_with_data(body, status)
    return httpserver.url_for("/")


@pytest.mark.parametrize(
    ("replies", "cause"),
    [([numbers(1, 2)[:-20]], "cut off"), ([numbers(*range(100)), numbers(150)], "capped")],
)
def test_a_short_reply_is_an_error(httpserver, replies, cause):
    url = scripted(httpserver, *((200, body) for body in [numbers(1), *replies]))
    result = run("sparql", "SELECT ?n { [] rg:number ?n }", "--endpoint", url)
    assert (result.returncode, result.stdout) == (2, "") and cause in result.stderr


def test_a_failed_push_says_what_it_left(build, httpserver):
    built = build(release("v1.30.0", *(note(f"Note {n}.", 70000 + n) for n in range(1200))))
    result = built.run("push", scripted(httpserver, (201, ""), (500, "disk full")))
    received = [(request.method, request.get_data()) for request, _ in httpserver.log]
    assert result.returncode == 2
    assert all(part in result.stderr for part in ("disk full", "about 20,000 of", "Push again"))
    assert [method for method, _ in received] == ["PUT", "POST"]
    assert b"formatVersion" not in received[0][1]


def test_a_token_is_sent(sample, httpserver, monkeypatch):
    monkeypatch.setenv("RELGRAPH_TOKEN", "secret")
    httpserver.expect_request("/", headers={"Authorization": "Bearer secret"}).respond_with_data("")
    assert sample.run("push", httpserver.url_for("/")).returncode == 0
