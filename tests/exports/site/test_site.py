"""What a site has, and how it replaces the one before."""

import gzip
import json
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from sites import dead_links, files_of, write_site
from support import (
    HOSTILE,
    ROOT,
    Built,
    history,
    need,
    note,
    release,
    run,
    write_files,
)

from relgraph import RelgraphError
from relgraph.exports.site import feeds, folder, paths

ATOM = {"a": "http://www.w3.org/2005/Atom"}
BASE = "https://example.invalid/notes"
SMALL = history(("v1.30.0", "Kubelet: mended the pump.", 70001))


@pytest.fixture(scope="module")
def site(sample, tmp_path_factory):
    return write_site(sample, tmp_path_factory.mktemp("site") / "public", "--base-url", BASE)


def test_every_kind_of_page_is_there_and_no_link_is_dead(site):
    wanted = """index.html pr/125767.html pr/126044.html release/v1.29.7.html cve/cve-2024-5321.html
        component/kubelet.html sig/network.html author/carlory.html kep/kep-3299.html
        flag/keep-terminated-pod-volumes.html view/change-125767.html view/overview.html
        report/sig-network-2024.html status/v1.29.7.html upgrade/1.29-to-1.30.html"""
    assert [name for name in wanted.split() if not (site / name).is_file()] == []
    assert any(site.glob("gate/sidecarcontainers*")) and any(site.glob("api/flowcontrol*"))
    assert dead_links(site) == set()


def test_each_page_gives_its_sources_and_the_newest_release(site):
    for page in site.rglob("*.html"):
        footer = page.read_text("utf-8").rpartition("<footer>")[2]
        assert "The newest release here is v1." in footer and ", of 2025-" in footer, page
        assert "Apache-2.0" in footer and "CC BY 4.0" in footer


def test_no_path_of_this_machine_gets_in(site, sample):
    for name, content in files_of(site).items():
        text = gzip.decompress(content) if content[:2] == b"\x1f\x8b" else content
        assert not [one for one in (ROOT, sample.folder.parent) if bytes(one) in text], name


def test_feeds_are_atom_and_lead_to_pages(site):
    def titles(name):
        feed = ElementTree.parse(site / "feeds" / name)
        return [one.text for one in feed.findall("a:entry/a:title", ATOM)]

    assert titles("line-1.29.xml")[0].startswith("v1.29.13: ")
    assert any(
        "v1.29.7: " in one and "fixes CVE-2024-5321" in one for one in titles("line-1.29.xml")
    )
    assert any(one.startswith("CVE-2024-5321 (medium)") for one in titles("cves.xml"))
    assert any(one.startswith("#125767 ") for one in titles("sig-storage.xml"))
    assert titles("component-kubelet.xml")
    for file in (site / "feeds").iterdir():
        feed = ElementTree.parse(file).getroot()
        for part in (feed, *feed.findall("a:entry", ATOM)):
            assert all(part.findtext(f"a:{name}", "", ATOM) for name in ("id", "title", "updated"))
        for link in feed.iterfind(".//a:link", ATOM):
            assert (site / link.get("href").removeprefix(f"{BASE}/")).is_file()


def test_the_sitemap_has_every_page_within_the_protocols_limit(site):
    listed = {one.text for one in ElementTree.parse(site / "sitemap.xml").iterfind(".//{*}loc")}
    assert listed == {f"{BASE}/{name}" for name in files_of(site) if name.endswith(".html")}
    parts = feeds.sitemaps(f"{BASE}/", [f"pr/{n}.html" for n in range(50_001)])
    counts = {name: text.count("<loc>") for name, text in parts.items()}
    assert counts == {"sitemap-1.xml": 50_000, "sitemap-2.xml": 1, "sitemap.xml": 2}


def test_addresses_stay_when_the_origin_and_another_project_turn_up(build, tmp_path):
    pick = history(("v1.29.1", "Kubelet: mended the `FastPump` feature gate.", 70002))
    before = files_of(write_site(build(pick), tmp_path / "public"))
    origin = history(("v1.30.0", "Kubelet: mended the `FastPump` feature gate.", 70001))
    other = "* Add a valve by @test-ann in https://github.com/acme/pump/pull/70002\n"
    after = files_of(
        write_site(build({"a.md": pick + origin, "v1.29.1.md": other}), tmp_path / "public")
    )
    assert {name for name in before if name.endswith(".html")} <= set(after)
    assert (
        b"#70001" in after["pr/70002.html"] and b"Add a valve" in after["pr/acme~pump~70002.html"]
    )


def test_names_get_safe_and_distinct_paths():
    names = ["pump", "Pump", "PUMP", "pump.", "a/b", "a~b", "a-b", "../x", "..", "con", "nul.x", "é", "e", "", "x" * 300, "x" * 301, "a b", "a%20b", "-x"]  # fmt: skip
    stems = [
        paths.stem_of(name, home)
        for name in names
        for home in ("kubernetes/kubernetes", "a/b", "a/b#c")
    ]
    assert len({one.lower() for one in stems}) == len(stems)
    assert all(
        one[0].isalnum() and set(one) <= set("abcdefghijklmnopqrstuvwxyz0123456789.-_~")
        for one in stems
    )
    assert max(map(len, stems)) <= 100 and not {"con", "nul.x"} & set(stems)


