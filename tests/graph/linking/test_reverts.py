import json

import pytest
from support import PULL, history, note, release

import relgraph

FIX = "Fixed a leak of sockets in the side-channel of long pump sessions."
BETA = "Promoted the `FastPump` feature gate to beta."
OTHERS = [
    ("v1.30.0", "Added a dial for the pressure of pump sessions.", 69001),
    ("v1.30.0", "Fixed a crash when a valve is deleted twice.", 69002),
]


def status(built, version, pr, **options):
    return built.graph.contains(version, pr, **options).status


def corrected(build, tmp_path, text, rules):
    (tmp_path / "fix.toml").write_text(rules)
    return build(text, corrections="fix.toml")


@pytest.mark.parametrize(
    ("change", "revert"),
    [
        (FIX, "Revert PR #70000 as it stalls the pump"),
        (FIX, f"This reverts {PULL}70000, which broke valves."),
        (FIX, f"Pumps start again. This is a partial revert of [#70000]({PULL}70000)."),
        (FIX, "Mended a stall by disabling the change in #70000."),
        (FIX, f"Rolled back “{FIX}”"),
        (FIX, "Reverted the previous fix for sidechannel cleanup because it crashes."),
        (FIX, "The recent fix for sockets that leak when the side-channel ends was rolled back."),
        (
            "Callers can list the `idleValves` of every pump profile.",
            'Reverted "share idleValves between pump profiles".',
        ),
        (
            "The `ValveAffinity` plugin now gives hints.",
            "Hinting for ValveAffinity has been reverted because it misses events.",
        ),
        (
            "Add `PumpDrainPolicy` to the Station API.",
            "Revert addition of PumpDrainPolicy to StationAPI.",
        ),
        (BETA, "Moved FastPump back to Alpha."),
        (BETA, "The FastPump feature gate was demoted from beta to alpha."),
        ("Graduated Fast Pump to beta.", "Reverted the FastPump feature back to alpha."),
        (BETA, "Sets FastPump to disabled by default, due to an unresolved bug."),
        (
            "Upgraded the default gizmod server to 3.2.16",
            "Downgrade the default gizmod server to 3.1.11",
        ),
        (
            "Removed unused knobs from the pumpctl run command.",
            "Adds back the unused knobs of pumpctl run.",
        ),
    ],
)
def test_a_revert_takes_the_yes_away_and_is_shown(build, change, revert):
    built = build(
        history(*OTHERS, ("v1.30.1", change, 70000), ("v1.30.2", revert, 70900), "v1.30.3")
    )
    assert [status(built, v, 70000) for v in ("v1.30.1", "v1.30.2", "v1.30.3")] == [0, 2, 2]
    answer = built.graph.contains("v1.30.3", 70000)
    assert answer[0].reverted_by == 70900 and "#70900" in answer.headline
    assert [row.text for row in answer.tables["story"].rows] == [change, revert]
    assert {status(built, "v1.30.3", pr) for pr in (69001, 69002, 70900)} == {0}
    assert "Outside this version" in built.graph.contains("v1.30.1", 70000).notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "Pump sessions no longer revert to the side-channel when sockets leak.",
        "Set the gate to false to revert the side-channel sockets of pump sessions.",
        "Fixed a bug where the side-channel sockets of pump sessions were reverted.",
        "`pumpctl session rollback` now closes the sockets of the side-channel.",
        "Restores the ability to leak sockets in the side-channel of pump sessions.",
        "Reverts https://github.com/other/repo/pull/70000 in the vendored copy.",
    ],
)
def test_a_note_that_only_speaks_of_reverting_takes_nothing_back(build, text):
    assert (
        status(build(history(("v1.30.0", FIX, 70000), ("v1.30.1", text, 70900))), "v1.30.1", 70000)
        == 0
    )


