"""A revert counts only against what came before it."""

import pytest
from histories import Repo
from support import history

FIX, OTHER = "Fixed a leak in the pump.", "Tightened the hatch."
STATED = "[[revert]]\npr = 70100\nof = [70000]\n"


@pytest.mark.parametrize(
    ("fixed", "reverted", "answer"),
    [
        ("v1.30.0", "v1.29.0", "yes"),
        ("v1.30.0", "v1.30.0", "cannot tell"),
        ("v1.30.0", "v1.30.0-rc.0", "cannot tell"),
        ("v1.29.0", "v1.30.0", "cannot tell"),
    ],
)
def test_by_the_order_of_releases(build, tmp_path, fixed, reverted, answer):
    (tmp_path / "fix.toml").write_text(STATED)
    listed = [(fixed, FIX, 70000), (reverted, OTHER, 70100)]
    listed += [("v1.30.0", OTHER, 70100)] * ("rc" in reverted)
    graph = build(history("v1.29.0", "v1.30.0", *listed), corrections="fix.toml").graph
    assert graph.contains("v1.30.0", 70000)[0].answer == answer


@pytest.mark.parametrize(
    ("order", "step", "answer"),
    [
        ((70100, 70000), 60, "yes"),
        ((70000, 70100), 60, "cannot tell"),
        ((70000, 70100), 0, "cannot tell"),
    ],
)
def test_by_the_time_of_merging_within_one_release(build, tmp_path, order, step, answer):
    (tmp_path / "fix.toml").write_text(STATED)
    repo = Repo(tmp_path / "clone", step)
    repo.cut("1.29")
    for number in order:
        repo.merge(number, f"Work on part {number - 69990}")
    repo.cut("1.30")
    notes = history("v1.29.0", ("v1.30.0", FIX, 70000), ("v1.30.0", OTHER, 70100))
    graph = build(notes, corrections="fix.toml", git=repo.save()).graph
    assert graph.contains("v1.30.0", 70000)[0].answer == answer


def test_of_two_reverts_the_whole_one_is_told(build):
    notes = history(
        ("v1.30.0", FIX, 70000),
        ("v1.30.1", "Partially reverts #70000.", 70100),
        ("v1.30.2", "Reverts #70000.", 70200),
    )
    rows = build(notes).graph.upgrade("v1.30.0", "v1.30.2")
    assert [row.reverted_by for row in rows if row.effect == "lost"] == [70200]


def test_a_reland_with_a_lower_number_follows_the_revert_of_an_earlier_candidate(build, tmp_path):
    (tmp_path / "fix.toml").write_text(STATED + "[[reland]]\npr = 70050\nof = [70000]\n")
    listed = [(FIX, 70000), (OTHER, 70100), ("Brings the seal back.", 70050)]
    candidates = [(f"v1.30.0-rc.{n}", *one) for n, one in enumerate(listed)]
    notes = history(*candidates, *(("v1.30.0", *one) for one in listed))
    graph = build(notes, corrections="fix.toml").graph
    assert [graph.contains(v, 70000).status for v in ("v1.30.0-rc.1", "v1.30.0")] == [2, 0]
