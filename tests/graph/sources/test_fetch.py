import hashlib
import io
import json
import os
import re
import threading
import zipfile
from types import SimpleNamespace

import pytest
from support import PULL, free_port, note, osv, release, run
from werkzeug import Response

import relgraph


@pytest.fixture
def mirror(httpserver):
    record = {"pr_number": 70001, "pr_url": f"{PULL}70001", "text": "x", "sigs": ["node"]}
    files = {
        "/log/README.md": "- [CHANGELOG-1.30.md](./CHANGELOG-1.30.md)",
        "/log/CHANGELOG-1.30.md": release("v1.30.1", note("Mends the pump.", 70001)),
        "/log/CHANGELOG-1.31.md": release("v1.31.0", note("Adds a dial.", 70002)),
        "/dl/release/release-notes-index.json": json.dumps(
            {
                "v1.30.1": "gs://bucket/release/v1.30.1/release-notes.json",
                "../x": "gs://b/release/x",
            }
        ),
        "/dl/release/v1.30.1/release-notes.json": json.dumps({"70001": record}),
        "/dates.json": '{"versions": {"1.30.1": {"date": "2024-05-14"}}}',
    }
    state = SimpleNamespace(
        files=files, faults={}, log=[], hosts=set(), url=httpserver.url_for("")[:-1]
    )
    state.allowed, state.wait = 10**6, "0"
    finished = threading.Event()

    def reply(request):
        path = request.path
        body = files.get(path, "")
        body = body.encode() if isinstance(body, str) else body
        tag = hashlib.sha256(body).hexdigest()
        fault = state.faults[path].pop(0) if state.faults.get(path) else None
        status = (
            404
            if path not in files
            else 304
            if request.headers.get("If-None-Match") == tag
            else 200
        )
        status = fault if isinstance(fault, int) else status
        status = 429 if len(state.log) >= state.allowed else status
        state.log.append((path, status))
        state.hosts.add(request.host_url)
        if fault == "silent":
            finished.wait()
        body = body if status == 200 else b""
        length = len(body) + 50 * (fault == "cut")
        return Response(
            [body], status, {"ETag": tag, "Retry-After": state.wait, "Content-Length": length}
        )

    httpserver.expect_request(re.compile("")).respond_with_handler(reply)
    yield state
    finished.set()


def fetch(base, *options, **more):
    places = {"changelogs": "log", "downloads": "dl", "drafts": "drafts", "dates": "dates.json"}
    places |= {"vulndb": "vulndb", "cve-feed": "feed.zip"}
    return run(
        "fetch", *(f"--{name}-url={base}/{path}" for name, path in places.items()), *options, **more
    )


def cached(tmp_path):
    return {path: path.read_bytes() for path in (tmp_path / "cache").rglob("CHANGELOG-*")}


def test_fetch_finds_new_lines_and_build_uses_its_cache(mirror):
    result = fetch(mirror.url)
    assert result.returncode == 0
    assert "Warning" in result.stderr and "release-notes-draft.json: HTTP 404" in result.stderr
    assert relgraph.build().projects["kubernetes/kubernetes"]["releases"] == 2
    assert relgraph.open().backports(70001)[0].date == "2024-05-14"
    assert relgraph.open().search(sig="node")[0].prs == [70001]


def test_a_second_fetch_is_conditional(mirror):
    fetch(mirror.url)
    mirror.log.clear()
    assert "0 files downloaded and 4 unchanged" in fetch(mirror.url).stderr
    assert {status for _, status in mirror.log} == {304, 404}


@pytest.mark.parametrize(("faults", "exit_code", "tries"), [([429, 503], 0, 3), ([503] * 9, 2, 4)])
def test_retries_are_bounded(mirror, faults, exit_code, tries):
    mirror.faults["/log/README.md"] = faults
    assert fetch(mirror.url).returncode == exit_code
    assert sum(path == "/log/README.md" for path, _ in mirror.log) == tries


@pytest.mark.parametrize(
    ("fault", "content", "cause"),
    [
        ("cut", release("v1.30.2", note("Newer.", 70003)), "cut off"),
        ("silent", "x", "timed out"),
        (None, "<!DOCTYPE html><html>Please log in", "web page"),
        (None, "x" * 34_000_000, "limit of 32 MiB"),
    ],
    ids=["cut", "silent", "login page", "huge"],
)
def test_a_bad_download_keeps_the_cached_file(mirror, tmp_path, fault, content, cause):
    fetch(mirror.url)
    before = cached(tmp_path)
    mirror.files["/log/CHANGELOG-1.30.md"] = content
    mirror.faults["/log/CHANGELOG-1.30.md"] = [fault] * 5
    result = fetch(mirror.url, "--timeout", "1")
    assert result.returncode == 2 and cause in result.stderr
    assert cached(tmp_path) == before


def test_with_no_network_it_says_so_and_keeps_the_cache(mirror, tmp_path):
    fetch(mirror.url)
    before = cached(tmp_path)
    result = fetch(f"http://127.0.0.1:{free_port()}")
    assert result.returncode == 2 and "cannot connect" in result.stderr
    assert cached(tmp_path) == before


def test_a_proxy_is_used(mirror):
    closed = f"http://127.0.0.1:{free_port()}"
    assert fetch(closed, env=os.environ | {"HTTP_PROXY": mirror.url}).returncode == 0
    assert (mirror.log[0], mirror.hosts) == (("/log/README.md", 200), {f"{closed}/"})


