"""Plugins, providers, volumes, labels, values and the list of gates, from the note to the verdict."""

import json

import pytest
from references import flag_page, gate_list, gate_page, guide, metric_page, swagger
from support import Built, note, release, write_files

OLD_ROLE, NEW_ROLE = "node-role.kubernetes.io/boss", "node-role.kubernetes.io/lead"
NOTES = [
    "The beta `PumpGuard` admission plugin, deprecated long ago, is removed.",
    "The scheduler's `valveSpread` plugin has been removed, please use the `NodeAffinity` plugin.",
    "The in-tree GlusterFS storage driver was removed.",
    "The in-tree cloud provider for AWS (and the EBS storage plugin) has been removed.",
    "In-tree cloud providers are now switched off by default. Set the `NoClouds` feature gate to false to keep them.",
    f"Kubeadm: the label `{OLD_ROLE}` will no longer be added to nodes, only `{NEW_ROLE}`. Both the old taint `{OLD_ROLE}:NoSchedule` and new taint `{NEW_ROLE}:NoSchedule` are set.",
    "The `client.authentication.k8s.io/v1alpha7` ExecCredential has been removed.",
    "The `gcp` auth plugin has been removed from kubectl.",
    'Kube-proxy: the "sluice" proxy mode is no longer supported.',
    "Kubelet: removed support for `--steady=rough`.",
    "The `pumps.kubernetes.io/spare` annotation is removed.",
    "Kubeadm: Removed the v1beta7 API that was deprecated a while ago.",
    "The kubelet's `--hint` flag has been removed. Kubeadm takes it out of its files.",
    "These flags are no longer accepted, so a kubelet that has one stops: `--one-a` and `--one-b`.",
    "Kube-proxy: removed flags spare-pump-rate and spare-pump-burst.",
    "Kube-proxy's old tank is removed in v1.32, the associated flags tank-size and tank-fill-rate are also removed.",
    "Kube-scheduler deprecated its old plugins and removed them from the defaults. - `OldLimits` - `OlderLimits`",
    "Kube-apiserver no longer accepts an empty value for `--steady`.",
    "Kube-proxy: `--steady` can no longer be used together with `--other`.",
    "Kube-proxy no longer has the `--float` flag.",
    "The following metrics were removed: `pump_lost_total`. Use `pump_third_count` instead.",
    "Dropped support for `tank/v1alpha1` `Hatch` in favor of `v1beta1`.",
    "The `gitRepo` volume plugin is disabled by default.",
    "Graduated the `SurePump` feature gate to GA, and locked it.",
    "The `QuietPump` feature is deprecated, and it can no longer be switched on.",
    "Dropped support for `WidePump` feature in Windows.",
    "Kubelet: `--gauge` has no effect and is obsolete.",
    "The following metrics have been turned off: pump_first_count",
    "Kube-up: remove the `Kept` admission plugin from its scripts.",
    "Renamed the metric `pump_first_count` to `pump_second_count`.",
    "Removed the metric `pump_second_count`. Use `pump_third_count` instead.",
    "Removed the `ipvs` proxy mode from kube-proxy.",
    "The in-tree `flocker` volume plugin and the `photonPersistentDisk` volume plugin have been removed.",
    "Setting the kubelet's `--sieve` flag is now an error.",
    "The kubelet now refuses to start if `--sluice` is set.",
    "Kube-apiserver: `--sieve` now only supports its default value.",
    "ACTION REQUIRED: the kubelet's `--old-way` flag was removed. Use `--new-way` instead.",
    "ACTION REQUIRED: kube-apiserver has a wrapper that can replace the deprecated `--new-way` flag.",
    "Removed the upper limit of the kube-apiserver `--sluice` flag.",
]
FILES = {
    "notes.md": release("v1.31.0") + release("v1.32.0", *(note(t, 70000 + n) for n, t in enumerate(NOTES))) + release("v1.33.0"),
    "gates/a.md": gate_page("CSIMigrationAWS", "beta false 1.20 1.31", "beta true 1.32 1.40"),
    "gates/b.md": gate_page("WidePump", "alpha false 1.20"),
    "gates/c.md": gate_page("Paged", "beta true 1.20 1.31", "stable true 1.32"),
    "guide.md": guide(("1.33", "pump.k8s.io/v1beta1", "Policy", "pump.k8s.io/v1", "1.33")),
}  # fmt: skip
for minor in (31, 32, 33):
    plugins = "Kept" + ", PumpGuard, Silent" * (minor < 32)
    flags = ["--steady", "--gauge", "--cloud-provider", "--runtime-config", "--emulated-version", "--feature-gates", "--proxy-mode", "--sieve", "--sluice", "--new-way", "--show-hidden-metrics-for-version"]  # fmt: skip
    flags.append(
        f"--enable-admission-plugins||Comma-delimited list of admission plugins: {plugins}."
    )
    apis = ["v1 Pod", "v1 PersistentVolume", "storage.k8s.io/v1 StorageClass", "storage.k8s.io/v1 CSIDriver"]  # fmt: skip
    apis += [f"pump.k8s.io/{'v1beta1' if minor < 33 else 'v1'} Policy", f"lab.k8s.io/v1alpha{minor - 30} Probe"]  # fmt: skip
    gates = {"Paged": "Beta true 1.20, GA true 1.32" + ", GA true 1.33 locked" * (minor > 32)}
    gates |= {"NoClouds": "Beta true 1.20"} | ({"Fresh": "Alpha false 1.33"} if minor > 32 else {})
    gates |= {"Brief": "Alpha false 1.30"} if minor < 33 else {}
    FILES |= {f"1.{minor}/{one}.md": flag_page(one, flags) for one in ("kube-apiserver", "kubelet", "kube-proxy")}  # fmt: skip
    FILES[f"1.{minor}/swagger.json"] = swagger({name: {} for name in apis})
    FILES[f"1.{minor}/list.yaml"] = gate_list(**gates)
    FILES[f"1.{minor}/metrics.md"] = metric_page(f"1.{minor}", ["pump_third_count", "pump_old_total 1.31.0"])  # fmt: skip