def test_a_hostile_note_stays_text_in_feeds(build, tmp_path):
    site = write_site(
        build(release("v1.30.0", note(f"{HOSTILE} ]]> \uffff", 70001, sigs="Node"))),
        tmp_path / "public",
    )
    summary = ElementTree.parse(site / "feeds/sig-node.xml").find("a:entry/a:summary", ATOM)
    assert "<script>" in summary.text and not summary.attrib and len(summary) == 0


@pytest.mark.parametrize("fixture", ["format-1", "format-2"])
def test_a_graph_of_an_earlier_format_makes_a_site(tmp_path, fixture):
    old = shutil.copytree(ROOT / "tests/fixtures" / fixture, tmp_path / "old")
    assert run("site", "--graph", old).returncode == 0
    assert dead_links(tmp_path / "public") == set()
    assert (tmp_path / "public/graph/manifest.json").read_bytes() == (
        old / "manifest.json"
    ).read_bytes()


def test_a_folder_of_something_else_is_left_alone(build, tmp_path):
    write_files(tmp_path / "mine", {"index.html": "mine"})
    result = build(SMALL).run("site", "-o", "mine")
    assert result.returncode == 2 and "did not write" in result.stderr
    assert files_of(tmp_path / "mine") == {"index.html": b"mine"}


def test_old_pages_go_and_files_that_others_added_stay(build, tmp_path):
    write_files(tmp_path / "public", {"CNAME": b"a"})
    site = write_site(build(SMALL), tmp_path / "public")
    added = {"CNAME": b"a", ".git/HEAD": b"b", "pr/notes.txt": b"c", "sig/mine/x": b"d"}
    write_files(site, added)
    after = files_of(write_site(build(SMALL.replace("70001", "70002")), site))
    assert added.items() <= after.items()
    assert "pr/70002.html" in after and "pr/70001.html" not in after


def test_a_run_that_fails_leaves_the_old_site_or_none(build, tmp_path):
    built = build(SMALL)
    before = files_of(write_site(built, tmp_path / "public"))
    next(built.folder.glob("*.gz")).write_bytes(b"damaged")
    for name in ("public", "new"):
        assert built.run("site", "-o", name).returncode == 2
    assert files_of(tmp_path / "public") == before and not (tmp_path / "new").exists()


@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize("failing", range(9))
def test_a_switch_that_is_cut_short_is_taken_back(tmp_path, monkeypatch, failing, is_killed):
    def write(files):
        with folder.replacing_site(tmp_path / "public") as new:
            write_files(new, files)

    write({"a/1": "old", "b": "old"})
    before, rename, calls = files_of(tmp_path / "public"), Path.rename, iter(range(99))

    def flaky(source, target):
        if (call := next(calls)) == failing or (is_killed and call > failing):
            raise OSError(28, "No space left on device")
        return rename(source, target)

    with monkeypatch.context() as patch, pytest.raises(RelgraphError, match=r"[Nn]o space"):
        patch.setattr(Path, "rename", flaky)
        write({"a/2": "new", "c": "new"})
    if is_killed:
        with pytest.raises(ZeroDivisionError), folder.replacing_site(tmp_path / "public"):
            _ = 1 / 0
    assert files_of(tmp_path / "public") == before


@pytest.mark.parametrize(
    "url", ["example.invalid", "ftp://h/", "https://ann:secret@h/", "https://h/?a=1", "http://["]
)
def test_a_base_url_is_checked_first(sample, tmp_path, url):
    result = sample.run("site", "--base-url", url)
    assert result.returncode == 2 and "--base-url takes" in result.stderr
    assert "secret" not in result.stderr and not (tmp_path / "public").exists()


def test_another_project_with_no_sigs_or_dates_makes_a_site(tmp_path):
    notes = write_files(
        tmp_path, {"CHANGELOG.md": "## 1.1.0\n\n- Adds a valve\n\n## 1.0.0\n\n- First (#1)\n"}
    )
    site = write_site(Built([f"acme/pump={notes[0]}"], tmp_path / "g"), tmp_path / "public")
    assert dead_links(site) == set() and len(list(site.glob("change/*"))) == 1
    assert "of no known date" in (site / "index.html").read_text("utf-8")
    assert json.loads((site / "graph/manifest.json").read_bytes())["triples"]


def test_the_docs_workflow_passes_actionlint():
    workflow = (
        (ROOT / "docs/publishing.md").read_text("utf-8").split("```yaml\n")[1].split("```")[0]
    )
    result = subprocess.run(
        [need("actionlint"), "-"], input=workflow, text=True, capture_output=True
    )
    assert (result.returncode, result.stdout) == (0, "")
