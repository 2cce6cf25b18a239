import pytest
from support import history, note, release

import relgraph

FIX = "Fixed the volume controller marking static volumes as failed when their claim is deleted."
OTHER = "Retry fibre channel cleanup after a detach error on rebooted nodes."


def test_the_same_number_in_each_line(build):
    built = build(
        history(("v1.31.0", FIX, 70000), ("v1.31.0-beta.0", FIX, 70000), ("v1.30.3", FIX, 70000))
    )
    pairs = "SELECT ?a ?b { [] rg:release/rg:version ?a ; rg:backportOf/rg:release/rg:version ?b }"
    assert built.rows(pairs) == [("v1.30.3", "v1.31.0")]
    assert (built.count("Change"), built.picks()) == (1, set())


@pytest.mark.parametrize(
    ("text", "method"),
    [
        (
            FIX.replace("Fixed", "Fix").replace("volume controller", "`volume` controller"),
            "same-text",
        ),
        (
            "Fixes a 1.30 regression: the controller no longer marks static volumes failed.",
            "similar-text",
        ),
        ("Automated cherry pick of #70000: something", "stated"),
    ],
)
def test_a_cherry_pick_with_its_own_number(build, text, method):
    built = build(history(("v1.31.0", FIX, 70000), ("v1.30.3", text, 70100)))
    assert built.picks() == {(70100, 70000)}
    assert built.of(70100, "rg:method") == {method}


def test_a_cherry_pick_copies_the_last_pr_before_it_with_that_text(build):
    built = build(
        history(
            ("v1.31.0", FIX, 70000),
            ("v1.30.0", FIX, 67000),
            ("v1.30.3", FIX, 70100),
            ("v1.29.7", FIX, 70101),
        )
    )
    assert built.picks() == {(70100, 70000), (70101, 70000)}
    assert built.count("Change") == 2


def test_cherry_picks_of_a_missing_follow_up_are_not_given_to_the_first_attempt(build):
    built = build(
        history(("v1.30.0", FIX, 67000), ("v1.30.3", FIX, 70100), ("v1.29.7", FIX, 70101))
    )
    assert built.picks() == set()
    assert built.graph.backports(70101)[0].prs == [70100, 70101]


def test_a_cherry_pick_in_a_release_candidate(build):
    built = build(history(("v1.24.0-alpha.1", FIX, 70000), ("v1.23.0-rc.1", FIX, 70005)))
    assert built.picks() == {(70005, 70000)}


def test_a_cherry_pick_of_several_origins_keeps_them_apart(build):
    built = build(
        history(
            ("v1.31.0", FIX, 70000),
            ("v1.32.0", OTHER, 70050),
            ("v1.30.3", f"{FIX}\n  {OTHER}", 70100),
        )
    )
    assert built.picks() == {(70100, 70000), (70100, 70050)}
    assert built.graph.contains("v1.30.3", 70050).status == 0
    assert built.graph.contains("v1.31.0", 70050).status == 1
    assert built.graph.contains("v1.31.0", 70100).status == 1


def test_a_long_chain_of_stated_cherry_picks_is_one_change(build):
    chain = [(f"v1.{n}.1", f"Cherry pick of #{69999 + n}", 70000 + n) for n in range(1100)]
    assert build(history(*chain)).count("Change") == 1


def test_siblings_whose_origin_is_not_in_the_input(build):
    built = build(
        history(("v1.30.3", FIX, 70100), ("v1.29.7", FIX, 70101), ("v1.28.9", FIX, 70102))
    )
    assert (built.count("Change"), built.picks()) == (1, set())
    assert {row.role for row in built.graph.backports(70101)} == {"backport"}


def test_a_stated_origin_that_is_not_listed_can_be_asked_for(build):
    built = build(history(("v1.30.3", "Cherry-pick #70000: mends the pump", 70100)))
    assert built.graph.contains("v1.30.3", 70000).status == 0


def test_with_no_release_known_the_lowest_number_is_the_origin(build):
    built = build("\n".join(note(FIX, number) for number in (70101, 70000, 70100)))
    assert built.picks() == {(70100, 70000), (70101, 70000)}


