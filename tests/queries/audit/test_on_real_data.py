"""What an audit must get right with the real references, binaries' tables and cluster files."""

from collections import Counter

import audit as benchmark
import pytest
from support import Built


@pytest.fixture(scope="module")
def graph(corpus, tmp_path_factory):
    sources = [corpus / "kubernetes/CHANGELOG", corpus / "lifecycle"]
    return Built(sources, tmp_path_factory.mktemp("lifecycle")).graph


@pytest.mark.parametrize("kind", ["flags", "gates", "apis"])
def test_nothing_that_works_breaks_and_most_that_fails_does(graph, corpus, kind):
    cases = list(getattr(benchmark, kind)(corpus if kind == "apis" else corpus / "reference"))
    found = [(case.works, row and row.verdict) for case, row in benchmark.judged(graph, cases)]
    working, failing = (Counter(v for works, v in found if works is one) for one in (True, False))
    assert working["breaks"] == 0 and (
        kind != "flags" or working["review"] <= 0.08 * working.total()
    )
    assert failing.keys() == {"breaks", "review"} and failing["breaks"] >= 0.9 * failing.total()


def test_the_fixtures_of_kubent_and_pluto(graph, corpus):
    folders = [*corpus.glob("clusters/*kube-no-trouble/fixtures"), *corpus.glob("clusters/*pluto")]
    answer = graph.audit("1.31", "1.32", folders)
    quiet = {str(path) for folder in folders for path in folder.iterdir()}
    quiet -= {row.file for row in answer if row.verdict == "breaks"}
    # Snapshots are custom resources, which no source covers.
    assert {name.rpartition("/")[2] for name in quiet if "volumesnapshot" not in name} == {
        "clean-deployment.yaml",
        "fake-deployment-v1beta1-no-annotation.yaml",
    }
    assert "3 custom resources" in answer.headline


def test_every_real_file_is_read(graph, corpus):
    answer = graph.audit("1.24", "1.31", corpus / "clusters")
    assert {row.status for row in answer.tables["files"].rows} == {"nothing to check"}
    found = {(row.name, row.verdict, *row.prs[:1]) for row in answer}
    assert found >= {
        ("--network-plugin", "breaks", 106907),
        ("--logtostderr", "breaks", 112120),
        ("kubeadm.k8s.io/v1beta2 InitConfiguration", "breaks", 114540),
        ("kubeadm.k8s.io/v1beta3 InitConfiguration", "deprecated", 125029),
        ("scheduler_e2e_scheduling_duration_seconds", "breaks", 115209),
    }
    assert "--config" not in {row.name for row in answer}
