import pytest
from support import PULL


@pytest.mark.parametrize(
    "typed", [126044, "126044", "#126043", f"{PULL}125767/files", "kubernetes/kubernetes#126045"]
)
def test_a_family_from_any_member_typed_any_way(sample, typed):
    rows = sample.graph.backports(typed)
    assert {(row.release, row.pr, row.role) for row in rows if row.first_in_line} == {
        ("v1.31.0", 125767, "origin"),
        ("v1.30.3", 126043, "backport"),
        ("v1.29.7", 126044, "backport"),
        ("v1.28.12", 126045, "backport"),
    }
    assert all(row.evidence and row.source.startswith("CHANGELOG.md:") for row in rows)


def test_confidence_filters_links(sample):
    assert {row.pr for row in sample.graph.backports(124933, min_confidence=0.9)} == {124933}
    assert sample.graph.contains("v1.30.2", 124933).status == 0
    assert sample.graph.contains("v1.30.2", 124933, min_confidence=0.9).status == 2
    assert sample.graph.contains("v1.30.2", 125039, min_confidence=0.9).status == 0