@pytest.mark.parametrize(
    "listings",
    [
        [("v1.30.0", FIX, 72000), ("v1.28.0", FIX, 70000)],
        [("v1.30.0-alpha.1", FIX, 70000), ("v1.29.0-alpha.3", FIX, 70010)],
        [("v1.30.0", FIX, 70000), ("v1.30.1", FIX, 70100)],
        [
            ("v1.31.0", "Kubernetes is now built with Go 1.22.5", 70000),
            ("v1.30.3", "Kubernetes is now built with Go 1.22.4", 70001),
        ],
        [
            ("v1.31.0", "Bump the etcd base image to v3.5.9 for arm", 70000),
            ("v1.30.3", "Bump the etcd base image to v3.5.8 for arm", 70001),
        ],
        [("v1.31.0", "NONE", 70000), ("v1.30.3", "NONE", 70001)],
        [("v1.31.0", "Fixed flaky tests", 70000), ("v1.30.3", "Fixed flaky tests", 70001)],
        [("v1.31.0", FIX, 70000), ("v1.30.3", f'Revert "{FIX}"', 70001)],
        [
            ("v1.31.0", "Fixed a leak of sessions in the azure plugin", 70000),
            ("v1.30.3", "Fixed a leak of sessions in the vsphere plugin", 70001),
        ],
        [
            ("v1.31.0", "Hardens the proxy handler against CVE-2030-1001", 70000),
            ("v1.30.3", "Hardens the proxy handler against CVE-2030-1002", 70001),
        ],
    ],
    ids=[
        "re-land",
        "both on main",
        "follow-up",
        "go",
        "image",
        "empty",
        "boilerplate",
        "revert",
        "other plugin",
        "other CVE",
    ],
)
def test_false_families_are_not_made(build, listings):
    assert build(history(*listings)).count("Change") == 2


@pytest.mark.parametrize(
    ("origin", "pick"),
    [
        (FIX, "Reverted the cherry pick of #70000 as it broke deletion"),
        (FIX, "Fixed timezone parsing. This is not a backport of #70000"),
        (FIX, "Follow-up to the backport of #70000: a nil pointer in metrics"),
        (FIX, f"Fixed a regression introduced by #70000: {FIX}"),
        (
            "Cleared stale conntrack entries for UDP services in nftables mode",
            "Cleared stale conntrack entries for SCTP services in ipvs mode",
        ),
        (
            "Raised the default readiness probe timeout to 30 seconds on slow nodes",
            "Raised the default readiness probe timeout to 10 seconds on slow nodes",
        ),
    ],
)
def test_a_related_note_is_not_a_cherry_pick(build, origin, pick):
    assert build(history(("v1.31.0", origin, 70000), ("v1.30.3", pick, 70100))).picks() == set()


def test_a_text_that_one_line_lists_beside_a_like_note_is_not_that_note(build):
    like = "The volume controller now labels static volumes when their claim is bound."
    built = build(
        history(
            ("v1.31.0", like, 70000),
            ("v1.30.3", like, 70000),
            ("v1.30.3", FIX, 70100),
            ("v1.29.7", FIX, 70101),
        )
    )
    assert (built.picks(), built.count("Change")) == (set(), 2)


def test_an_alpha_that_repeats_the_line_before_is_no_backport(build):
    built = build(
        history(("v1.19.0", OTHER, 71000), ("v1.19.0-alpha.1", FIX, 70000), ("v1.18.0", FIX, 70000))
    )
    assert {row.role for row in built.graph.backports(70000)} == {"origin", "repeat"}
    assert built.graph.contains("v1.19.0", 70000).status == 0


def test_near_matches_do_not_drift(build):
    words = [
        "amber",
        "birch",
        "cedar",
        "delta",
        "ember",
        "fjord",
        "grove",
        "heath",
        "inlet",
        "juniper",
        "knoll",
        "larch",
        "moss",
        "nettle",
    ]
    steps = [(f"v1.{30 - n}.1", " ".join(words[2 * n : 2 * n + 8]), 70000 + n) for n in range(4)]
    assert 70003 not in build(history(*steps)).graph.backports(70000)[0].prs


