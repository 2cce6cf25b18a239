import dataclasses

from support import note, release


def test_stats_agree_with_the_build(sample):
    (row,) = sample.graph.stats()
    counts = sample.summary.projects[row.project]
    assert (row.releases, row.entries, row.changes, row.authors) == tuple(
        counts[key] for key in ("releases", "entries", "changes", "authors")
    )
    assert (row.newest, row.latest_date, dataclasses.is_dataclass(row)) == (
        "v1.32.1",
        "2025-01-15",
        True,
    )


def test_stats_count_each_thing_once(build):
    notes = [
        note("Kubelet: mended the pump's valve.", 70001, sigs="Node"),
        note("Oiled a hinge.", 70002, "test-bob"),
        note("Painted a fence.", 70003, sigs="Apps and Docs"),
    ]
    pick = note("Kubelet: mended the pump's valve.", 70010)
    (row,) = build(release("v1.30.0", *notes) + release("v1.29.1", pick)).graph.stats()
    assert (row.entries, row.changes, row.backported, row.pull_requests) == (4, 3, 1, 4)
    assert (row.authors, row.with_sig, row.with_component) == (2, 2, 1)
