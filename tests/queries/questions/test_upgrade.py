import dataclasses
import json
from collections import Counter

import pytest
from support import history, note, origins, release

PLAN = history(
    ("v1.32.0", "Mends the leaking pump valve.", 70000),
    ("v1.31.0", "Adds a dial for the boiler.", 70010),
    ("v1.31.0", "ACTION REQUIRED: restart the boiler.", 70011),
    ("v1.31.0", "Adds a whistle to the kettle.", 70012),
    ("v1.31.0", "Reverts #70012.", 70013),
    ("v1.31.1", "Mends the leaking pump valve.", 70000),
    "v1.31.2",
    ("v1.30.0", "Removed the `--pump-rate` flag.", 69500),
    ("v1.30.0", "`--flow` now defaults to 5.", 69501),
    "v1.29.0",
    ("v1.29.1", "Mends the leaking pump valve.", 70000),
    ("v1.29.1", "The old branch builds offline again.", 70020),
)


def test_the_decision_comes_first_and_the_unconfirmed_last(build):
    answer = build(PLAN).graph.upgrade("v1.29.1", "v1.31.0")
    assert [(row.prs[0], row.topic, row.effect, row.certain, row.affects) for row in answer] == [
        (70000, "Lost", "lost", True, []),
        (70011, "Action required", "gained", False, []),
        (69500, "Removals", "gained", False, ["--pump-rate"]),
        (69501, "Changed defaults", "gained", False, ["--flow"]),
        (70010, "Bug fixes", "gained", False, []),
        (70013, "Bug fixes", "gained", False, []),
        (70020, "Not confirmed in the target", "lost", False, []),
    ]
    assert answer.headline.split("\n") == [
        "From v1.29.1 to v1.31.0, 5 changes are gained and 1 lost. 1 of the gained is marked as needing action.",
        "1 change removes something, and 1 change sets a new default.",
        "Go to: v1.31.1, which has 1 fewer lost change than v1.31.0. The newest patch is as good.",
    ]
    assert "reverted on the way: #70012" in " ".join(answer.notes)


def test_an_unconfirmed_loss_moves_neither_the_headline_nor_the_target(build):
    answer = build(PLAN).graph.upgrade("v1.29.1", "v1.31.1")
    assert [row.prs for row in answer if row.effect == "lost"] == [[70020]]
    assert "none lost." in answer.headline and "Go to: v1.31.1;" in answer.headline


def test_a_downgrade_loses_for_certain(build):
    assert {
        row.prs[0] for row in build(PLAN).graph.upgrade("v1.30.0", "v1.29.0") if row.certain
    } == {69500, 69501}


def test_side_tables_that_bear_on_the_decision_stand_before_the_long_lists(build):
    later = history(("v1.31.3", "Fixed a 1.31 regression in the boiler.", 70500))
    text = build(PLAN + later).run("upgrade", "v1.29.1", "v1.31.0", "--all").stdout
    titles = [
        "Lost",
        "Action required",
        "Removals",
        "Regressions that",
        "Bug fixes",
        "Not confirmed",
    ]
    places = [text.index(f"== {title}") for title in titles]
    assert places == sorted(places)


def test_the_summary_counts_what_the_groups_list(sample):
    answer = sample.graph.upgrade("v1.28.9", "v1.32.1")
    groups = Counter(row.group for row in answer)
    assert any(len(row.kinds) > 1 for row in answer)
    for hop in answer.tables["hops"].rows:
        counts = dataclasses.asdict(hop)
        assert counts.pop("gained") == sum(n for name, n in counts.items() if name != "hop")
        for column in ("features", "bug_fixes", "removals", "action_required", "deprecations"):
            assert counts[column] == groups[f"{column.replace('_', ' ').capitalize()} in {hop.hop}"]


def test_required_actions_come_before_all_but_certain_losses(sample):
    text = sample.run("upgrade", "v1.28.15", "v1.31.1", "--all", "--format", "markdown").stdout
    titles = [line[4:].partition(" in ")[0] for line in text.splitlines() if line[:4] == "### "]
    assert list(dict.fromkeys(titles))[:2] == ["Lost", "Action required"]
    assert "By minor version" in titles