def document(kind, api="v1", **fields):
    return json.dumps({"apiVersion": api, "kind": kind, **fields}) + "\n"


def pod(**spec):
    return document("Pod", spec=spec)


def terms(*keys, operator="Exists"):
    each = [{"matchExpressions": [{"key": key, "operator": operator}]} for key in keys]
    return pod(affinity={"nodeAffinity": {"required": {"nodeSelectorTerms": each}}})


def scheduler(state, name):
    profiles = [{"plugins": {"score": {state: [{"name": name}]}}}]
    return document(
        "KubeSchedulerConfiguration", "kubescheduler.config.k8s.io/v1", profiles=profiles
    )


def login(**user):
    return document("Config", users=[{"user": user}])


EBS = pod(volumes=[{"name": "a", "awsElasticBlockStore": {}}])
POLICY = document("Policy", "pump.k8s.io/v1beta1")
EMULATING = "kube-apiserver --emulated-version=1.32"
# The file, the target, its findings and the exit status. The start is 1.31.
CASES = [
    ("kube-apiserver --enable-admission-plugins=Kept,PumpGuard", "1.32", {"PumpGuard": "breaks"}, 1),
    ("kube-apiserver --enable-admission-plugins Silent", "1.32", {"Silent": "breaks"}, 1),
    ("kube-apiserver --enable-admission-plugins=Kept,PumpGuard", "1.31", {}, 0),
    ("kube-apiserver --enable-admission-plugins=Kepd", "1.32", {"Kepd": "unknown"}, 2),
    (scheduler("enabled", "ValveSpread"), "1.32", {"ValveSpread": "breaks"}, 1),
    (scheduler("disabled", "ValveSpread"), "1.32", {}, 0),
    (scheduler("enabled", "NodePorts"), "1.32", {}, 0),
    (scheduler("enabled", "OwnBuild"), "1.32", {"OwnBuild": "unknown"}, 2),
    (pod(volumes=[{"name": "a", "glusterfs": {}}]), "1.32", {"glusterfs": "breaks"}, 1),
    (document("PersistentVolume", spec={"glusterfs": {}}), "1.31", {}, 0),
    (document("StorageClass", "storage.k8s.io/v1", provisioner="kubernetes.io/glusterfs"), "1.32", {"glusterfs": "breaks"}, 1),
    (EBS, "1.32", {"awsElasticBlockStore": "review"}, 2),
    (EBS + document("CSIDriver", "storage.k8s.io/v1", metadata={"name": "ebs.csi.aws.com"}), "1.32", {}, 0),
    ("kube-proxy --proxy-mode=ipvs", "1.32", {"ipvs": "breaks"}, 1),
    (pod(volumes=[{"name": "a", "photonPersistentDisk": {}}]), "1.32", {"photonPersistentDisk": "breaks"}, 1),
    ("kubelet --sieve --sluice", "1.32", {"--sieve": "review", "--sluice": "review"}, 2),
    ("kubelet --new-way\nkube-apiserver --new-way", "1.32", {}, 0),
    ("kube-apiserver --sieve=old", "1.32", {"--sieve": "review"}, 2),
    ("kube-proxy --show-hidden-metrics-for-version=1.31", "1.32", {}, 0),
    ("kube-proxy --show-hidden-metrics-for-version=1.30", "1.32", {"--show-hidden-metrics-for-version": "breaks"}, 1),
    (f"{EMULATING} --feature-gates=Fresh=true", "1.33", {"Fresh": "breaks"}, 1),
    ("kube-apiserver --feature-gates=Fresh=true", "1.33", {}, 0),
    ("kubelet --cloud-provider=external", "1.32", {}, 0),
    ("kubelet --cloud-provider=azure", "1.31", {}, 0),
    ("kubelet --cloud-provider=azure", "1.32", {"azure": "breaks"}, 1),
    ("kubelet --cloud-provider=azure --feature-gates=NoClouds=false", "1.32", {"azure": "deprecated"}, 0),
    ("kubelet --cloud-provider=aws --feature-gates=NoClouds=false", "1.32", {"aws": "breaks"}, 1),
    (pod(nodeSelector={OLD_ROLE: ""}), "1.32", {OLD_ROLE: "breaks"}, 1),
    (terms(OLD_ROLE), "1.32", {OLD_ROLE: "breaks"}, 1),
    (terms(OLD_ROLE, NEW_ROLE), "1.32", {}, 0),
    (terms(OLD_ROLE, "a.example/b"), "1.32", {OLD_ROLE: "review"}, 2),
    (terms(OLD_ROLE, operator="DoesNotExist"), "1.32", {OLD_ROLE: "review"}, 2),
    (pod(tolerations=[{"key": OLD_ROLE}]), "1.32", {OLD_ROLE: "review"}, 2),
    (pod(tolerations=[{"key": OLD_ROLE}, {"key": NEW_ROLE}]), "1.32", {}, 0),
    (pod(tolerations=[{"key": OLD_ROLE}, {"operator": "Exists"}]), "1.32", {}, 0),
    (document("Pod", metadata={"annotations": {"pumps.kubernetes.io/spare": ""}}), "1.32", {"pumps.kubernetes.io/spare": "breaks"}, 1),
    (login(exec={"apiVersion": "client.authentication.k8s.io/v1alpha7"}), "1.32", {"client.authentication.k8s.io/v1alpha7 ExecCredential": "breaks"}, 1),
    (login(exec={"apiVersion": "client.authentication.k8s.io/v1"}), "1.32", {}, 0),
    (login(**{"auth-provider": {"name": "gcp"}}), "1.32", {"gcp": "breaks"}, 1),
    ("kube-proxy --proxy-mode=sluice", "1.32", {"sluice": "breaks"}, 1),
    ("kind: KubeProxyConfiguration\nmode: sluice", "1.32", {"sluice": "breaks"}, 1),
    ("kubelet --steady=rough", "1.32", {"--steady=rough": "breaks"}, 1),
    ("kubelet --steady=sluice", "1.32", {}, 0),
    (document("InitConfiguration", "kubeadm.k8s.io/v1beta7"), "1.32", {"kubeadm.k8s.io/v1beta7 InitConfiguration": "breaks"}, 1),
    ("kubelet --hint --one-a --one-b", "1.32", dict.fromkeys(("--hint", "--one-a", "--one-b"), "breaks"), 1),
    ("kube-proxy --spare-pump-burst=1", "1.32", {"--spare-pump-burst": "breaks"}, 1),
    ("kube-proxy --tank-size=1", "1.32", {"--tank-size": "breaks"}, 1),
    (scheduler("enabled", "OlderLimits"), "1.32", {"OlderLimits": "review"}, 2),
    ("kube-apiserver --steady\nkube-proxy --steady", "1.32", {"--steady": "review"}, 2),
    ("kube-proxy --float", "1.32", {"--float": "breaks"}, 1),
    ("expr: pump_third_count + kubelet_pump_lost_total", "1.32", {"pump_lost_total": "breaks"}, 1),
    (document("Hatch", "tank.k8s.io/v1alpha1"), "1.32", {"tank.k8s.io/v1alpha1 Hatch": "breaks"}, 1),
    (pod(volumes=[{"name": "a", "gitRepo": {}}]), "1.32", {"gitRepo": "breaks"}, 1),
    ("kubelet --feature-gates=SurePump=false", "1.32", {"SurePump": "breaks"}, 1),
    ("kubelet --feature-gates=QuietPump=true", "1.32", {"QuietPump": "breaks"}, 1),
    ("kubelet --feature-gates=QuietPump=false", "1.32", {}, 0),
    ("kubelet --feature-gates=WidePump=true", "1.32", {}, 0),
    ("kubelet --gauge", "1.32", {"--gauge": "review"}, 2),
    ("expr: pump_old_total", "1.31", {"pump_old_total": "deprecated"}, 0),
    ("expr: pump_old_total", "1.32", {"pump_old_total": "review"}, 2),
    # The list of gates overrules a page, and shows a removal that nothing else does.
    ("kubelet --feature-gates=Paged=false", "1.32", {}, 0),
    ("kubelet --feature-gates=Paged=false", "1.33", {"Paged": "breaks"}, 1),
    ("kubelet --feature-gates=Brief=true", "1.32", {}, 0),
    ("kubelet --feature-gates=Brief=true", "1.33", {"Brief": "breaks"}, 1),
    (f"{EMULATING} --feature-gates=Paged=false", "1.33", {}, 0),
    (f"{EMULATING} --feature-gates=Brief=true", "1.33", {"Brief": "breaks"}, 1),
    (f"{EMULATING}\nkubelet --feature-gates=Paged=false", "1.33", {"Paged": "breaks"}, 1),
    ("kube-apiserver --emulated-version=kube=1.29", "1.33", {"--emulated-version": "breaks"}, 1),
    (f"{POLICY}---\n{EMULATING}", "1.33", {"pump.k8s.io/v1beta1 Policy": "deprecated"}, 0),
    ("kube-apiserver --runtime-config=api/all=true,lab.k8s.io/v1alpha2", "1.32", {}, 0),
    ("kube-apiserver --runtime-config=lab.k8s.io/v1alpha1=true", "1.32", {"lab.k8s.io/v1alpha1": "breaks"}, 1),
    ("kube-apiserver --runtime-config=pump.k8s.io/v1beta1=true", "1.33", {"pump.k8s.io/v1beta1": "review"}, 2),
    ("kube-apiserver --runtime-config=pump.k8s.io/v1beta1=false", "1.33", {"pump.k8s.io/v1beta1": "deprecated"}, 0),
    ("kube-apiserver --runtime-config=odd.k8s.io/v1alpha1", "1.33", {"odd.k8s.io/v1alpha1": "unknown"}, 2),
    ('kubernetes_feature_enabled{name="Brief"} 0', "1.33", {}, 0),
    ('kubernetes_feature_enabled{name="Brief"} 1', "1.33", {"Brief": "breaks"}, 1),
    ("a Ready control-plane 1d v1.31.0\nb Ready control-plane 1d v1.32.1\n", "1.32", {"b": "review"}, 0),
    ("a Ready control-plane 1d v1.30.0\nb Ready <none> 1d v1.30.1\n", "1.32", {"a": "review"}, 2),
]  # fmt: skip


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("settings")
    return Built(write_files(folder, FILES), folder / "graph").graph


