"""What an upgrade does to each kind of thing, on the small world of tests/references.py."""

import json

import pytest
from references import WORLD, WORLD_NOTES, flag_page, gate_page, metric_page, swagger
from support import note, release, write_files


@pytest.fixture
def audit(world, tmp_path):
    def audit_text(text, start="1.29", end="1.31", graph=world.graph):
        return graph.audit(start, end, *write_files(tmp_path, {"file": text}))

    return audit_text


def only(answer, kind):
    rows = [row for row in answer if row.kind == kind]
    assert len(rows) <= 1
    return (rows[0].verdict, rows[0].since, rows[0].prs, rows[0].replacement) if rows else None


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("kubelet --steady", None),
        ("kubelet --valve=1", ("breaks", "1.30", [70010], "--tap")),
        ("kube-proxy --port 1", ("breaks", "1.30", [70012], None)),
        # The notes on these two are about another program.
        ("kubelet --port 1", None),
        ("kube-proxy --valve", ("review", "1.30", [], None)),
        ("kubelet --hidden", ("review", "1.30", [], None)),
        # A page that is kept by hand lags behind.
        ("kubelet --still-listed", ("breaks", "1.30", [70011], None)),
        # A new default does nothing to those who set the flag.
        ("kube-proxy --pump_rate=7", None),
        ("kubelet --old-style", ("deprecated", None, [], "the configuration file")),
        ("kubelet --stedy", ("unknown", None, [], None)),
    ],
)
def test_flags(audit, command, expected):
    assert only(audit(command), "flag") == expected


def test_a_removal_counts_from_its_release_until_it_is_reverted(audit):
    ends = ("v1.29.0", "v1.30.0", "v1.30.1")
    found = [only(audit("kubelet --back-again", end=end), "flag") for end in ends]
    assert [one and one[0] for one in found] == [None, "breaks", "review"]


@pytest.mark.parametrize(
    ("setting", "end", "expected"),
    [
        ("Steady=true", "1.31", None),
        ("AllBeta=false", "1.31", None),
        ("RipeFruit=false", "1.30", None),
        ("Locking=false", "1.29", None),
        ("Locking=False", "1.30", ("breaks", "1.30", [], None)),
        ("Locking=true", "1.30", None),
        ("Locking=$ON", "1.30", ("review", "1.30", [], None)),
        ("Loose=false", "1.30", ("review", "1.30", [], None)),
        ("Fading=false", "1.30", ("breaks", "1.30", [], None)),
        ("Fading=true", "1.30", ("deprecated", None, [], None)),
        ("OldPump=true", "1.29", ("deprecated", None, [70019], None)),
        ("Fading=true", "1.31", ("breaks", "1.31", [], None)),
        # Its page ends one version late.
        ("OldPump=true", "1.30", ("breaks", "1.30", [70019], None)),
        ("Late=true", "1.30", ("breaks", "1.31", [], None)),
        ("steady=true", "1.31", ("unknown", None, [], None)),
    ],
)
def test_gates(audit, setting, end, expected):
    assert only(audit(f"kube-proxy --feature-gates={setting}", end=end), "gate") == expected


def test_kubeadm_has_gates_of_its_own(audit):
    answer = audit("kind: ClusterConfiguration\nfeatureGates:\n  OwnPump: true\n  Fading: true\n")
    assert [(row.name, row.verdict, row.prs) for row in answer] == [("OwnPump", "breaks", [70020])]


def test_a_gate_that_a_patch_brings_early_or_a_list_still_has_does_not_break(audit, build):
    built = build(
        WORLD
        | {
            "patch.md": release("v1.30.2", note("Added the `EarlyBird` feature gate.", 70050)),
            "gates/EarlyBird.md": gate_page("EarlyBird", "alpha false 1.31"),
            "gates/Steady.md": gate_page("Steady", "alpha false 1.20 1.29", removed=True),
        }
    )
    text = "kubelet --feature-gates=EarlyBird=true,Steady=true"
    rows = [row for row in audit(text, end="1.30", graph=built.graph) if row.kind == "gate"]
    assert [row.verdict for row in rows] == ["review", "review"]


