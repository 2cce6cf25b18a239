"""Programs written against a release keep working, and its stored graphs keep opening."""

import gzip
import shutil

import pytest
import rdflib
from support import ROOT, SAMPLE, Built, run

import relgraph
from relgraph.graph.storage import migrations

FIXTURES = ROOT / "tests/fixtures"


@pytest.fixture(params=sorted(path.name for path in FIXTURES.glob("format-*")))
def released(request, tmp_path):
    return shutil.copytree(FIXTURES / request.param, tmp_path / "released")


def triples_in(folder):
    return rdflib.Graph().parse(
        data=gzip.decompress(next(folder.glob("*.gz")).read_bytes()), format="nt"
    )


def test_a_released_graph_opens_whole_and_its_files_stay_as_they_are(released):
    before = {path: path.read_bytes() for path in released.iterdir()}
    graph = relgraph.open(released)
    assert set(graph.to_rdflib()) == set(triples_in(released))
    assert graph.sparql("SELECT (COUNT(*) AS ?n) { ?s ?p ?o }") == [
        {"n": len(triples_in(released))}
    ]
    assert graph.backports(126044)[0].prs == [125767, 126043, 126044, 126045]
    assert graph.contains("v1.29.7", "CVE-2024-5321").status == 0
    assert [127417] in [
        row.prs for row in graph.upgrade("v1.28.15", "v1.29.7") if row.effect == "lost"
    ]
    assert {path: path.read_bytes() for path in before} == before


def test_released_iris_are_still_made(released, tmp_path):
    def nodes(triples):
        # A diagnostic is named for its line, which moves as the sample grows.
        return {node for node in triples.subjects() if ":diagnostic:" not in node}

    assert nodes(triples_in(released)) <= nodes(Built([SAMPLE], tmp_path / "new").graph.to_rdflib())


def test_an_old_graph_is_opened_through_its_migrations_and_a_new_one_is_not(tmp_path, monkeypatch):
    old = shutil.copytree(FIXTURES / "format-1", tmp_path / "old")
    mark = b'<urn:test:graph> <urn:test:migrated> "%d" .\n'
    steps = {n: lambda triples, n=n: triples + mark % n for n in (0, 1)}
    monkeypatch.setattr(migrations, "MIGRATIONS", steps)
    graph = relgraph.open(old)
    assert graph.sparql("SELECT ?n { [] <urn:test:migrated> ?n }") == [{"n": "1"}]
    assert len(graph.to_rdflib()) == len(triples_in(old)) + 1


def test_a_graph_of_format_2_is_audited_as_a_new_one_is(tmp_path, sample):
    old = relgraph.open(shutil.copytree(FIXTURES / "format-2", tmp_path / "old"))
    text = (
        "kubelet --keep-terminated-pod-volumes --feature-gates=MinDomainsInPodTopologySpread=false"
    )
    (tmp_path / "a").write_text(f"apiVersion: batch/v1beta1\nkind: CronJob\n---\n{text}\n")
    found, new = (
        [
            (row.name, row.verdict, row.since, row.replacement)
            for row in graph.audit("1.29", "1.31", "a")
        ]
        for graph in (old, sample.graph)
    )
    assert found == new and [one[1] for one in found].count("breaks") == 2
    (tmp_path / "b").write_text("apiVersion: v1\nkind: Pod\nspec: {volumes: [{name: a, rbd: {}}]}")
    assert old.audit("1.29", "1.31", "b").status == 2


@pytest.mark.parametrize("table", ["regressions", "known-issues", "breaks"])
def test_what_a_graph_of_format_1_cannot_know_is_not_an_empty_table(tmp_path, table):
    old = shutil.copytree(FIXTURES / "format-1", tmp_path / "old")
    result = run(
        "upgrade", "v1.28.15", "v1.29.7", "--table", table, "--format=json", "--graph", old
    )
    assert (result.returncode, result.stdout) == (2, "") and "build` again" in result.stderr
    headline = relgraph.open(old).upgrade("v1.28.15", "v1.29.7").headline
    assert "Cannot tell what may break" in headline