@pytest.mark.parametrize(("text", "end", "findings", "status"), CASES)
def test_a_setting(graph, tmp_path, text, end, findings, status):
    answer = graph.audit("1.31", end, write_files(tmp_path, {"file": text}))
    assert ({row.name: row.verdict for row in answer}, answer.status) == (findings, status)


@pytest.mark.parametrize(
    ("text", "end", "advice"),
    [
        ("expr: pump_first_count", "1.32", ["pump_third_count"]),
        (scheduler("enabled", "ValveSpread"), "1.32", ["NodeAffinity"]),
        (pod(nodeSelector={OLD_ROLE: ""}), "1.32", [NEW_ROLE]),
        (POLICY, "1.32", []),
        (POLICY, "1.33", ["pump.k8s.io/v1 Policy"]),
    ],
)
def test_only_a_replacement_that_the_target_has_is_advised(graph, tmp_path, text, end, advice):
    answer = graph.audit("1.31", end, write_files(tmp_path, {"file": text}))
    assert [row.replacement for row in answer] == advice


def test_upgrade_and_history_tell_what_audit_does(graph):
    answer = graph.upgrade("1.31", "1.33")
    listed = {row.name: (row.verdict, row.since) for row in answer.tables["breaks"].rows}
    broken = {name for _, _, found, _ in CASES for name in found if found[name] == "breaks"}
    named = {name.split()[0].split("=false")[0].split("=true")[0] for name in listed}
    assert {name.split()[0] for name in broken} - named == {
        "--emulated-version",
        "--show-hidden-metrics-for-version",
        "Fresh",
    }
    assert listed["Paged=false"] == listed["Brief"] == ("breaks", "1.33")
    assert "pump.k8s.io/v1beta1" in answer.headline and "WidePump" not in listed
    said = {
        name: graph.history(name).headline.lower()
        for name in ("Paged", "Brief", "interface:glusterfs")
    }
    assert "locked in 1.33" in said["Paged"] and "removed in 1.33" in said["Brief"]
    assert "removed in 1.32" in said["interface:glusterfs"]
    assert not graph.upgrade("1.32", "1.32").tables["breaks"].rows


