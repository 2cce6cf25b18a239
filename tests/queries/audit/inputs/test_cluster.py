"""`audit --cluster` against a real API server of 1.29, with kubectl and Helm."""

import json
import re
import socket

import pytest
from clusters import api_server
from references import flag_page, gate_page, guide, swagger
from support import ROOT, Built, need, note, release, write_files

FLOW = "flowcontrol.apiserver.k8s.io"
SERVED = "v1 Pod, v1 Node, v1 Service, v1 Secret, v1 ConfigMap, v1 PersistentVolume, apps/v1 Deployment, storage.k8s.io/v1 StorageClass, rbac.authorization.k8s.io/v1 ClusterRole, rbac.authorization.k8s.io/v1 ClusterRoleBinding"
SOURCES = {
    "notes.md": release("v1.29.0")
    + release("v1.30.0", note("Kube-apiserver: removed the `--valve` flag.", 70001))
    + release("v1.31.0", note("The CephFS volume plugin was removed.", 70002))
    + release("v1.32.0"),
    "guide.md": guide(("1.32", f"{FLOW}/v1beta3", "FlowSchema and PriorityLevelConfiguration", f"{FLOW}/v1", "1.29")),
    "1.32/swagger.json": swagger({name: {} for name in (*SERVED.split(", "), f"{FLOW}/v1 FlowSchema")}),
    "1.32/kube-apiserver.md": flag_page("kube-apiserver", ["--steady"], ["Steady ALPHA false"]),
    "gates/a.md": gate_page("PodHostIPs", "beta true 1.29 1.31", removed=True),
    "gates/b.md": gate_page("SidecarContainers", "beta true 1.29 1.31", removed=True),
}  # fmt: skip


def schema(name):
    spec = {"priorityLevelConfiguration": {"name": "global-default"}}
    return json.dumps(
        {
            "apiVersion": f"{FLOW}/v1beta3",
            "kind": "FlowSchema",
            "metadata": {"name": name},
            "spec": spec,
        }
    )


