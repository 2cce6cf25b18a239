import gzip
import hashlib
import json
import shutil

import pytest
from sites import files_of, hosting, write_site
from support import ROOT, history, run
from werkzeug import Response

import relgraph
from relgraph.graph.storage import pulling

FORMAT = b'<urn:relgraph:graph> <urn:relgraph:vocab:formatVersion> "3"^^<http://www.w3.org/2001/XMLSchema#integer> .\n'


@pytest.fixture(scope="module")
def site(sample, tmp_path_factory):
    return write_site(sample, tmp_path_factory.mktemp("pull") / "notes")


@pytest.mark.parametrize("ending", ["", "index.html#tasks", "graph", "graph/manifest.json"])
def test_a_pulled_graph_is_the_one_that_was_built(site, sample, ending):
    with hosting(site) as url:
        assert run("pull", url + ending).returncode == 0
    assert run("contains", "v1.29.7", 125767).returncode == 0
    assert set(relgraph.open().to_rdflib()) == set(sample.graph.to_rdflib())


def test_a_second_pull_asks_only_for_the_manifest_unless_the_data_is_damaged(site, tmp_path):
    with hosting(site, asked := []) as url:
        run("pull", url)
        asked.clear()
        assert "is up to date" in run("pull", url).stderr and asked == [
            "/notes/graph/manifest.json"
        ]
        (data := next((tmp_path / "graph").glob("*.gz"))).write_bytes(b"damaged")
        assert "Stored" in run("pull", url).stderr and gzip.decompress(data.read_bytes())


def test_the_graph_that_it_replaces_can_be_restored(site, build):
    build("## 1.0.0\n\n- First (#1)\n", "acme/pump")
    with hosting(site) as url:
        assert "gone with the graph that it replaced: acme/pump" in run("pull", url).stderr
    run("build", "--restore")
    assert [row.project for row in relgraph.open().stats()] == ["acme/pump"]


def test_an_earlier_format_is_pulled_as_it_is(tmp_path):
    old = shutil.copytree(ROOT / "tests/fixtures/format-1", tmp_path / "old")
    with hosting(old) as url:
        assert run("pull", url).returncode == 0
    assert files_of(old).items() <= files_of(tmp_path / "graph").items()
    assert relgraph.open().backports(126044)[0].prs[0] == 125767


def publish(server, content, data=None, **changes):
    """A manifest that fits the content, but for the changes."""
    checksum = hashlib.sha256(content).hexdigest()
    name = f"graph-{checksum[:16]}.nt.gz"
    manifest = {"format": 3, "data": name, "sha256": checksum, "triples": content.count(b"\n") or 1}
    text = changes.pop("text", None) or json.dumps(manifest | changes.pop("fields", {}))
    server.expect_request("/graph/manifest.json").respond_with_data(text)
    reply = Response(iter([gzip.compress(content, 1) if data is None else data]), headers=changes)
    server.expect_request(f"/graph/{name}").respond_with_response(reply)
    return server.url_for("/")


@pytest.mark.parametrize(
    ("content", "changes", "message"),
    [
        (FORMAT, {"text": "\n<!doctype html><h1>Sign in</h1>"}, "is a web page"),
        (FORMAT, {"text": '{"name": "an app"}'}, "not a graph's manifest"),
        (FORMAT, {"text": '{"format": 3, "da'}, "not a graph's manifest"),
        (FORMAT, {"text": " " * 2**21}, "limit of 1 MiB"),
        (FORMAT, {"text": '{"format": 99}'}, "has format 99"),
        (FORMAT, {"fields": {"data": "../../secret"}}, "in the same folder"),
        (FORMAT, {"fields": {"sha256": "../" * 21 + "x"}}, "not a graph's manifest"),
        (FORMAT, {"fields": {"triples": 10**9}}, "limit of 10,000,000 triples"),
        (FORMAT, {"fields": {"format": 2}}, "not a graph of format 2"),
        (FORMAT, {"data": gzip.compress(FORMAT)[:-9]}, "cut off or damaged"),
        (FORMAT, {"data": gzip.compress(FORMAT)[:20], "Content-Length": "500"}, "cut off"),
        (FORMAT, {"data": b"<html>Not found</html>"}, "web page"),
        (FORMAT, {"data": gzip.compress(FORMAT.replace(b"graph", b"grape"))}, "checksum"),
        (FORMAT, {"Content-Length": str(2**30)}, "limit of 200 MiB"),
        (b"x" * 2**25, {}, "line of over 16 MiB"),
        (FORMAT + b"no triple\n", {}, "not relgraph's"),
        (FORMAT + b'<urn:a\\u003E> <urn:b> "c" .\n', {}, "not relgraph's"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_download_is_named_and_the_old_graph_stays(
    build, httpserver, content, changes, message
):
    built = build(history(("v1.30.0", "Mended the pump.", 70001)))
    before = built.stored()
    result = run("pull", "--timeout", 2, publish(httpserver, content, **changes))
    assert result.returncode == 2 and message in result.stderr
    assert built.stored() == before and relgraph.open().contains("v1.30.0", 70001).status == 0


def test_a_download_that_unpacks_past_the_limit_is_refused(httpserver, tmp_path, monkeypatch):
    monkeypatch.setattr(pulling, "MOST_UNPACKED", 2**20)
    with pytest.raises(relgraph.RelgraphError, match="unpacks to over 1 MiB"):
        pulling.pull(publish(httpserver, FORMAT * 20_000), tmp_path / "graph", 5, print)


def test_a_host_may_call_the_files_compression_its_encoding(httpserver, sample):
    content = gzip.decompress(next(sample.folder.glob("*.gz")).read_bytes())
    assert run("pull", publish(httpserver, content, **{"Content-Encoding": "gzip"})).returncode == 0


def test_a_wrong_address_is_named_without_its_password(httpserver):
    httpserver.no_handler_status_code = 404
    result = run("pull", httpserver.url_for("/x").replace("//", "//ann:secret@"))
    assert "has no manifest.json" in result.stderr and "secret" not in result.stderr
    assert "is not an address" in run("pull", "public/").stderr