def test_a_list_from_the_main_branch_locks_a_gate_but_removes_none(build, tmp_path):
    listing = gate_list(Paged="Beta true 1.20, GA true 1.32 locked", Next="Alpha false 1.34")
    files = {name: text for name, text in FILES.items() if "list" not in name}
    graph = build(files | {"main.yaml": listing, "1.31/list.yaml": FILES["1.31/list.yaml"]}).graph
    path = write_files(tmp_path, {"file": "kubelet --feature-gates=Paged=false,Brief=true"})
    found = {row.name: row.verdict for row in graph.audit("1.31", "1.33", path)}
    assert found == {"Paged": "breaks", "Brief": "review"}


def test_a_page_that_lags_behind_its_line_does_not_outweigh_a_note(build, tmp_path):
    verdicts = []
    for own in (31, 32):
        page = flag_page("kubelet", ["--hint", f"--emulated-version||kube=1.31..1.{own}"])
        graph = build({"notes.md": FILES["notes.md"], "1.32/kubelet.md": page}).graph
        answer = graph.audit("1.31", "1.32", write_files(tmp_path, {"file": "kubelet --hint"}))
        verdicts += [row.verdict for row in answer]
    assert verdicts == ["breaks", "review"]


def test_a_label_that_went_before_the_start_is_only_advice(graph, tmp_path):
    answer = graph.audit(
        "1.32", "1.33", write_files(tmp_path, {"a": pod(nodeSelector={OLD_ROLE: ""})})
    )
    assert ([row.verdict for row in answer], answer.status) == (["review"], 0)


