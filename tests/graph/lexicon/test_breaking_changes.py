import pytest
from support import note, release


def named(built, relation):
    rows = built.rows(f"SELECT ?class ?name {{ [] rg:{relation} [ a ?class ; rg:name ?name ] }}")
    return {f"{kind.rpartition(':')[2]} {name}" for kind, name in rows}


@pytest.mark.parametrize(
    ("text", "removed"),
    [
        ("Removed the deprecated `--pump-rate` flag. Use `--flow` instead.", {"Flag --pump-rate"}),
        (
            "Kubelet: the flags --a-b and --c-d, deprecated since 1.20, have been removed.",
            {"Flag --a-b", "Flag --c-d"},
        ),
        (
            "Dropped the GA feature gate FastPump; SlowPump will be removed later.",
            {"FeatureGate FastPump"},
        ),
        (
            "The following metrics are removed:\n  - pump_flow_total\n  - pump_age_seconds",
            {"Metric pump_flow_total", "Metric pump_age_seconds"},
        ),
        (
            "Removed the `--a-b` flag and the FastPump feature gate.",
            {"Flag --a-b", "FeatureGate FastPump"},
        ),
        (
            "The feature gate FastPump and its flag `--a-b` have been removed.",
            {"Flag --a-b", "FeatureGate FastPump"},
        ),
        ("Removed the `--a-b` flag of the FastPump feature gate.", {"Flag --a-b"}),
        ("Removed the `--a-b` flag, and the FastPump feature gate is now on.", {"Flag --a-b"}),
        ("The pumps.k8s.io/v1beta1 API is no longer served.", {"Interface pumps.k8s.io/v1beta1"}),
        ("The `spec.drainPolicy` field was removed from Station.", {"Interface spec.drainPolicy"}),
        (
            "The in-tree cloud provider for Acme has been deprecated and removed.",
            {"Interface in-tree cloud provider for Acme"},
        ),
        ("The `--pump-rate` flag is deprecated and will be removed in a future release.", set()),
        ("Removed a data race in the handling of the `--pump-rate` flag.", set()),
        ("Removed a noisy log line about the FastPump feature gate.", set()),
        ("Fixed a bug where the `spec.drainPolicy` field was dropped.", set()),
        ("Finalizers are removed when the pod is gone.", set()),
        ('Revert "Remove the --pump-rate flag"', set()),
    ],
)
def test_removals(build, text, removed):
    built = build(release("v1.30.0", note(text, 70001)))
    assert named(built, "removes") == removed
    assert ("removal" in built.of(70001, "rg:kind")) == bool(removed)


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        ("`--pump-rate` now defaults to 5.", {"Flag --pump-rate"}),
        (
            "The FastPump feature gate is now beta, and enabled by default.",
            {"FeatureGate FastPump"},
        ),
        ("Raised the default drain timeout to 30s.", {"Interface drain timeout"}),
        ("Valves are no longer opened by default.", set()),
        ("Added the `--pump-rate` flag, which defaults to 5.", None),
        ("Promoted FastPump to beta (disabled by default).", None),
        ("Fixed a 1.29 regression in default configurations.", None),
        ("The default will be changed in a future release.", None),
    ],
)
def test_changed_defaults(build, text, subjects):
    built = build(release("v1.30.0", note(text, 70001)))
    assert ("default-change" in built.of(70001, "rg:kind")) == (subjects is not None)
    assert named(built, "changesDefaultOf") == (subjects or set())


def test_what_was_removed_leads_back_to_its_change(build):
    notes = (
        note("Removed the WidgetDeny admission plugin.", 70001),
        note("pump_age_seconds metric was removed", 70002),
    )
    graph = build(release("v1.30.0", *notes)).graph
    assert [graph.history(name)[0].prs for name in ("WidgetDeny", "pump_age_seconds")] == [
        [70001],
        [70002],
    ]
