import pytest
from support import note, release

import relgraph


@pytest.mark.parametrize(
    ("version", "status", "note_part"),
    [
        ("1.29.7", 0, ""),
        ("v1.29.7-eks-a1b2c3", 0, "Vendors add patches"),
        ("v1.29.6-gke.1008000", 1, "Vendors add patches"),
        ("v1.29.7+k3s1", 0, "Vendors add patches"),
        ("1.29", 2, "v1.29.0 to v1.29.13"),
        ("v1.29.99", 2, ""),
        ("v1.27.3", 2, ""),
        ("v1.40.0", 2, ""),
    ],
)
def test_versions_as_clusters_report_them(sample, version, status, note_part):
    answer = sample.graph.contains(version, 125767)
    assert answer.status == status
    assert note_part in " ".join(answer.notes)


def test_not_listed_names_the_nearest_release(sample):
    (row,) = sample.graph.contains("v1.30.2", 126044)
    assert (row.answer, row.nearest) == ("not listed", "v1.30.3")


def test_what_the_graph_lacks_is_said_and_not_guessed(build):
    fix = note("Mends the leaking pump valve.", 70000)
    graph = build(
        release("v1.32.0", fix)
        + release("v1.30.2")
        + release("v1.30.0")
        + release("v1.28.1", note("Only here.", 5))
        + release("v1.28.0")
    ).graph
    assert "v1.30.1" in graph.contains("v1.30.2", 70000).headline
    assert "line 1.29" in graph.contains("v1.30.0", 5).headline
    assert [graph.contains(v, 70000).status for v in ("v1.30.0", "v1.30.2", "v1.31.0")] == [1, 2, 2]
    upgrade = graph.upgrade("v1.28.1", "v1.30.0")
    assert upgrade.status == 2 and "line 1.29" in " ".join(upgrade.notes)
    assert graph.gaps("1.29").status == 2


def test_a_yanked_release_is_never_advised(build):
    text = "## [1.0.2] - 2020-03-01\n### Fixed\n- Other (#3)\n## [1.0.1] - 2020-02-01 [YANKED]\n### Fixed\n- Leak (#2)\n## [1.0.0] - 2020-01-01\n### Added\n- Pump (#1)\n"
    assert build(text, "acme/pump").graph.contains("1.0.0", 2)[0].nearest == "v1.0.2"


def test_a_release_known_in_part_cannot_show_that_a_fix_is_missing(build):
    whole = release("v1.31.0", note("Mends the leaking pump valve.", 70000)) + release("v1.30.0")
    files = {"a.md": whole, "b.md": release("v1.30.1", note("Oils a hinge.", 70005))}
    assert build(files).graph.contains("v1.30.1", 70000).status == 1
    files["b.md"] = files["b.md"].rstrip()[:-20]
    assert build(files).graph.contains("v1.30.1", 70000).status == 2


@pytest.mark.parametrize("fix", ["125767", "CVE-2024-5321"])
def test_swapped_arguments_are_named(sample, fix):
    with pytest.raises(relgraph.RelgraphError, match="version comes first"):
        sample.graph.contains(fix, "v1.29.7")