def test_a_revert_on_one_branch_leaves_the_others_and_finds_only_what_its_line_holds(build):
    later = "Fixed a panic in timed-out side-channel streams."
    built = build(
        history(
            ("v1.31.0", FIX, 70000),
            ("v1.31.0", later, 70800),
            "v1.30.0",
            ("v1.30.1", FIX, 70100),
            ("v1.30.2", "Reverted the previous fix for the sidechannel.", 70900),
        )
    )
    assert [
        status(built, *asked)
        for asked in (("v1.30.2", 70000), ("v1.31.0", 70000), ("v1.31.0", 70800))
    ] == [2, 0, 0]
    assert built.of(70900, "rg:reverts/rg:number") == {70100}


def test_two_notes_that_fit_equally_are_both_in_doubt_and_no_certain_loss(build):
    built = build(
        history(
            ("v1.30.0", "Made the gizmod watcher faster.", 70000),
            ("v1.30.0", "Made the gizmod watcher log less.", 70001),
            ("v1.30.1", "Reverted the gizmod watcher change.", 70900),
        )
    )
    assert "possibly reverted" in built.graph.contains("v1.30.1", 70000).headline
    assert status(built, "v1.30.1", 70001) == 2
    assert not any(row.certain for row in built.graph.upgrade("v1.30.0", "v1.30.1"))


def test_a_known_issue_can_be_all_that_tells_of_a_revert(build):
    issue = (
        "## Known Issues\n\n### FastPump drops ConfigMap updates\n\nUpdates get lost. The feature has been "
        f"[reverted to alpha]({PULL}70950) in the 1.30.2 release.\n"
    )
    notes = note(BETA, 70000), note("Graduated ConfigMap hashing to beta.", 70001)
    built = build(release("v1.30.0", *notes, more=issue) + history("v1.30.1", "v1.30.2"))
    assert [status(built, v, 70000) for v in ("v1.30.1", "v1.30.2")] == [0, 2]
    assert status(built, "v1.30.2", 70001) == 0
    answer = built.graph.contains("v1.30.2", 70000)
    assert "Known Issues of v1.30.0" in answer.headline and answer[0].reverted_by == 70950
    assert "Updates get lost" in answer.tables["story"].rows[1].text


@pytest.mark.parametrize(
    "revert",
    [
        f"The fix for {FIX[6:-1]} is reverted.",
        f'Revert "Automated cherry pick of #70000: {FIX}"',
        f"Backed out: {FIX}",
    ],
)
def test_a_revert_is_never_a_backport_of_what_it_reverts(build, revert):
    built = build(
        history(
            ("v1.31.0", FIX, 70000), "v1.30.0", ("v1.30.1", FIX, 70100), ("v1.30.2", revert, 70200)
        )
    )
    assert built.picks() == {(70100, 70000)}
    assert status(built, "v1.30.2", 70000) == 2
    alone = build(history(("v1.31.0", FIX, 70000), "v1.30.0", ("v1.30.1", revert, 70200)))
    assert status(alone, "v1.30.1", 70000) == 1


def test_a_revert_listed_under_the_number_that_it_reverts(build):
    built = build(
        history(
            ("v1.31.0", FIX, 70000),
            "v1.30.0",
            ("v1.30.1", FIX, 70000),
            ("v1.30.2", f'Revert "{FIX}"', 70000),
        )
    )
    assert [status(built, v, 70000) for v in ("v1.30.1", "v1.30.2", "v1.31.0")] == [0, 2, 0]


