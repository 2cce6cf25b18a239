import pytest
from references import metric_page
from support import note, release


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The endpoints controller is faster.",
            {"endpoints-controller", "kube-controller-manager"},
        ),
        (
            "The `EndpointSliceController` is faster.",
            {"endpointslice-controller", "kube-controller-manager"},
        ),
        ("IPVS drains UDP servers.", {"ipvs", "kube-proxy"}),
        ("Metrics move to a private endpoint. Controller logs are shorter.", set()),
        ("The cloud controller manager is faster.", {"cloud-controller-manager"}),
        ("Kubeadm: takes --kubelet-version.", {"kubeadm"}),
        ("Job: counts ready pods.", {"job-controller", "kube-controller-manager"}),
        ("A job is well done, with a docker config.", set()),
    ],
)
def test_components(build, text, expected):
    assert (
        build(release("v1.30.1", note(text, 70001))).of(70001, "rg:component/rg:name") == expected
    )


@pytest.mark.parametrize(
    ("text", "stage"),
    [
        ("Added pumping as alpha, behind the `FastPump` feature gate.", {"alpha"}),
        ("Promoted feature gate FastPump to Beta.", {"beta"}),
        ("The FastPump feature has graduated to GA. Its gate will be removed later.", {"stable"}),
        ("Removed the GA feature gates `SlowPump` and `FastPump`.", {"removed"}),
        ('Reverted "Graduate the FastPump feature gate to beta".', set()),
        ("Reverted the FastPump feature gate back to alpha.", {"alpha"}),
        ("The FastPump feature gate is unchanged; other things are now beta.", set()),
        ("Fixed a crash when the FastPump feature gate is on.", set()),
    ],
)
def test_feature_gates_are_found_with_no_table(build, text, stage):
    built = build(release("v1.30.0", note(text, 70001)))
    assert "FastPump" in built.of(70001, "rg:featureGate/rg:name")
    assert built.of(70001, "rg:movesTo/rg:stage") == stage


def test_flags_metrics_keps_and_cves(build):
    text = "`--pump-rate=5` sets pump_flow_rate_total, not max_flow (KEP-42, cve-2030-1001, other/repo#77)."
    built = build(release("v1.30.0", note(text, 70001)))
    found = [
        built.of(70001, f"rg:{name}/rg:name") for name in ("flag", "metric", "kep", "vulnerability")
    ]
    assert found == [{"--pump-rate"}, {"pump_flow_rate_total"}, {"KEP-42"}, {"CVE-2030-1001"}]
    assert built.of(70001, "rg:mentions") == {"https://github.com/other/repo/issues/77"}


@pytest.mark.parametrize(
    ("about", "is_metric"),
    [("metrics", True), ("PumpMetrics", True), ("asymmetric flow", False), ("encounters", False)],
)
def test_a_word_that_only_contains_metric_makes_no_name_one(build, about, is_metric):
    built = build(release("v1.30.0", note(f"Added `pump_be_liberal` for {about}.", 70001)))
    assert bool(built.of(70001, "rg:metric")) == is_metric


@pytest.mark.parametrize(
    "witness",
    [
        {"1.30/metrics.md": metric_page("1.30", ["pump_idle_valves"])},
        {"older.md": release("v1.29.0", note("Added the metric `pump_idle_valves`.", 60001))},
    ],
)
def test_a_metric_that_is_known_elsewhere_is_found_by_its_name_alone(build, witness):
    text = "`pump_idle_valves` is now stable, whatever `max_open_valves` is."
    built = build({"newer.md": release("v1.30.0", note(text, 70001)), **witness})
    assert built.of(70001, "rg:metric/rg:name") == {"pump_idle_valves"}
