import json

import pytest
from references import WORLD
from support import Built, history, osv, write_files

NOTES = history(
    "v1.29.0",
    ("v1.30.0", "Kubeadm: removed the `--hidden` flag.", 70001),
    ("v1.30.0", "Kube-apiserver: removed the `--valve` flag.", 70002),
    ("v1.30.0", "Creating a Service with no port is now disallowed.", 70003),
    ("v1.30.0", "Client-go: the `Pump` function has been removed.", 70004),
    ("v1.30.0", "Removed the GA `OldPump` feature gate.", 70005),
    *(("v1.30.0", f"Adds dial number {n}.", 70100 + n) for n in range(20)),
    ("v1.30.1", "Fixed a 1.30 regression in the boiler.", 70200),
    "v1.30.2",
    ("v1.31.0", "Fixed a 1.30 regression in the boiler.", 70200),
    ("v1.31.0", "ACTION REQUIRED: drain the boiler.", 71001),
    ("v1.32.0", "Fixed a 1.31 regression in the kettle.", 72000),
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plan")
    return Built(write_files(folder, NOTES), folder / "graph")


def plan_of(graph, *versions, **options):
    return graph.upgrade(*versions, **options).tables["plan"].rows


def test_hop_by_hop_and_by_whom_it_hits(built):
    rows = plan_of(built.graph, "v1.29.0", "v1.31.0")
    assert [
        (row.patch, row.step, row.who, row.prs) for row in rows if row.prs and not row.folds
    ] == [
        ("v1.30.1", "Stops working", "workloads, clients", [70003]),
        ("v1.30.1", "Stops working", "control plane", [70002]),
        ("v1.30.1", "Stops working", "kubeadm", [70001]),
        ("v1.30.1", "Stops working", "Go code", [70004]),
        ("v1.31.0", "Do before", "workloads, clients", [71001]),
        ("v1.31.0", "Known issues", None, [72000]),
    ]
    assert [row.folds for row in rows if row.folds] == [1, 21]
    assert rows[-1].summary == "relgraph audit v1.29.0 v1.31.0 --cluster"
    assert rows[0].patch == built.graph.status("v1.29.0")[0].next


def test_a_plan_lands_where_its_steps_end(built):
    rows = plan_of(built.graph, "v1.29.0", "v1.30.0")
    assert rows[0].patch == "v1.30.0"
    assert any(row.summary.startswith("Better, go to v1.30.1.") for row in rows)


def test_managed_says_how_much_it_left_out(built):
    answer = built.graph.upgrade("v1.29.0", "v1.30.1", managed=True)
    listed = {pr for row in answer.tables["plan"].rows for pr in row.prs}
    assert 70003 in listed and listed.isdisjoint((70001, 70002))
    assert "as a provider runs them: 2 changes" in answer.headline


def test_json_and_all_keep_every_row(built):
    def output(*options):
        return built.run("upgrade", "v1.29.0", "v1.31.0", *options).stdout

    assert len(json.loads(output("--format", "json"))) == 27
    for form in ("table", "markdown", "html"):
        assert "dial number 7" not in output("--format", form)
        assert "dial number 7" in output("--format", form, "--all")


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("The store now requires etcd 3.5.11 or later.", "Do before"),
        ("Before you upgrade, empty the tank.", "Do before"),
        ("Nodes are now limited to their own pumps. Other clients will lose access.", "Stops working"),
        ("The `Fast` feature is promoted to GA. The `Slow` feature gate is now disabled by default.", "Stops working"),
        ("Kubectl will not support the old pump endpoint.", "Stops working"),
        ("The metric `pumps` was renamed to `pumps_total`.", "Behaves differently"),
        ("Kubeadm: removed the admin group from the pump certificate.", "Behaves differently"),
        ("Fixed a bug where pods were no longer allowed to start.", "Also"),
        ("Added a `strict` option. If it is enabled, unknown keys will fail.", "Also"),
        ("Removed the pump's name from log messages.", "Also"),
    ],
)  # fmt: skip
def test_what_needs_action_is_found_by_its_words(build, text, step):
    graph = build(history("v1.29.0", ("v1.30.0", text, 70000))).graph
    assert [row.step for row in plan_of(graph, "v1.29.0", "v1.30.0") if row.prs] == [step]


def test_what_the_references_show_to_stop_is_in_the_plan(build):
    rows = plan_of(build(WORLD).graph, "v1.29.0", "v1.31.0")
    assert any(row.hop == "1.31" and "pump.k8s.io/v1beta1" in row.summary for row in rows)


def test_three_real_minor_versions_fit_in_200_lines(corpus, tmp_path):
    built = Built([corpus / "kubernetes/CHANGELOG", corpus / "lifecycle"], tmp_path / "graph")
    for form in ("table", "markdown"):
        text = built.run("upgrade", "1.29", "1.32", "--format", form).stdout
        assert len(text.splitlines()) <= 200
        assert all(one in text for one in ("124465", "128168", "v1beta3", "CephFS"))


def test_each_hop_has_what_its_own_patch_brings_loses_and_fixes(build):
    drain, valve = "ACTION REQUIRED: drain the boiler.", "Fixed the valve that leaks at night."
    notes = history(
        "v1.29.0",
        ("v1.29.1", valve, 70002),
        ("v1.30.0", valve, 70002),
        ("v1.30.1", "Reverts #70002.", 70003),
        ("v1.30.1", drain, 71001),
        ("v1.30.1", "Fixes CVE-2030-1001.", 71002),
        ("v1.31.0", drain, 71001),
        ("v1.31.0", "Fixes CVE-2030-1001.", 71002),
    )
    record = osv("GO-2030-0001", "i0 f1.30.1", "CVE-2030-1001")
    rows = plan_of(build({"a.md": notes, "b.json": record}).graph, "v1.29.1", "v1.31.0")
    first = {(row.step, *row.prs) for row in rows if row.hop == "1.30"}
    assert {("Do before", 71001), ("Lost", 70002)} <= first
    assert [row.hop for row in rows if row.summary == "Fixes CVE-2030-1001." and not row.prs] == [
        "1.30"
    ]
    assert not any(row.prs for row in rows if row.hop == "1.31")


def test_what_comes_after_the_patch_to_land_on_names_its_release(build):
    notes = history("v1.29.0", "v1.30.0", ("v1.30.1", "ACTION REQUIRED: drain it.", 70001))
    rows = plan_of(build(notes).graph, "v1.29.0", "1.30")
    assert [(row.patch, row.summary) for row in rows] == [
        ("v1.30.0", "v1.30.1: drain it."),
        (None, "relgraph audit v1.29.0 v1.30.0 --cluster"),
    ]


def test_an_instruction_is_never_cut(build):
    instruction = (
        "ACTION REQUIRED: if you run pumps (big ones, small ones, etc. ) you need to update them. "
        f"For each {'very ' * 30}old pump, clear its status."
    )
    text = f"Quieter pumps. {'They hum a little less than they did. ' * 12}{instruction}"
    (row, _) = plan_of(
        build(history("v1.29.0", ("v1.30.0", text, 70001))).graph, "v1.29.0", "v1.30.0"
    )
    assert row.summary == f"Quieter pumps … {instruction}"


def test_a_migration_is_to_do_before_also_on_a_managed_cluster(build):
    text = "The `Lid` admission plugin of kube-apiserver is removed. Migrate to `Cap` prior to upgrading."
    graph = build(history("v1.29.0", ("v1.30.0", text, 70001))).graph
    rows = plan_of(graph, "v1.29.0", "v1.30.0", managed=True)
    assert [row.step for row in rows if row.prs] == ["Do before"]