def test_a_filter_narrows_the_cves_and_marks_what_it_leaves_whole(sample):
    def tables(**filters):
        return sample.graph.upgrade("v1.29.2", "v1.30.3", **filters).tables

    whole, own, other = tables(), tables(component="kubelet"), tables(component="kubeadm")
    ids = [{row.id for row in one["cves"].rows} for one in (whole, own, other)]
    assert "CVE-2024-5321" in (ids[0] & ids[1]) - ids[2]
    assert own["dependencies"].rows == whole["dependencies"].rows
    assert "not filtered" in own["dependencies"].title not in whole["dependencies"].title
    assert "not filtered" in tables(kind="bug")["cves"].title


@pytest.mark.parametrize(
    "asked", [("upgrade", "v1.29.2", "v1.39.0"), ("stats",), ("search", "csi")]
)
def test_one_download_holds_the_whole_answer(sample, asked):
    result, answer = (
        sample.run(*asked, "--format", "json-full"),
        getattr(sample.graph, asked[0])(*asked[1:]),
    )
    whole = json.loads(result.stdout)
    assert (whole["status"], whole["headline"]) == (answer.status, answer.headline)
    assert set(answer.notes) < set(whole["notes"]) and result.returncode == answer.status
    assert whole["rows"] == list(map(dataclasses.asdict, answer))
    assert whole["tables"] == {
        name: list(map(dataclasses.asdict, table.rows)) for name, table in answer.tables.items()
    }


def test_upgrade_puts_losses_first_and_names_a_lossless_target(sample):
    answer = sample.graph.upgrade("v1.28.15", "v1.29.7")
    assert (answer[0].effect, 127417 in origins(answer, effect="lost", back_in="v1.29.10")) == (
        "lost",
        True,
    )
    assert "To lose nothing, v1.29.10 is enough" in answer.headline


def test_upgrade_counts_once_and_leaves_out_what_was_backported(sample):
    answer = sample.graph.upgrade("v1.28.9", "v1.31.2")
    gained = origins(answer, effect="gained")
    assert (gained.count(125767), gained.count(127417), gained.count(122204)) == (1, 1, 0)
    assert 124544 in origins(answer, action_required=True)
    assert [row.urgent for row in answer] == sorted((row.urgent for row in answer), reverse=True)
    net = {row.module: (row.old, row.new) for row in answer.tables["dependencies"].rows}
    assert net["golang.org/x/net"] == ("v0.23.0", "v0.26.0")


@pytest.mark.parametrize(("target", "lost"), [("v0.5.2", []), ("v0.4.9", [70001])])
def test_a_superseded_bump_is_no_loss(build, target, lost):
    text = (
        release("v1.30.0", note(f"Bumped distroless-iptables to `{target}`.", 70002))
        + release("v1.29.1", note("Update the distroless-iptables image to v0.5.1", 70001))
        + release("v1.29.0")
    )
    assert origins(build(text).graph.upgrade("v1.29.1", "v1.30.0"), effect="lost") == lost


def test_a_fix_beside_a_bump_is_not_superseded_and_an_empty_note_is_apart(build):
    graph = build(
        release("v1.30.0", note("Updated etcd to v3.6.0", 70900), note("Reverts #69000.", 70901))
        + release(
            "v1.29.1",
            note("Updated etcd to v3.5.9 and fixed a race in the compactor", 70001),
            note("NONE NONE", 70002),
        )
        + release("v1.29.0", note("Mends the leaking pump valve.", 69000))
    ).graph
    answer = graph.upgrade("v1.29.1", "v1.30.0")
    assert [(row.prs, row.topic) for row in answer if row.effect == "lost"] == [
        ([69000], "Lost"),
        ([70001], "Not confirmed in the target"),
        ([70002], "Not in the target, with an empty note"),
    ]
    assert "1 lost." in answer.headline


def test_a_loss_names_the_revert_that_causes_it(build):
    notes = history(("v1.29.0", "Adds a whistle.", 69000), ("v1.30.0", "Reverts #69000.", 70000))
    answer = build(notes).graph.upgrade("v1.29.0", "v1.30.0")
    assert [row.reverted_by for row in answer if row.effect == "lost"] == [70000]
    lost = [row.summary for row in answer.tables["plan"].rows if row.step == "Lost"]
    assert lost == ["Reverted by #70000: Adds a whistle."]