def test_a_flag_that_loses_its_limit_stays(build):
    graph = build(FILES).graph
    assert graph.sparql(
        "ASK { ?c rg:includes/rg:number ?n ; rg:summary ?s FILTER CONTAINS(?s, 'upper limit') FILTER NOT EXISTS { ?c rg:removes [] } }"
    )


def test_a_gate_keeps_only_its_own_kubelets_provider(build, tmp_path):
    graph, cloud = build(FILES).graph, "kubelet --cloud-provider=azure"
    config = document(
        "KubeletConfiguration", "kubelet.config.k8s.io/v1beta1", featureGates={"NoClouds": False}
    )

    def broken(other):
        paths = write_files(tmp_path / "cluster", {"a": other, "b": cloud})
        return [
            row.file[-1] for row in graph.audit("1.31", "1.32", paths) if row.verdict == "breaks"
        ]

    assert (broken(f"{cloud} --feature-gates=NoClouds=false"), broken(config)) == (["b"], [])


def test_a_flag_that_was_hidden_long_ago_is_in_doubt(build, tmp_path):
    files = {
        "notes.md": release("v1.28.0", note("Kube-apiserver: `--damper` is deprecated.", 60000))
    }
    for minor in range(27, 34):
        files[f"1.{minor}/a.md"] = flag_page(
            "kube-apiserver", ["--steady", *["--damper"] * (minor < 28)]
        )
        files["notes.md"] += release(f"v1.{minor}.0") * (minor != 28)
    graph, paths = build(files).graph, write_files(tmp_path, {"file": "kube-apiserver --damper"})
    assert [graph.audit("1.28", to, paths)[0].verdict for to in ("1.31", "1.32")] == [
        "deprecated",
        "review",
    ]
