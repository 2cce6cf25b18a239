import pytest
from support import history, osv

NOTES = history(
    ("v1.31.0", "Mends the pump.", 70001),
    ("v1.31.0", "Adds a fan.", 70005),
    ("v1.30.3", "Reverted #70003, as it stalls the valve.", 70004),
    ("v1.30.2", "Mends the pump.", 70001),
    ("v1.30.1", "Oils the valve.", 70003),
    ("v1.30.0", "Adds a dial.", 70002),
    ("v1.29.4", "Mends the pump.", 70001),
)


@pytest.mark.parametrize(
    ("line", "pr", "word", "status", "told"),
    [
        ("1.30", 70001, "pump", 2, "not listed in v1.30.0 to v1.30.1, and yes from v1.30.2 on"),
        ("v1.30.x", 70002, "dial", 0, "listed in v1.30.0"),
        ("1.30", 70005, "fan", 1, "listed in v1.31.0"),
        ("1.30", 70003, "oils", 2, "yes in v1.30.1 to v1.30.2, and cannot tell from v1.30.3 on"),
        ("1.29", 70001, "pump", 2, "yes from v1.29.4 on"),
    ],
)
def test_a_line_gets_a_yes_or_no_only_if_its_patches_agree(build, line, pr, word, status, told):
    graph = build(NOTES).graph
    answer = graph.contains(line, pr)
    assert answer.status == status and told in answer.headline
    row = graph.search(word, version=line)[0]
    assert row.held == answer[0].answer and told in row.evidence


def test_the_same_goes_for_a_cve(build):
    graph = build({"a.md": NOTES, "b.json": osv("CVE-2030-1001", "i0 f1.30.2")}).graph
    answer = graph.contains("1.30", "CVE-2030-1001")
    assert (answer.status, answer[0].nearest) == (2, "v1.30.2")
    assert graph.contains("1.31", "CVE-2030-1001").status == 0
    (warning,) = graph.search("CVE-2030-1001", version="1.30").tables["warnings"].rows
    assert warning.status == "unknown" and "fixed from v1.30.2 on" in warning.evidence