def test_author_backporter_and_bot(build):
    built = build(
        history(
            ("v1.31.0", FIX, 70000),
            ("v1.30.3", FIX, 70100, "goodluckbot"),
            ("v1.29.7", FIX, 70101, "k8s-infra-cherrypick-robot"),
        )
    )
    assert built.of(70100, "rg:change/rg:originalAuthor/rg:login") == {"test-ann"}
    assert built.of(70100, "rg:backporter/rg:login") == {"goodluckbot"}
    assert built.rows("SELECT ?l { [] rg:bot true ; rg:login ?l }") == [
        ("k8s-infra-cherrypick-robot",)
    ]


def test_a_change_has_the_labels_of_all_its_entries(build):
    built = build(
        release("v1.30.0", note(FIX, 70000))
        + release("v1.29.1", note(f"ACTION REQUIRED: {FIX}", 70000, sigs="Storage"))
    )
    (row,) = built.graph.search(sig="storage", action_required=True, since="1.30")
    assert row.prs == [70000]


@pytest.mark.parametrize("text", ["Reverts #70000, which caused #70500.", f'Revert "{FIX}"'])
def test_a_revert_links_to_what_it_names(build, text):
    built = build(history(("v1.30.0", FIX, 70000), ("v1.30.1", text, 70900)))
    assert built.of(70900, "rg:reverts/rg:number") == {70000}
    assert [built.graph.contains(v, 70000).status for v in ("v1.30.0", "v1.30.1")] == [0, 2]


def test_a_change_that_its_generated_final_leaves_out(build):
    built = build(history(("v1.30.0", OTHER, 70500), ("v1.30.0-alpha.1", FIX, 70000)))
    assert built.of(70000, "rg:change/rg:missingFromFinal/rg:version") == {"v1.30.0"}
    assert [built.graph.contains(v, 70000).status for v in ("v1.30.0-alpha.1", "v1.30.0")] == [0, 2]


CORRECTABLE = history(
    ("v1.31.0", FIX, 70000),
    ("v1.30.3", FIX, 70100),
    ("v1.29.7", "The gizmo spins.", 70101, "test-old"),
)


def test_corrections_act_and_show_as_evidence(build, tmp_path):
    (tmp_path / "fix.toml").write_text(
        '[[join]]\norigin = 70000\npicks = [70101]\nreason = "its title says so"\n'
        "[[separate]]\nprs = [70000, 70100]\n"
        '[logins]\ntest-old = "test-ann"\n[components.spinner]\naliases = ["gizmo"]\nparent = "kubelet"\n'
    )
    built = build(CORRECTABLE, corrections="fix.toml")
    assert built.picks() == {(70101, 70000)}
    assert built.of(70101, "rg:component/rg:name") == {"spinner", "kubelet"}
    assert built.count("Author") == 1
    (evidence,) = built.of(70101, "rg:evidence")
    assert all(part in evidence for part in ("its title says so", "@test-old", "spinner"))
    assert built.of(70100, "rg:evidence") == {"kept apart from #70000 by corrections"}


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        ("[[join", "not valid TOML"),
        ("[joins]", "unknown table"),
        ("[join]\norigin = 1", "two brackets"),
        ('[[join]]\norigin = "70000"\npicks = [70100]', "must be a PR number"),
        ("[[join]]\norigin = 70000\npicks = [5]", "does not list"),
        ("[[separate]]\nprs = [70000]", "two or more"),
        (
            "[[join]]\norigin = 70000\npicks = [70100]\n[[separate]]\nprs = [70000, 70100]",
            "both joined and separated",
        ),
        ('[logins]\na = "b"\nb = "c"', "itself merged"),
        ('[components.a]\nparent = "a"', "own ancestor"),
        ('[components.a]\nparent = "nope"', "no component"),
    ],
)
def test_bad_corrections_are_refused(build, tmp_path, content, problem):
    (tmp_path / "fix.toml").write_text(content)
    with pytest.raises(relgraph.RelgraphError, match=f"fix.toml: .*{problem}"):
        build(CORRECTABLE, corrections="fix.toml")


def test_a_change_listed_only_after_its_revert_stands(build):
    built = build(history(("v1.30.0", "Reverts #70000.", 70100), ("v1.31.0", FIX, 70000)))
    assert built.graph.contains("v1.31.0", 70000).status == 0