@pytest.mark.parametrize(
    ("api", "end", "expected"),
    [
        ("apps/v1 Deployment", "1.31", None),
        ("batch/v1beta1 CronJob", "1.31", ("breaks", "1.25", [], "batch/v1 CronJob")),
        ("batch/v1beta1 CronJob", "1.24", ("deprecated", None, [], "batch/v1 CronJob")),
        ("batch/v1beta1 CronJob", "1.20", None),
        ("pump.k8s.io/v1beta1 Policy", "1.29", None),
        (
            "pump.k8s.io/v1beta1 Policy",
            "1.30",
            ("deprecated", None, [70040], "pump.k8s.io/v1 Policy"),
        ),
        (
            "pump.k8s.io/v1beta1 Policy",
            "1.31",
            ("breaks", "1.31", [70040], "pump.k8s.io/v1 Policy"),
        ),
        ("pump.k8s.io/v1alpha1 Policy", "1.31", ("breaks", None, [], "pump.k8s.io/v1 Policy")),
        ("pump.k8s.io/v1 Policy", "1.29", ("review", "1.30", [], "pump.k8s.io/v1beta1 Policy")),
        (
            "apps/v1beta2 ControllerRevision",
            "1.31",
            ("breaks", "1.16", [], "apps/v1 ControllerRevision"),
        ),
        ("apps/v1 Deploymnet", "1.31", ("unknown", None, [], None)),
        ("kubeadm.k8s.io/v1beta2 InitConfiguration", "1.31", ("breaks", "1.30", [70015], None)),
        # A note removes a field in this version, not the version.
        ("kubeadm.k8s.io/v1beta3 InitConfiguration", "1.31", None),
        ("acme.example/v1beta1 CronJob", "1.31", None),
    ],
)
def test_apis(audit, api, end, expected):
    text = "apiVersion: {}\nkind: {}\n".format(*api.split())
    assert only(audit(text, start=min(end, "1.29"), end=end), "api") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("apiVersion: apps/v1\nkind: Deployment\nspec: {size: 1}", None),
        ("apiVersion: apps/v1\nkind: Deployment\nspec: {handle: 1}", ("breaks", "1.30", [], None)),
        (
            "apiVersion: apps/v1\nkind: Deployment\nspec: {colour: 1}",
            ("deprecated", None, [], "shade"),
        ),
        ("apiVersion: v1\nkind: Pod\nspec: {handle: 1}", None),
        ("kind: ClusterConfiguration\netcd: {pumpSize: 1}", ("review", "1.30", [70016], None)),
        ("kind: KubeletConfiguration\npumpSize: 1", None),
    ],
)
def test_fields(audit, text, expected):
    assert only(audit(text), "field") == expected


@pytest.mark.parametrize(
    ("series", "expected"),
    [
        ("kubelet_steady_seconds_bucket", None),
        ("kubelet_valves_total", ("breaks", "1.30", [70014], None)),
        ("kubelet_old_total", ("breaks", "1.30", [], None)),
        ("kubelet_silent_total", ("review", "1.30", [], None)),
        ("kubelet_aging_total", ("review", "1.30", [], None)),
        ("kubelet_stedy_seconds", ("unknown", None, [], None)),
        ("node_load_average", None),
    ],
)
def test_metrics(audit, series, expected):
    assert only(audit(f"expr: rate({series}[5m])"), "metric") == expected


@pytest.mark.parametrize(
    ("kubelet", "end", "since"),
    [("v1.28.3-eks-a1b2", "1.31", None), ("v1.27.9", "1.31", "1.31"), ("v1.24.1", "1.29", "1.27")],
)
def test_skew_and_hops(audit, kubelet, end, since):
    answer = audit(f"node-a   Ready   <none>   3d   {kubelet}\n", end=end)
    assert [(row.name, row.since) for row in answer if row.verdict == "breaks"] == [
        ("node-a", since)
    ] * bool(since)
    hops = [row.name for row in answer if row.verdict == "review"]
    assert hops == ["1.29 → 1.30 → 1.31"] * (end == "1.31")


def test_a_kubelet_may_not_be_newer_than_the_server(audit):
    assert only(audit("node-a Ready worker 3d v1.31.0", end="1.30"), "version")[0] == "breaks"


def test_a_mistyped_name_gets_the_nearest(audit):
    assert "Did you mean --steady?" in audit("kubelet --stedy")[0].evidence


