import csv
import io
import json
import os
import subprocess
import sys

import pytest
from support import COMMAND, HOSTILE, SAMPLE, Built, note, release, run, write_files

# Each question, with something that its rows and the rows of its query must both have.
ASKED = {
    "backports 126044": "126045",
    "contains v1.29.7 125767": "126044",
    "contains v1.29.7 CVE-2024-5321": "kubernetes/kubernetes",
    "upgrade v1.28.15 v1.29.7 --sig network": "127417",
    "search init containers --kind bug": "125935",
    "search --author carlory --since 1.31": "125767",
    "show @Carlory": "125767",
    "history --allow-experimental-api": "118866",
    "history golang.org/x/net": "v0.23.0",
    "cves v1.29.6": "CVE-2024-5321",
    "regressions v1.31.2": "128182",
    "experts kubelet": "carlory",
    "collaborators sig/network --among author": "127417",
    "path 125767 kube-proxy": "125767",
    "gaps": "130001",
    "stats": "backported",
}


@pytest.fixture(scope="module")
def with_a_gap(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gap")
    skipping = release("v1.33.0", note("Mends a dial.", 130001)) + release(
        "v1.28.16", note("Mends a dial.", 130001)
    )
    skipping += release("v1.32.2", note("Oils a hinge.", 130002))
    return Built([SAMPLE, *write_files(folder, skipping)], folder / "graph")


@pytest.mark.parametrize("asked", ASKED)
def test_every_question_in_every_format_says_that_it_is_a_sample(with_a_gap, asked):
    outputs = {}
    for form in ("table", "json", "csv", "markdown", "html"):
        result = with_a_gap.run(*asked.split(), "--format", form)
        assert result.returncode == 0, result.stderr
        outputs[form] = result.stdout
    assert ASKED[asked] in outputs["json"] and ASKED[asked] in outputs["csv"]
    rows = json.loads(outputs.pop("json"))
    assert [row["sample"] for row in csv.DictReader(io.StringIO(outputs.pop("csv")))] == [
        "true"
    ] * len(rows)
    assert rows and all(row["sample"] for row in rows)
    assert all("Sample data" in text for text in outputs.values())


@pytest.mark.parametrize("asked", ASKED)
def test_explain_prints_sparql_that_runs(with_a_gap, asked):
    query = with_a_gap.run(*asked.split(), "--explain").stdout
    assert ASKED[asked] in str(with_a_gap.graph.sparql(query))


def test_exit_codes(sample):
    versions = ("v1.29.7", "v1.29.6", "v1.50.0", "nonsense")
    assert [sample.run("contains", version, "125767").returncode for version in versions] == [
        0,
        1,
        2,
        2,
    ]
    assert sample.run("contains", "v1.29.7", "1").returncode == 2


def test_no_graph_yet():
    result = run("backports", "1")
    assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert "relgraph build" in result.stderr


def test_the_graph_option_may_come_first_and_a_side_table_alone(sample):
    result = run(
        "--graph",
        sample.folder,
        "upgrade",
        "1.28.9",
        "1.31.2",
        "--table",
        "hops",
        "--format",
        "json",
    )
    assert [row["hop"] for row in json.loads(result.stdout)] == ["1.29", "1.30", "1.31"]


def test_an_output_that_cannot_be_written(sample):
    result = sample.run("stats", "-o", "nowhere/x.json")
    assert result.returncode == 2 and "nowhere/x.json" in result.stderr


def test_a_closed_pipe_is_quiet(sample):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run(
        [*COMMAND, "stats", "--graph", sample.folder], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (result.returncode, result.stderr) == (141, b"")


def test_notes_stay_text_in_terminals_markdown_and_spreadsheets(build):
    built = build(release("v1.30.0", note(f"=1+1 {HOSTILE}", 70001)))
    for command in (["search", "kubelet"], ["sparql", "SELECT ?text { [] rg:text ?text }"]):
        assert "\x1b" not in built.run(*command).stdout
        assert "\\<script\\>" in built.run(*command, "--format", "markdown").stdout
        (row,) = csv.DictReader(io.StringIO(built.run(*command, "--format", "csv").stdout))
        assert row["text"].startswith("'=1+1")


def test_completion_knows_the_names_in_the_graph(sample):
    assert "_RELGRAPH_COMPLETE" in run("completion", "zsh").stdout
    typed = {
        "_RELGRAPH_COMPLETE": "bash_complete",
        "COMP_WORDS": "relgraph search --sig net",
        "COMP_CWORD": "3",
    }
    assert (
        run(env=os.environ | typed | {"RELGRAPH_GRAPH": str(sample.folder)}).stdout
        == "plain,network\n"
    )


def test_demo_keeps_to_its_own_folder(tmp_path):
    result = run("demo")
    assert "backport" in result.stdout
    pages = sorted((tmp_path / "relgraph-demo").glob("*.html"))
    assert [page.stem for page in pages] == ["author", "family", "overview", "sig"]
    assert all(
        page.name in result.stderr and "Sample data" in page.read_text("utf-8") for page in pages
    )
    assert {path.name for path in tmp_path.iterdir()} - {"cache"} == {"relgraph-demo"}


def test_demo_of_notes_with_little_in_them():
    assert run("demo", "-", stdin="• Mends it (#70002, @test-bob)").returncode == 0


def test_a_point_question_imports_no_heavy_library(sample):
    command = [
        sys.executable,
        "-X",
        "importtime",
        *COMMAND[1:],
        "backports",
        "126044",
        "--graph",
        sample.folder,
    ]
    imported = {
        line.split("|")[-1].strip()
        for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "pyoxigraph" in imported
    assert not imported & {
        "rdflib",
        "networkx",
        "pyvis",
        "flask",
        "requests",
        "jinja2",
        "rich",
        "ftfy",
        "msgspec",
    }


def test_a_limit_cuts_the_rows_and_says_so(sample):
    result = sample.run("search", "kubelet", "--limit", "2", "--format", "json")
    assert len(json.loads(result.stdout)) == 2 and "first 2 of" in result.stderr
