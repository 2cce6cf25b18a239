"""What an audit must get right with the real references, binaries' tables and cluster files."""

from collections import Counter

import audit as benchmark
import pytest
from support import Built


@pytest.fixture(scope="module")
def graph(corpus, tmp_path_factory):
    sources = [corpus / "kubernetes/CHANGELOG", corpus / "lifecycle", corpus / "gate-list"]
    return Built(sources, tmp_path_factory.mktemp("lifecycle")).graph


@pytest.mark.parametrize("kind", ["flags", "gates", "apis"])
def test_nothing_that_works_breaks_and_most_that_fails_does(graph, corpus, kind):
    cases = list(getattr(benchmark, kind)(corpus if kind == "apis" else corpus / "reference"))
    found = [(case.works, row and row.verdict) for case, row in benchmark.judged(graph, cases)]
    working, failing = (Counter(v for works, v in found if works is one) for one in (True, False))
    assert working["breaks"] == 0 and working["review"] <= 0.05 * working.total()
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
    assert {row.status for row in answer.tables["files"].rows} <= {"nothing to check"}
    found = {(row.name, row.verdict, *row.prs[:1]) for row in answer}
    assert found >= {
        ("--network-plugin", "breaks", 106907),
        ("--logtostderr", "breaks", 112120),
        ("kubeadm.k8s.io/v1beta2 InitConfiguration", "breaks", 114540),
        ("kubeadm.k8s.io/v1beta3 InitConfiguration", "deprecated", 125029),
        ("scheduler_e2e_scheduling_duration_seconds", "breaks", 115209),
    }
    assert "--config" not in {row.name for row in answer}


FILES = {
    "flag": "{component} {name}",
    "gate": "kubelet --feature-gates={name}=true",
    "metric": "expr: {name}",
    "provider": "kubelet --cloud-provider={name}",
    "volume": "apiVersion: v1\nkind: PersistentVolume\nspec: {{{name}: {{}}}}",
    "label": "apiVersion: v1\nkind: Pod\nspec: {{nodeSelector: {{{name}: a}}}}",
    "taint": "apiVersion: v1\nkind: Pod\nspec: {{tolerations: [{{key: {name}}}]}}",
    ("gate", "kubeadm"): "kubeadm init --feature-gates={name}=true",
    ("plugin", "kube-apiserver"): "kube-apiserver --enable-admission-plugins={name}",
    ("plugin", "kube-scheduler"): "kind: KubeSchedulerConfiguration\nprofiles: [{{pluginConfig: [{{name: {name}}}]}}]",
    ("plugin", "kubectl"): "kind: Config\nusers: [{{user: {{auth-provider: {{name: {name}}}}}}}]",
}  # fmt: skip
KINDS = {"kubelet": "KubeletConfiguration", "kube-proxy": "KubeProxyConfiguration", "kube-scheduler": "KubeSchedulerConfiguration", "kubeadm": "ClusterConfiguration"}  # fmt: skip


def file_that_uses(row):
    if row.kind == "api":
        version, _, kind = row.name.partition(" ")
        return f"apiVersion: {version}\nkind: {kind or 'Any'}"
    if row.kind == "value":
        return f"{row.component} {row.name if '=' in row.name else f'--any={row.name}'}"
    if row.kind == "field" and "/" in row.name.split()[-1]:
        return f"apiVersion: v1\nkind: Pod\nmetadata: {{annotations: {{{row.name}: a}}}}"
    if row.kind == "field":
        *api, path = row.name.split()
        keys = path.split(".")
        head = (
            "apiVersion: {}\nkind: {}".format(*api) if api else f"kind: {KINDS.get(row.component)}"
        )
        return f"{head}\n{': {'.join(keys)}: a{'}' * (len(keys) - 1)}"
    text = FILES.get((row.kind, row.component)) or FILES[row.kind]
    return text.format(**vars(row)).replace("=false=true", "=false").replace("=true=true", "=true")


@pytest.mark.parametrize("minor", range(3, 37))
def test_upgrade_and_audit_agree_both_ways(graph, minor):
    start, end = f"1.{minor - 1}", f"1.{minor}"
    answer = graph.upgrade(start, end)
    listed = answer.tables["breaks"].rows
    # No file of a cluster has the API server's or the controller manager's own keys.
    rows = [row for row in listed if row.kind != "field" or row.component in (None, *KINDS)]
    cases = [benchmark.Case(start, end, row.name, file_that_uses(row), False) for row in rows]
    for row, (case, found) in zip(rows, benchmark.all_judged(graph, cases), strict=True):
        assert {row.verdict, "review" if case.text.endswith("Any") else ""} & {
            one.verdict for one in found
        }, row

    names = sorted(one["n"] for one in graph.sparql("SELECT ?n { [] a rg:Api ; rg:name ?n }"))
    texts = {
        name: "apiVersion: {}\nkind: {}".format(*name.split()) for name in names if " " in name
    }
    before, after = (
        {
            case.name
            for case, row in benchmark.judged(
                graph, [benchmark.Case(start, to, *one, True) for one in texts.items()]
            )
            if row and row.verdict == "breaks" and "No source has it before" not in row.evidence
        }
        for to in (start, end)
    )
    told = {row.name for row in listed}
    assert {name for name in after - before if not {name, name.split()[0]} & told} == set()

    # Whatever a note removes by name from one of the five binaries is in the table.
    programs = (
        "kubelet",
        "kube-apiserver",
        "kube-controller-manager",
        "kube-scheduler",
        "kube-proxy",
    )
    removals = [row for row in answer if row.effect == "gained" and "removal" in row.kinds]
    flags = {
        name
        for row in removals
        for name in row.affects
        if name.startswith("--")
        and row.text.lower().startswith(programs)
        and "default" not in row.text
    }
    assert flags - {name.partition("=")[0] for name in told} == set()
