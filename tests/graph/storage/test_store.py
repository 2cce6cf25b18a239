import gzip
import json
import os
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from support import COMMAND, SAMPLE, Built, history, note, release, run, wait_until, write_files

import relgraph
from relgraph.graph.storage import index as indexes
from relgraph.graph.storage import indexing, lookups

OLD = release("v1.30.1", note("The old graph.", 70001))

# Runs a build, and dies without cleaning up at its Nth change to the disk.
KILLED_BUILD = """
import os, sys, relgraph.graph.pipeline, filelock
left = int(sys.argv[1])
def die(event, arguments):
    global left
    writes = event == "open" and "w" in str(arguments[1])
    if writes or event in ("os.rename", "os.remove", "os.mkdir", "shutil.rmtree"):
        left -= 1
        if left < 0:
            os._exit(9)
sys.addaudithook(die)
relgraph.build(sys.argv[2])
"""


def entries(folder=None):
    return relgraph.open(folder).stats()[0].entries


def test_the_same_input_gives_the_same_bytes_in_any_order_and_process(tmp_path):
    halves = (SAMPLE / "CHANGELOG.md").read_text("utf-8").partition("# v1.29.13\n")
    paths = write_files(tmp_path / "in", {"a.md": halves[0], "b.md": "".join(halves[1:])})
    stored = []
    for seed, sources in enumerate((paths, paths[::-1], [tmp_path / "in"])):
        folder = tmp_path / f"graph{seed}"
        run("build", *sources, "--graph", folder, env=os.environ | {"PYTHONHASHSEED": str(seed)})
        stored.append({path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()})
    assert stored[0] == stored[1] == stored[2]
    assert json.loads(stored[0]["manifest.json"])["format"] == 3


def test_a_build_killed_at_any_point_leaves_a_whole_graph(build, sample):
    seen = set()
    for step in range(100):
        build(OLD)
        ended = subprocess.run(
            [sys.executable, "-B", "-c", KILLED_BUILD, str(step), SAMPLE]
        ).returncode
        seen.add(entries())
        if ended == 0:
            break
    assert step > 8
    assert seen == {1, entries(sample.folder)}
    assert len(build(OLD).stored()) == 3


def test_a_full_disk_leaves_the_old_graph(build):
    built = build(OLD)
    before = built.stored()
    result = run(
        "build", SAMPLE, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))
    )
    assert result.returncode == 2
    assert "Cannot store the graph" in result.stderr
    assert (built.stored(), entries()) == (before, 1)


def test_builds_at_once_and_queries_during_them(build, sample, tmp_path):
    built = build(OLD)
    sources = [SAMPLE, tmp_path / "input"] * 3
    builds = [
        subprocess.Popen([*COMMAND, "build", source], stderr=subprocess.DEVNULL)
        for source in sources
    ]
    seen = set()
    with ThreadPoolExecutor(1) as pool:
        finished = pool.submit(lambda: [process.wait() for process in builds])
        while not finished.done():
            seen |= {entries(), built.count("Entry")}
    assert finished.result() == [0] * 6
    assert seen <= {1, entries(sample.folder)}