@pytest.mark.parametrize(
    ("change", "reland"),
    [
        (FIX, FIX.replace("Fixed", "Fixes")),
        (FIX, "Re-land #70000, now with a lock."),
        (FIX, "Reverts #70500."),
        (FIX, "Closes leaked side-channel sockets of pump sessions (undoing an earlier revert)."),
        (BETA, "FastPump is now enabled by default."),
    ],
)
def test_a_change_can_land_again(build, change, reland):
    revert = "Reverts #70000." if change == FIX else "Moved FastPump back to alpha."
    built = build(
        history(("v1.30.0", change, 70000), ("v1.31.0", revert, 70500), ("v1.32.0", reland, 70900))
    )
    assert [status(built, v, 70000) for v in ("v1.30.0", "v1.31.0", "v1.32.0")] == [0, 2, 0]
    assert built.graph.contains("v1.31.0", 70000)[0].nearest == "v1.32.0"
    answer = built.graph.contains("v1.32.0", 70000)
    assert (answer[0].reverted_by, answer[0].relanded_as) == (70500, 70900)
    assert [row.pr for row in answer.tables["story"].rows] == [70000, 70500, 70900]
    assert [status(built, v, 70500) for v in ("v1.31.0", "v1.32.0")] == [0, 2]
    assert not [row for row in built.graph.upgrade("v1.30.0", "v1.32.0") if row.effect == "lost"]
    lost = [row.prs for row in built.graph.upgrade("v1.31.0", "v1.32.0") if row.certain]
    assert lost == ([[70500]] if reland == "Reverts #70500." else [])


@pytest.mark.parametrize(
    "later",
    [
        "The `TankAffinity` plugin retries a pod only when a node that suits the pod joins the cluster.",
        "Fixed a crash of the `ValveAffinity` plugin.",
    ],
)
def test_a_like_note_is_no_reland(build, later):
    first = "The `ValveAffinity` plugin retries a pod only when a node that suits the pod joins the cluster."
    built = build(
        history(
            ("v1.30.0", first, 70000),
            ("v1.31.0", "Reverts #70000.", 70500),
            ("v1.32.0", later, 70900),
        )
    )
    assert status(built, "v1.32.0", 70000) == 2


def test_a_reland_can_be_reverted_in_turn(build):
    steps = [FIX, f'Revert "{FIX}"', FIX, f'Revert "{FIX}"', FIX]
    built = build(
        history(*((f"v1.{30 + n}.0", text, 70000 + 500 * n) for n, text in enumerate(steps)))
    )
    assert [status(built, f"v1.{30 + n}.0", 70000) for n in range(5)] == [0, 2, 0, 2, 0]


def test_a_second_cherry_pick_on_the_branch_lands_it_again(build):
    branch = [
        ("v1.30.1", FIX, 70100),
        ("v1.30.2", "Reverts #70100.", 70200),
        ("v1.30.3", FIX, 70300),
    ]
    built = build(history(("v1.31.0", FIX, 70000), "v1.30.0", *branch))
    assert [status(built, f"v1.30.{n}", 70000) for n in (1, 2, 3)] == [0, 2, 0]


def test_a_revert_in_the_same_release_and_a_reland_that_only_a_candidate_lists(sample):
    assert [status(sample, v, 123513) for v in ("v1.31.0-alpha.3", "v1.31.0-rc.0", "v1.31.0")] == [
        0,
        2,
        0,
    ]
    assert status(sample, "v1.31.0", 126469) == 0
    assert status(sample, "v1.31.0", 123513, min_confidence=0.99) == 2


def test_backports_and_history_tell_the_story(sample):
    answer = sample.graph.backports(123513)
    story = [(row.event, row.pr) for row in answer.tables["story"].rows]
    assert story == [("landed", 123513), ("reverted", 126139), ("landed again", 126469)]
    assert {(row.reverted_by, row.relanded_as) for row in answer} == {(126139, 126469)}
    assert "Reverts #123513" in sample.graph.backports(126139).headline
    for thing in (123513, "ConsistentListFromCache"):
        assert [row.story for row in sample.graph.history(thing)] == [
            "reverted by #126139 in v1.31.0; landed again as #126469 in v1.31.0-rc.1",
            "reverts #123513",
            "brings back #123513",
        ]


def test_check_lists_the_reverts_with_no_target(build, tmp_path):
    reverts = [
        ("v1.30.1", text, 70900 + n)
        for n, text in enumerate(["Reverts #70000", "Reverts #69999", "Revert the quux trimmer."])
    ]
    built = build(history(("v1.30.0", FIX, 70000), *reverts))
    for sources in ([], ["input"]):
        rows = json.loads(
            built.run("check", *sources, "--code", "revert-no-target", "--format", "json").stdout
        )
        assert [row["message"][:27] for row in rows] == [
            "#70901 takes back #69999, w",
            "#70902 takes back something",
        ]