@pytest.mark.parametrize(
    ("text", "end", "status", "words"),
    [
        ("kubelet --steady", "1.31", 0, "Checked 1 flag in 1 file."),
        ("kubelet --hidden", "1.31", 2, "Cannot tell whether these go on working: --hidden."),
        ("kubelet --stedy", "1.31", 2, "1 unknown"),
        ("kubelet --old-style", "1.31", 0, "1 deprecated"),
        ("node-a Ready worker 3d v1.29.0", "1.31", 0, "1 to review"),
        ("kubelet --valve", "1.31", 1, "1 breaks"),
        ("kube-scheduler --steady", "1.31", 2, "lacks the flag reference of kube-scheduler"),
        ("kubelet --steady", "1.32", 2, "no references for 1.32"),
        ("apiVersion: batch/v1beta1\nkind: CronJob", "1.32", 1, "Incomplete answer"),
        ("apiVersion: acme.example/v1\nkind: Pump", "1.31", 2, "Not checked: 1 custom resource."),
    ],
)
def test_status_and_headline(audit, text, end, status, words):
    answer = audit(text, end=end)
    assert answer.status == status and words in answer.headline
    assert answer.rows or not status


@pytest.mark.parametrize(
    "files",
    [WORLD_NOTES, {k: v for k, v in WORLD.items() if k != "CHANGELOG.md"}],
    ids=["notes", "references"],
)
def test_a_note_alone_removes_a_flag_and_a_page_alone_only_hints(audit, build, files):
    answer = audit("kubelet --valve", graph=build(files).graph)
    expected = (["breaks"], 1) if files is WORLD_NOTES else (["review"], 2)
    assert ([row.verdict for row in answer], answer.status) == expected


def test_logging_flags_go_together_whatever_a_generator_adds_to_a_page(audit, build):
    built = build(
        {
            "notes.md": release(
                "v1.30.0", note("Legacy klog flags are no longer available.", 70001)
            ),
            "1.29/kube-proxy.md": flag_page("kube-proxy", ["--steady", "--logtostderr"]),
            "1.30/kube-proxy.md": flag_page(
                "kube-proxy", ["--steady", "--logtostderr", "--log_dir"]
            ),
        }
    )
    answer = audit("kube-proxy --logtostderr", end="1.30", graph=built.graph)
    assert only(answer, "flag") == ("breaks", "1.30", [70001], None)


@pytest.mark.parametrize(
    "text",
    [
        "Kubelet: removed the ability to set labels via `--hidden`.",
        "Kubelet: removed support for `--hidden=legacy`.",
        "Kubelet: the `--hidden` flag is deprecated and will be removed in a later release.",
        "Kubelet: removed the following flags: --older -> --hidden",
    ],
)
def test_a_note_that_does_not_remove_the_whole_flag_breaks_nothing(audit, build, text):
    built = build(WORLD | {"CHANGELOG.md": release("v1.30.0", note(text, 70001))})
    assert only(audit("kubelet --hidden", graph=built.graph), "flag")[0] == "review"


def test_a_removal_that_the_final_leaves_out_is_in_doubt(audit, build):
    early = release("v1.30.0-alpha.1", note("Kube-proxy: removed the `--valve` flag.", 70002))
    built = build(WORLD | {"early.md": early})
    assert only(audit("kube-proxy --valve", graph=built.graph), "flag") == (
        "review",
        "1.30",
        [70002],
        None,
    )
    assert "kube-proxy: possibly removed" in built.graph.show("--valve").headline


@pytest.mark.parametrize(
    ("stages", "end", "verdict"),
    [
        (["beta false 1.20 1.29", "stable true 1.30 1.33 locked"], "1.30", "review"),
        (["beta false 1.20 1.29", "stable true 1.30 1.33 locked"], "1.31", "breaks"),
        (["stable true 1.24 1.33"], "1.31", "review"),
        (["stable true 1.25 1.33"], "1.31", "breaks"),
    ],
)
def test_a_lock_is_in_doubt_for_a_gate_just_switched_on_or_of_old(
    audit, build, stages, end, verdict
):
    page = gate_page("Locking", *stages, removed=True)
    graph = build(WORLD | {"gates/Locking.md": page}).graph
    assert (
        only(audit("kubelet --feature-gates=Locking=false", end=end, graph=graph), "gate")[0]
        == verdict
    )


