import dataclasses

import pytest
from support import PULL, advisory, note, release

import relgraph


def origins(answer, **wanted):
    return [row.prs[0] for row in answer if all(getattr(row, k) == v for k, v in wanted.items())]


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


@pytest.mark.parametrize(
    ("version", "status", "note_part"),
    [
        ("1.29.7", 0, ""),
        ("v1.29.7-eks-a1b2c3", 0, "Vendors add patches"),
        ("v1.29.6-gke.1008000", 1, "Vendors add patches"),
        ("v1.29.7+k3s1", 0, "Vendors add patches"),
        ("1.29", 0, "Read 1.29 as v1.29.13"),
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


def test_upgrade_puts_losses_first_and_names_a_lossless_target(sample):
    answer = sample.graph.upgrade("v1.28.15", "v1.29.7")
    assert (answer[0].effect, 127417 in origins(answer, effect="lost", back_in="v1.29.10")) == (
        "lost",
        True,
    )
    assert "loses nothing: v1.29.10" in answer.headline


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


@pytest.mark.parametrize(
    ("notes", "status"),
    [
        (["Bumped runc to address CVE-2030-1001."], "fixed"),
        (["Fixed CVE-2030-1001.", "Reverted the fix for CVE-2030-1001."], "unknown"),
        (["Added a warning for CVE-2030-1001. It is not fixed in this release."], "unknown"),
        (["CI: Ignore CVE-2030-1001 in scans"], "unknown"),
        (["IP addresses may still have leading zeros. See CVE-2030-1001."], "unknown"),
    ],
)
def test_naming_a_cve_is_not_fixing_it(build, notes, status):
    text = "".join(release(f"v1.30.{n}", note(text, 70000 + n)) for n, text in enumerate(notes))
    assert build(text).graph.cves("1.30")[0].status == status


def test_a_pick_of_two_origins_does_not_lend_one_the_others_cve(build):
    one, other = (
        "Fixed the dbus connection closing after its daemon restarts.",
        "Bumped runc sandbox for CVE-2030-1001.",
    )
    graph = build(
        release("v1.31.0", note(other, 70050))
        + release("v1.30.0", note(one, 70000))
        + release("v1.29.1", note(f"{one}\n  {other}", 70100))
    ).graph
    assert [graph.cves(v)[0].status for v in ("v1.29.1", "v1.30.0", "v1.31.0")] == [
        "fixed",
        "unknown",
        "fixed",
    ]


def test_gaps_are_in_lines_that_were_maintained(build):
    fix = "Mends the leaking pump valve."
    graph = build(
        release("v1.31.0", note(fix, 70000))
        + release("v1.30.1", note("Something later.", 70500))
        + release("v1.30.0", note("Something early.", 69000))
        + release("v1.29.0", note("Something ancient.", 60000))
        + release("v1.28.1", note(fix, 70000))
    ).graph
    assert [(row.line, row.prs) for row in graph.gaps()] == [("1.30", [70000])]
    assert list(graph.gaps("1.29")) == []


def test_filters_combine_with_and(sample):
    found = sample.graph.search(
        sig=["SIG Network", "sig/apps"],
        component="Endpoints Controller",
        author="@AOJEA",
        kind="Bug or Regression",
        since="1.29.10",
        until="1.29",
    )
    assert origins(found) == [127417]
    assert origins(sample.graph.search(author="aojea", component="kubeadm")) == []
    assert sorted(origins(sample.graph.search(action_required=True))) == [124544, 124546, 125163]


def test_a_parameter_cannot_alter_a_query(build):
    """Search drops punctuation, so only a name that is read back from the graph can carry any."""
    subject = 'x"y\\'
    text = release("v1.30.0", note(f"Bumped a{subject}b to v2.1.0", 70002)) + release(
        "v1.29.1", note(f"Bumped a{subject}b to v2.0.0", 70001)
    )
    graph = build(text + release("v1.29.0")).graph
    assert graph.sparql("SELECT ?b { [] rg:bump ?b } ORDER BY ?b")[0] == {"b": f"a{subject}b 2.0.0"}
    assert [row.effect for row in graph.upgrade("v1.29.1", "v1.30.0")] == ["gained"]
    assert list(graph.search('"} UNION { ?s ?p ?o } # filters\n VALUES ?word {}')) == []
    with pytest.raises(relgraph.RelgraphError):
        graph.show("urn:relgraph:x> } SELECT * { <a")


def test_an_unknown_name_gets_suggestions(sample):
    with pytest.raises(relgraph.RelgraphError, match="Did you mean: kube-proxy"):
        sample.graph.experts("kube-proxi")


def test_an_ambiguous_name_says_how_it_was_read(build):
    graph = build(release("v1.30.0", note("Mends etcd.", 70001, sigs="Etcd"))).graph
    assert "as the component etcd. It could also be sig:etcd" in graph.show("etcd").notes[0]
    assert graph.show("sig:etcd").notes == []


def test_show_gives_both_directions(sample):
    rows = {(row.direction, row.relation, row.value) for row in sample.graph.show(126044)}
    assert {("out", "cherryPickOf", "#125767"), ("out", "confidence", "0.95")} <= rows
    assert ("in", "pullRequest") in {row[:2] for row in rows}


def test_history(sample):
    gate = [(row.release, row.event) for row in sample.graph.history("sidecarcontainers")]
    assert gate[:2] == [("v1.28.0", "alpha"), ("v1.29.0", "beta")]
    module = sample.graph.history("golang.org/x/net", since="1.28.7", until="1.28")
    assert [(row.release, row.new) for row in module] == [("v1.28.9", "v0.23.0")]
    assert origins(sample.graph.history("--authorization-config")) == [125552]
    assert origins(sample.graph.history("KEP 753")) == [116429]


@pytest.mark.parametrize(
    ("affected", "fixed", "expected"),
    [
        (
            ["<= 1.28.1", "<= 1.29.1"],
            ["1.28.2", "1.29.2"],
            "affected affected fixed affected fixed unknown",
        ),
        (
            ["v1.29.0 - v1.29.1"],
            ["v1.29.2", "v1.30.0"],
            "unknown unknown unknown affected fixed fixed",
        ),
        (
            ["all versions prior to v1.29.2"],
            ["v1.29.2"],
            "affected affected affected affected fixed unknown",
        ),
        (
            [">= v1.28.2, < v1.29.2"],
            ["v1.29.2 and later"],
            "unknown unknown affected affected fixed unknown",
        ),
        ([">= v1.28.0"], ["v1.29.2"], "unknown affected affected affected fixed unknown"),
        (
            ["v1.29.0 to v1.29.2", "<= v1.27.?"],
            ["v1.29.2"],
            "affected unknown unknown affected unknown unknown",
        ),
    ],
)
def test_cve_status(build, affected, fixed, expected):
    versions = ["v1.27.5", "v1.28.1", "v1.28.2", "v1.29.1", "v1.29.2", "v1.30.0"]
    section = advisory("CVE-2030-1001", affected, fixed)
    graph = build("".join(release(v, more=section * (v == "v1.29.2")) for v in versions)).graph
    assert [graph.cves(version)[0].status for version in versions] == expected.split()
    exits = {"fixed": 0, "affected": 1, "unknown": 2}
    assert [graph.contains(v, "cve-2030-1001").status for v in versions] == [
        exits[s] for s in expected.split()
    ]


def test_cves_names_the_smallest_upgrade_and_never_says_safe(build):
    sections = {
        n: advisory(f"CVE-2030-100{n}", [f"<= v1.29.{n - 1}"], [f"v1.29.{n}"]) for n in (1, 3)
    }
    graph = build("".join(release(f"v1.29.{n}", more=sections.get(n, "")) for n in range(6))).graph
    answer = graph.cves("v1.29.0")
    assert answer.headline.endswith("The smallest upgrade that fixes all the affected: v1.29.3.")
    assert [row.fixed_in for row in answer] == ["v1.29.3", "v1.29.1"]
    assert "safe" not in repr(graph.cves("v1.29.5")).lower()


def test_experts_put_recent_work_first(build):
    old = [note(f"Kubelet fix {word}.", 60000 + n, "test-old") for n, word in enumerate("abc")]
    lines = "".join(release(f"v1.{minor}.0") for minor in (27, 28, 29))
    answer = build(
        release("v1.30.0", note("Kubelet fix.", 70000)) + lines + release("v1.20.0", *old)
    ).graph.experts("kubelet")
    assert [(row.author, row.recent, row.changes) for row in answer] == [
        ("test-ann", 1, 1),
        ("test-old", 0, 3),
    ]
    assert "from 1 person" in answer.headline


def test_collaborators_discount_wide_labelling(build):
    wide = [
        note(f"Wide {n}.", 70001 + n, sigs="Network, Testing, Node, CLI and Auth") for n in range(2)
    ]
    graph = build(release("v1.30.0", *wide, note("Narrow.", 70000, sigs="Network and Apps"))).graph
    assert [(row.name, row.weight, row.changes) for row in graph.collaborators("network")][:2] == [
        ("apps", 1, 1),
        ("auth", 0.5, 2),
    ]


def test_path_avoids_hubs(build):
    crowd = [note(f"Other {n}.", 71000 + n, f"test-{n}", "Node") for n in range(30)]
    chain = [
        note("Adds --alpha-flag.", 70001, "test-ann", "Node"),
        note("Ties --alpha-flag to --beta-flag.", 70002, "test-cy"),
        note("Adds --beta-flag.", 70003, "test-bob", "Node"),
    ]
    graph = build(release("v1.30.0", *crowd, *chain, note("Alone.", 70009, "test-dee"))).graph
    assert "SIG Node" not in [row.name for row in graph.path("@test-ann", "@test-bob")]
    assert graph.path("@test-ann", "@test-dee").status == 1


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


def test_a_range_includes_both_ends(build):
    graph = build(
        "".join(release(f"v1.30.{n}", note(f"Fix {n}.", 70000 + n)) for n in range(4))
    ).graph
    assert origins(graph.search(since="v1.30.1", until="v1.30.2")) == [70002, 70001]


def test_a_yanked_release_is_never_advised(build):
    text = "## [1.0.2] - 2020-03-01\n### Fixed\n- Other (#3)\n## [1.0.1] - 2020-02-01 [YANKED]\n### Fixed\n- Leak (#2)\n## [1.0.0] - 2020-01-01\n### Added\n- Pump (#1)\n"
    assert build(text, "acme/pump").graph.contains("1.0.0", 2)[0].nearest == "v1.0.2"


def test_a_bot_is_no_expert(build):
    notes = note("Kubelet one.", 70001, "k8s-release-robot"), note("Kubelet two.", 70002)
    assert [row.author for row in build(release("v1.30.0", *notes)).graph.experts("kubelet")] == [
        "test-ann"
    ]


def test_a_release_known_in_part_cannot_show_that_a_fix_is_missing(build):
    whole = release("v1.31.0", note("Mends the leaking pump valve.", 70000)) + release("v1.30.0")
    files = {"a.md": whole, "b.md": release("v1.30.1", note("Oils a hinge.", 70005))}
    assert build(files).graph.contains("v1.30.1", 70000).status == 1
    files["b.md"] = files["b.md"].rstrip()[:-20]
    assert build(files).graph.contains("v1.30.1", 70000).status == 2


def test_a_gap_in_a_line_with_missing_notes_is_doubted(build):
    fix = note("Mends the leaking pump valve.", 70000)
    text = release("v1.31.0", fix) + release("v1.30.2", note("Later.", 70500)) + release("v1.30.0")
    answer = build(text + release("v1.29.1", fix)).graph.gaps()
    assert origins(answer) == [70000] and "lacks the notes of v1.30.1" in answer.notes[0]
