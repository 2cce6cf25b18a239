from support import history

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
        "v1.29.1 → v1.31.0: 5 gained (1 with action required), 1 lost.",
        "May break: 1 removal, 1 changed default.",
        "To do: 1 required action, at the top of the table.",
        "Go to: v1.31.1, which has 1 fewer loss than v1.31.0.",
        "The lowest target that loses nothing: v1.31.1.",
    ]
    assert "reverted on the way: #70012" in " ".join(answer.notes)


def test_an_unconfirmed_loss_moves_neither_the_headline_nor_the_target(build):
    answer = build(PLAN).graph.upgrade("v1.29.1", "v1.31.1")
    assert [row.prs for row in answer if row.effect == "lost"] == [[70020]]
    assert "0 lost." in answer.headline and "Go to: v1.31.1;" in answer.headline


def test_a_downgrade_loses_for_certain(build):
    assert {
        row.prs[0] for row in build(PLAN).graph.upgrade("v1.30.0", "v1.29.0") if row.certain
    } == {69500, 69501}


def test_side_tables_that_bear_on_the_decision_stand_before_the_long_lists(build):
    later = history(("v1.31.3", "Fixed a 1.31 regression in the boiler.", 70500))
    text = build(PLAN + later).run("upgrade", "v1.29.1", "v1.31.0").stdout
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