@pytest.mark.parametrize(
    ("files", "text", "end"),
    [
        # The generated page went on listing it after the note.
        (
            {"old.md": release("v1.28.0", note("Kube-proxy: removed the `--valve` flag.", 60001))},
            "kube-proxy --valve",
            "1.31",
        ),
        (
            {"1.30/metrics.md": metric_page("1.31", ["kubelet_steady_seconds"])},
            "expr: kubelet_old_total",
            "1.30",
        ),
        (
            {"gates/OldPump.md": gate_page("OldPump", "stable true 1.27 1.28", removed=True)},
            "kubelet --feature-gates=OldPump=true",
            "1.29",
        ),
    ],
)
def test_a_source_that_another_contradicts_breaks_nothing(audit, build, files, text, end):
    rows = audit(text, end=end, graph=build(WORLD | files).graph)
    # A page that states another line also leaves its own line without one.
    judged = [row for row in rows if row.name != "--feature-gates" and row.verdict != "unread"]
    assert [row.verdict for row in judged] == ["review"]


@pytest.mark.parametrize(("listed", "verdict"), [("Steady", "breaks"), ("OldPump", "review")])
def test_a_notes_removal_of_a_gate_stands_unless_the_binary_lists_it(audit, build, listed, verdict):
    files = {"notes.md": release("v1.30.0", note("Removed the `OldPump` feature gate.", 70019))}
    files["1.30/kube-proxy.md"] = flag_page("kube-proxy", ["--steady"], [f"{listed} ALPHA false"])
    answer = audit("kubelet --feature-gates=OldPump=true", end="1.30", graph=build(files).graph)
    assert only(answer, "gate")[0] == verdict


def test_an_old_note_alone_does_not_break_what_runs_today(audit, build):
    answer = audit("kubelet --valve", start="1.30", graph=build(WORLD_NOTES).graph)
    assert ([row.verdict for row in answer], answer.status) == (["review"], 2)


@pytest.mark.parametrize(
    "text",
    [
        "kube-proxy --feature-gates=Locking=$ON",
        "apiVersion: pump.k8s.io/v1beta1\nkind: NeverListed",
        "kube-proxy --feature-gates=NeverListed=true",
    ],
)
def test_what_may_break_is_no_all_clear(audit, text):
    answer = audit(text)
    assert answer.status == 2 and "breaks" not in [row.verdict for row in answer]


def test_a_note_that_requires_action_puts_a_working_flag_up_for_review(audit, build):
    said = note("ACTION REQUIRED: Kubelet: `--steady` now takes seconds.", 70060)
    graph = build(WORLD | {"more.md": release("v1.30.2", said)}).graph
    assert only(audit("kubelet --steady", end="1.30", graph=graph), "flag")[::2] == (
        "review",
        [70060],
    )
    assert only(audit("kubelet --steady", end="v1.30.1", graph=graph), "flag") is None


def test_a_replacement_that_is_gone_too_gives_way_to_its_own(audit, build):
    said = note("Kubelet: removed the `--tap` flag. Use `--steady` instead.", 70060)
    graph = build(WORLD | {"more.md": release("v1.31.0", said)}).graph
    assert only(audit("kubelet --valve", graph=graph), "flag")[3] == "--steady"


def test_a_removed_volume_type_is_not_also_a_deprecated_field(audit, build):
    apis = json.loads(swagger({"v1 Pod": {"volumes": ""}}))
    own = apis["definitions"]
    own["io.k8s.api.core.v1.PodSpec"]["properties"]["volumes"] = {
        "items": {"$ref": "#/definitions/io.k8s.api.core.v1.Volume"}
    }
    own["io.k8s.api.core.v1.Volume"] = {
        "properties": {"cephfs": {"description": "Deprecated: old."}}
    }
    pages = {f"1.{minor}/swagger.json": json.dumps(apis) for minor in (29, 30, 31)}
    removal = release("v1.31.0", note("The CephFS volume plugin was removed.", 70060))
    graph = build(WORLD | pages | {"more.md": removal}).graph
    pod = "apiVersion: v1\nkind: Pod\nspec:\n  volumes:\n  - {name: data, cephfs: {}}\n"
    found = [
        {(row.kind, row.verdict) for row in audit(pod, end=end, graph=graph) if "ceph" in row.name}
        for end in ("1.30", "1.31")
    ]
    assert ("field", "deprecated") in found[0] and found[1] == {("volume", "breaks")}