def test_build_with_no_source_and_no_cache_says_what_to_do():
    with pytest.raises(relgraph.RelgraphError, match="relgraph fetch"):
        relgraph.build()


def test_the_index_cannot_lead_out_of_the_release_folder(mirror):
    index = {"v1.30.1": "gs://bucket/release/../../private.json"}
    mirror.files["/dl/release/release-notes-index.json"] = json.dumps(index)
    assert "cannot use the entry for 'v1.30.1'" in fetch(mirror.url).stderr
    assert not any("private" in path for path, _ in mirror.log)


def test_fetch_gets_both_feeds_and_only_what_is_about_kubernetes(mirror, tmp_path):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as feed:
        feed.writestr("feed-main/vulns/CVE-2030-1002.json", osv("CVE-2030-1002", "i0 f1.30.1"))
        feed.writestr("feed-main/vulns/../../CVE-2030-1003.json", "{}")
    modules = {"k8s.io/kubernetes": ["GO-2030-0001", "../x"], "example.com/other": ["GO-2030-0002"]}
    index = [{"path": path, "vulns": [{"id": one} for one in ids]} for path, ids in modules.items()]
    mirror.files["/feed.zip"] = archive.getvalue()
    mirror.files["/vulndb/index/modules.json"] = json.dumps(index)
    mirror.files["/vulndb/ID/GO-2030-0001.json"] = osv(
        "GO-2030-0001", "i0 f1.31.0", "CVE-2030-1001"
    )
    assert "6 files downloaded" in fetch(mirror.url).stderr
    assert [path for path, _ in mirror.log if "/ID/" in path] == ["/vulndb/ID/GO-2030-0001.json"]
    relgraph.build()
    statuses = {row.id: row.status for row in relgraph.open().cves("v1.30.1")}
    assert statuses == {"CVE-2030-1001": "affected", "CVE-2030-1002": "fixed"}
    mirror.files["/feed.zip"] = archive.getvalue()[:-30]
    again = fetch(mirror.url)
    assert again.returncode == 0 and "not a whole zip" in again.stderr
    assert (tmp_path / "cache/kubernetes/advisories/cve-feed-osv/CVE-2030-1002.json").exists()


def test_under_a_rate_limit_the_newest_come_first_and_reruns_get_through(mirror, tmp_path):
    minors = range(19, 24)
    mirror.files["/log/README.md"] = " ".join(f"CHANGELOG-1.{n}.md" for n in minors)
    for n in minors:
        mirror.files[f"/log/CHANGELOG-1.{n}.md"] = release(f"v1.{n}.0", note("Adds a dial.", n))
    draft = mirror.files["/dl/release/v1.30.1/release-notes.json"]
    mirror.files["/drafts/release-1.20/release-notes-draft.json"] = draft
    mirror.allowed, mirror.wait = 3, "600"
    result = fetch(mirror.url)
    assert result.returncode == 2 and "again in 10 min" in result.stderr
    assert sorted(path.name for path in cached(tmp_path)) == [
        "CHANGELOG-1.22.md",
        "CHANGELOG-1.23.md",
    ]
    for _ in range(6):
        assert [status for _, status in mirror.log].count(429) <= 1
        mirror.log.clear()
        if "HTTP 429" not in fetch(mirror.url).stderr:
            break
    assert 429 not in dict(mirror.log).values() and len(cached(tmp_path)) == 5
    assert list((tmp_path / "cache").rglob("release-1.20/*.json"))
    mirror.allowed = 10**6
    fetch(mirror.url)
    assert ("/log/CHANGELOG-1.23.md", 304) in mirror.log


@pytest.mark.parametrize("name", ["CHANGELOG/CHANGELOG-1.30.md", ".validators.json"])
def test_a_damaged_cache_is_fetched_anew(mirror, tmp_path, name):
    fetch(mirror.url)
    before = cached(tmp_path)
    (tmp_path / "cache/kubernetes" / name).write_text('{"CHANGELOG/CHANGELOG-1.30.md": 3}')
    assert fetch(mirror.url).returncode == 0 and cached(tmp_path) == before


def test_fetch_gets_the_advisories_on_go_and_on_the_modules_that_the_notes_name(mirror):
    bump = "## Dependencies\n\n### Changed\n- example.com/net: v0.1.0 → v0.3.0\n"
    mirror.files["/log/CHANGELOG-1.30.md"] = release("v1.30.1", more=bump) + release("v1.30.0")
    modules = {"example.com/net": 1, "stdlib": 2, "example.com/other": 3}
    index = [{"path": path, "vulns": [{"id": f"GO-2030-000{n}"}]} for path, n in modules.items()]
    mirror.files["/vulndb/index/modules.json"] = json.dumps(index)
    for path, n in modules.items():
        record = osv(f"GO-2030-000{n}", "i0 f0.2.0", f"CVE-2030-100{n}", module=path)
        mirror.files[f"/vulndb/ID/GO-2030-000{n}.json"] = record
    fetch(mirror.url)
    assert [path[-6] for path, _ in mirror.log if "/ID/" in path] == ["2", "1"]
    relgraph.build()
    answer = relgraph.open().contains("v1.30.0", "CVE-2030-1001")
    assert (answer.status, answer[0].nearest) == (1, "v1.30.1") and "v0.1.0" in answer.headline