OBJECTS = """
apiVersion: v1
kind: PersistentVolume
metadata: {name: old}
spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteMany], cephfs: {monitors: [CANARY]}}
---
apiVersion: v1
kind: Pod
metadata: {name: kube-apiserver-a, namespace: kube-system}
spec: {containers: [{name: a, image: a, command: [kube-apiserver, --steady=CANARY, --valve]}]}
---
apiVersion: v1
kind: Node
metadata: {name: behind}
status: {nodeInfo: {kubeletVersion: v1.28.1}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: kubelet-config, namespace: kube-system}
data: {kubelet: "kind: KubeletConfiguration\\nfeatureGates: {SidecarContainers: true}\\n"}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("graph")
    return Built(write_files(folder, SOURCES), folder / "graph")


@pytest.fixture(scope="module")
def used(tmp_path_factory):
    folder = tmp_path_factory.mktemp("used")
    with api_server(folder, "--feature-gates=PodHostIPs=false") as server:
        server.create(OBJECTS)
        server.create(schema("by-hand"), "--field-manager=deploy-bot")
        many = (
            {"apiVersion": "v1", "kind": "Node", "metadata": {"name": f"a{n}"}} for n in range(260)
        )
        server.create("\n".join(map(json.dumps, many)))
        chart = {"Chart.yaml": "apiVersion: v2\nname: c\nversion: 1.0.0\n"}
        write_files(folder / "chart", chart | {"templates/a.yaml": schema("{{ .Release.Name }}")})
        server.run("helm", "install", "shop", folder / "chart", "--set", "password=CANARY")
        yield server


def audit(built, server, *arguments, **options):
    result = built.run(
        "audit", "1.29", "1.32", *arguments, "--format", "json", env=server.env, **options
    )
    assert "CANARY" not in result.stdout + result.stderr
    return result.returncode, json.loads(result.stdout)


def breaking(rows):
    return {(row["file"], row["name"]) for row in rows if row["verdict"] == "breaks"}


def test_a_fresh_cluster_passes_also_the_second_time(built, tmp_path):
    with api_server(tmp_path) as server:
        for _ in range(2):
            status, rows = audit(built, server, "--cluster")
            assert (status, [row["name"] for row in rows]) == (0, ["1.29 → 1.30 → 1.31 → 1.32"])


def test_each_kind_of_finding(built, used):
    status, rows = audit(built, used, "--cluster")
    old = f"{FLOW}/v1beta3 FlowSchema"
    assert (status, breaking(rows)) == (
        1,
        {
            (f"cluster/flowschemas.{FLOW}/by-hand", old),
            (f"cluster/flowschemas.{FLOW}/shop", old),
            ("cluster/secrets/default/sh.helm.release.v1.shop.v1", old),
            ("cluster/metrics", old),
            ("cluster/metrics", "PodHostIPs"),
            ("cluster/persistentvolumes/old", "cephfs"),
            ("cluster/pods/kube-system/kube-apiserver-a", "--valve"),
            ("cluster/configmaps/kube-system/kubelet-config", "SidecarContainers"),
            # It is on the second page.
            ("cluster/nodes/behind", "behind"),
        },
    )
    assert any("Written so by deploy-bot" in row["evidence"] for row in rows)


def test_a_dump_gives_the_same_findings(built, used):
    kinds = "flowschemas,prioritylevelconfigurations,pv,pods,nodes,configmaps,secrets"
    dump = used.run("kubectl", "get", kinds, "-A", "-o", "yaml", "--show-managed-fields")
    found = (audit(built, used, "-", stdin=dump)[1], audit(built, used, "--cluster")[1])
    dumped, live = (
        sorted(
            (r["name"], r["evidence"])
            for r in rows
            if r["verdict"] == "breaks" and r["file"] != "cluster/metrics"
        )
        for rows in found
    )
    assert dumped == live and len(live) == 7


def test_the_role_in_the_docs_is_enough(built, used):
    (role,) = re.findall(r"(?ms)^```yaml\n(.*?)^```", (ROOT / "docs/audit.md").read_text("utf-8"))
    used.create(role)
    used.run(
        "kubectl",
        "create",
        "clusterrolebinding",
        "a",
        "--clusterrole=relgraph-audit",
        "--user=auditor",
    )
    assert audit(built, used, "--cluster", "--context", "auditor") == audit(
        built, used, "--cluster"
    )


def test_what_may_not_be_listed_is_unread_and_names_the_permission(built, used):
    status, rows = audit(built, used, "--cluster", "--context", "nobody")
    unread = {row["file"]: row["evidence"] for row in rows if row["verdict"] == "unread"}
    assert (
        status == 2 and "permission to list deployments.apps" in unread["cluster/deployments.apps"]
    )
    assert "/metrics" in unread["cluster/metrics"] and "list secrets" in unread["cluster/secrets"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("closed", "cannot be reached"),
        ("silent", "did not answer in time"),
        ("context", "no such context"),
        ("damaged", "kubeconfig cannot be used"),
        ("no kubectl", "not on the PATH"),
    ],
)
def test_a_cluster_that_cannot_be_read_is_an_error(built, tmp_path, monkeypatch, fault, cause):
    need("kubectl")
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if fault == "silent":
            server.listen()
        settings = {
            "clusters": [
                {"name": "a", "cluster": {"server": f"http://127.0.0.1:{server.getsockname()[1]}"}}
            ],
            "contexts": [{"name": "a", "context": {"cluster": "a"}}],
            "current-context": "a",
        }
        (tmp_path / "kubeconfig").write_text(
            "CANARY: [" if fault == "damaged" else json.dumps(settings)
        )
        monkeypatch.setenv("HOME", str(tmp_path))
        if fault == "no kubectl":
            monkeypatch.setenv("PATH", str(tmp_path))
        context = "b" if fault == "context" else "a"
        result = built.run(
            "audit", "1.29", "1.32", "--cluster", "--context", context, "--timeout", "2"
        )
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr and "CANARY" not in result.stderr


def test_status_asks_for_the_servers_and_the_nodes_versions(built, used):
    result = built.run("status", "--cluster", "--format", "json", env=used.env)
    versions = {row["name"]: row["version"] for row in json.loads(result.stdout)}
    assert versions.pop("server").startswith("v1.29.")
    # The nodes lie on two pages, and most have not reported a version yet.
    assert versions == {"node behind": "v1.28.1", "nodes a0, a1, a10 and 257 more": ""}
    assert result.returncode == 2