STORY = history(
    ("v1.30.0", FIX, 70000),
    ("v1.30.0", "Oils the hinge of the hatch.", 70001),
    ("v1.30.1", "Reverted the sidechannel fix.", 70500),
    ("v1.30.2", FIX, 70900),
    ("v1.30.3", "Tidies up.", 70950),
)


@pytest.mark.parametrize(
    ("rules", "pr", "expected"),
    [
        ("", 70000, [0, 2, 0, 0]),
        ("[[revert]]\npr = 70500\nof = [70000]\ndeny = true", 70000, [0, 0, 0, 0]),
        ("[[revert]]\npr = 70500\nof = [70001]", 70001, [0, 2, 2, 2]),
        ("[[revert]]\npr = 70500\nof = [70001]", 70000, [0, 0, 0, 0]),
        ("[[revert]]\npr = 70777\nof = [70001]\nrelease = 'v1.30.2'", 70001, [0, 0, 2, 2]),
        ("[[reland]]\npr = 70900\nof = [70000]\ndeny = true", 70000, [0, 2, 2, 2]),
        (
            "[[reland]]\npr = 70900\nof = [70000]\ndeny = true\n[[reland]]\npr = 70950\nof = [70000]",
            70000,
            [0, 2, 2, 0],
        ),
        (
            "[[move]]\nfrom = 70950\nto = 70960\nrelease = 'v1.30.3'\ntext = 'tidies'",
            70960,
            [1, 1, 1, 0],
        ),
    ],
)
def test_corrections_state_and_deny(build, tmp_path, rules, pr, expected):
    built = corrected(build, tmp_path, STORY, rules)
    assert [status(built, f"v1.30.{n}", pr) for n in range(4)] == expected


def test_a_moved_note_leaves_the_other_entries_and_says_so(build, tmp_path):
    text = history(("v1.31.0", FIX, 70000), "v1.30.0", ("v1.30.1", "Oils a hinge.", 70000))
    built = corrected(
        build,
        tmp_path,
        text,
        "[[move]]\nfrom = 70000\nto = 70050\nrelease = '1.30.1'\nreason = 'a slip'",
    )
    assert [status(built, "v1.30.1", pr) for pr in (70000, 70050)] == [1, 0]
    assert built.of(70050, "rg:evidence") == {"listed under #70000; moved by corrections: a slip"}


@pytest.mark.parametrize(
    ("rules", "problem"),
    [
        ("[[revert]]\npr = 70777\nof = [70000]", "does not list all of #70000, #70777"),
        ("[[revert]]\npr = 70500", "revert number 1: it needs `of`"),
        ("[[revert]]\npr = 70500\nof = [70000]\nrelease = 'soon'", "not a version"),
        ("[[reland]]\npr = 70900\nof = [70000]\ndeny = 'yes'", "true or false"),
        ("[[reland]]\npr = 70900\nof = [70000]\n" * 2 + "deny = true", "both stated and denied"),
        ("[[move]]\nfrom = 70000\nto = 70002\ntext = 'hinge'", "no note of #70000 fits"),
    ],
)
def test_bad_corrections_are_refused(build, tmp_path, rules, problem):
    with pytest.raises(relgraph.RelgraphError, match=f"fix.toml: .*{problem}"):
        corrected(build, tmp_path, STORY, rules)


def test_a_stated_revert_is_no_cherry_pick_even_with_the_same_note(build, tmp_path):
    text = history(("v1.31.0", FIX, 70000), "v1.30.0", ("v1.30.1", FIX, 70100))
    built = corrected(build, tmp_path, text, "[[revert]]\npr = 70100\nof = [70000]")
    assert built.picks() == set()