@pytest.mark.parametrize("damage", ["deleted", "outdated", "truncated", "overwritten"])
@pytest.mark.parametrize(
    "ask",
    [
        ("backports", "126044"),
        ("sparql", "SELECT * { ?s rg:number 126044 }"),
        ("search", "csi", "--format", "json"),
    ],
)
def test_an_index_rebuilds_itself(tmp_path, damage, ask):
    Built([SAMPLE], tmp_path / "graph")
    (index,) = (tmp_path / "graph/index").iterdir()
    for table in index.glob("*.sqlite" if ask[0] == "search" else "*.sst"):
        content = table.read_bytes()
        if damage == "truncated":
            table.write_bytes(content[:100])
        elif damage == "overwritten":
            table.write_bytes(b"\xff" * (len(content) // 2) + content[len(content) // 2 :])
    if damage == "deleted":
        shutil.rmtree(index.parent)
    elif damage == "outdated":
        index.rename(index.with_name(index.name.split("-")[0] + "-0.3.0"))
    result = run(*ask)
    assert result.returncode == 0, result.stderr
    assert "126044" in result.stdout


@pytest.mark.parametrize("place", [0, 2**18, -1])
def test_one_wrong_bit_in_any_piece_of_a_large_file_is_noticed(build, monkeypatch, place):
    monkeypatch.setattr(indexes, "_PIECE", 2**18)
    # As a failing disk would, this changes no size or time that the index could go by.
    stamps = indexes._stamps
    monkeypatch.setattr(indexes, "_stamps", lambda path: [(*one[:2], 0) for one in stamps(path)])
    (index,) = build(
        history(*(("v1.30.0", f"Mends pump {n}.", 70000 + n) for n in range(900)))
    ).folder.glob("index/*")
    largest = max(index.iterdir(), key=lambda path: path.stat().st_size)
    content = bytearray(largest.read_bytes())
    assert indexes.is_whole(index)
    content[place] ^= 1
    largest.write_bytes(content)
    assert not indexes.is_whole(index)
    assert relgraph.open().backports(70001) and indexes.is_whole(index)


def test_a_build_whose_first_step_is_killed_says_so_and_leaves_the_old_graph(build, tmp_path):
    build(OLD)
    os.mkfifo(tmp_path / "never.md")
    command = [*COMMAND, "build", tmp_path / "never.md"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_until(psutil.Process(process.pid).children)
        psutil.Process(process.pid).children()[0].kill()
        said = process.communicate()[1]
    assert (process.returncode, entries()) == (2, 1)
    assert "lack of memory" in said


def test_a_graph_folder_that_cannot_be_written_is_indexed_in_the_cache(build, tmp_path):
    built = build(OLD)
    shutil.rmtree(built.folder / "index")
    # Root ignores permissions, so a file also stands where the index would go.
    (built.folder / "index").touch()
    built.folder.chmod(0o555)
    try:
        assert entries() == 1
    finally:
        built.folder.chmod(0o755)
    assert list((tmp_path / "cache/indexes").iterdir())


@pytest.mark.parametrize(
    ("manifest", "cause"),
    [(None, "no graph"), ('{"format": 99}', "format 99.*Upgrade relgraph"), ("{", "damaged")],
)
def test_a_graph_that_cannot_be_opened_says_why(tmp_path, manifest, cause):
    if manifest:
        write_files(tmp_path / "graph", {"manifest.json": manifest})
    with pytest.raises(relgraph.RelgraphError, match=cause):
        relgraph.open()


def test_damaged_data_is_never_indexed(build):
    built = build(OLD)
    shutil.rmtree(built.folder / "index")
    next(built.folder.glob("*.gz")).write_bytes(b"\x1f\x8b")
    with pytest.raises(relgraph.RelgraphError, match=r"nt\.gz.*relgraph build"):
        relgraph.open()


def test_a_build_spares_other_files(tmp_path):
    write_files(
        tmp_path, {"mine/manifest.json": "{}", "graph/diary.txt": "x", "graph/index/mine/x": "x"}
    )
    with pytest.raises(relgraph.RelgraphError, match="another folder"):
        relgraph.build(SAMPLE, "mine")
    relgraph.build(SAMPLE)
    assert (tmp_path / "graph/diary.txt").exists() and (tmp_path / "graph/index/mine/x").exists()


def test_altered_data_is_refused(build):
    built = build(OLD)
    data = next(built.folder.glob("*.gz"))
    data.write_bytes(gzip.compress(gzip.decompress(data.read_bytes()).replace(b"old", b"new")))
    with pytest.raises(relgraph.RelgraphError, match="altered"):
        built.graph.to_rdflib()


def test_a_reader_of_the_manifest_never_sees_it_change(build):
    path = build(OLD).folder / "manifest.json"
    before = path.read_bytes()
    with path.open("rb") as reader:
        relgraph.build(SAMPLE)
        assert reader.read() == before != path.read_bytes()


def test_a_large_graph_is_indexed_in_pieces_and_loses_nothing(sample, tmp_path, monkeypatch):
    monkeypatch.setattr(indexing, "_MOST_IN_ONE_LOAD", 0)
    monkeypatch.setattr(indexing, "_PIECE", 300_000)
    monkeypatch.setattr(lookups, "_BATCH", 20)
    built = Built([SAMPLE], tmp_path / "graph")
    data = next(built.folder.glob("*.gz")).read_bytes()
    stated = json.loads((built.folder / "manifest.json").read_text())["triples"]
    assert built.rows("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }") == [(stated,)]
    assert gzip.decompress(data).count(b"\n") == stated
    assert built.graph.stats().rows == sample.graph.stats().rows
    # A time in gzip's header would make two builds of one input differ.
    assert data[4:8] == bytes(4)


@pytest.mark.parametrize("source", ["input", SAMPLE], ids=["the same graph", "another"])
def test_a_failed_build_removes_only_its_own_files(build, monkeypatch, source):
    def refuse(path, target):
        if target.name == "manifest.json":
            raise PermissionError(13, "Permission denied")
        return replace(path, target)

    built, replace = build(OLD), Path.replace
    before = sorted(built.folder.glob("*")), sorted(built.folder.glob("index/*"))
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(relgraph.RelgraphError, match="Cannot store"):
        relgraph.build(source)
    assert (sorted(built.folder.glob("*")), sorted(built.folder.glob("index/*"))) == before


def test_a_build_removes_the_graph_before_it_and_its_index_is_used_as_it_is(build):
    folder = build(OLD).folder
    relgraph.build(SAMPLE)
    (_,), (index,) = folder.glob("*.gz"), folder.glob("index/*")
    written = (index / "inventory.json").stat().st_mtime_ns
    assert entries() > 1 and (index / "inventory.json").stat().st_mtime_ns == written


def test_the_default_folder_is_the_users_own(tmp_path, monkeypatch):
    monkeypatch.delenv("RELGRAPH_GRAPH")
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / name)
    relgraph.build(write_files(tmp_path, OLD))
    assert entries(tmp_path / "relgraph/graph") == 1


def test_the_word_index_has_each_wording_of_a_change_and_a_known_issues_title(build):
    issue = "## Known Issues\n\n### Hatches rattle\n\nIt is loud.\n"
    text = release("v1.31.0", note("Mends the cistern.", 70001), more=issue)
    graph = build(text + release("v1.30.1", note("Mends the reservoir.", 70001))).graph
    assert [graph.search(word)[0].prs for word in ("cistern", "reservoir")] == [[70001]] * 2
    assert len(graph.search("hatches").tables["warnings"].rows) == 1
