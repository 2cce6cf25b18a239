import shlex
import shutil

import pytest
from histories import STORY_NOTES, story
from references import WORLD
from support import ROOT, Built, dates, history, osv, run, write_files

import relgraph

KILN = "## 1.0.0\n\n- The kiln hums. (#1)\n"


@pytest.mark.parametrize("fixture", ["format-1", "format-2"])
def test_the_replaced_graph_is_named_kept_and_can_be_restored(tmp_path, fixture):
    folder = shutil.copytree(ROOT / "tests/fixtures" / fixture, tmp_path / "graph")
    before = {path.name: path.read_bytes() for path in folder.iterdir()}
    (kiln,) = write_files(tmp_path, KILN)
    said = run("build", f"acme/kiln={kiln}").stderr
    assert "gone with the graph that it replaced: kubernetes/kubernetes." in said
    assert run("build", f"acme/kiln={kiln}").returncode == 0, "the same graph replaces nothing"
    assert run(*shlex.split(said.rpartition(": relgraph ")[2].splitlines()[0])).returncode == 0
    assert {name: (folder / name).read_bytes() for name in before} == before
    assert relgraph.open().contains("v1.29.7", 125767).status == 0
    assert run("build", "--restore").returncode == 0
    assert relgraph.open().contains("1.0.0", 1).status == 0


def test_each_kind_of_source_that_is_gone_is_named(tmp_path):
    files = {"a.md": STORY_NOTES, "b.json": osv("CVE-2030-1001", "i0 f1.30.1")}
    files |= {"d.json": dates(v1_30_0="2024-04-17"), "1.30/kubelet.md": WORLD["1.30/kubelet.md"]}
    paths = write_files(tmp_path, files)
    assert not Built(paths, tmp_path / "g", git=story(tmp_path / "clone").save()).summary.replaced
    assert Built(paths[:1], tmp_path / "g").summary.gone == [
        "git history, release dates, OSV advisories, references, 1 release of kubernetes/kubernetes"
    ]
    assert Built(paths, tmp_path / "g").summary.gone == []


def test_only_the_last_graph_is_kept(build):
    for number in (70001, 70002, 70003):
        summary = build(history(("v1.30.0", "Mends the pump.", number))).summary
    assert len(list(summary.folder.rglob("*.gz"))) == 2
    assert relgraph.open(summary.replaced).contains("v1.30.0", 70002).status == 0


def test_what_cannot_be_restored_changes_nothing(build):
    first = build(history(("v1.30.0", "Mends the pump.", 70001)))
    assert "none can be restored" in first.run("build", "--restore").stderr
    second = build(history(("v1.30.0", "Mends the pump.", 70002)))
    next(second.summary.replaced.glob("*.gz")).write_bytes(b"damaged")
    before = second.stored()
    assert second.run("build", "--restore").returncode == 2 and second.stored() == before


def test_a_damaged_graph_does_not_push_out_the_one_that_was_kept(build):
    build(history(("v1.29.0", "Mends the pump.", 70001)))
    second = build(history(("v1.30.0", "Mends the pump.", 70002)))
    assert second.summary.gone == ["1 release of kubernetes/kubernetes"]
    next(second.folder.glob("*.gz")).write_bytes(b"damaged")
    assert not build(history(("v1.31.0", "Mends the pump.", 70003))).summary.replaced
    assert relgraph.open(second.summary.replaced).contains("v1.29.0", 70001).status == 0


def test_no_answer_is_written_over_a_graphs_manifest(build):
    built = build(history(("v1.30.0", "Mends the pump.", 70001)))
    before = built.stored()
    assert built.run("search", "pump", "-o", built.folder / "manifest.json").returncode == 2
    assert built.stored() == before
