"""What a report says in words, what it counts, and when it compares."""

import json
import re

import pytest
from references import gate_page, kep
from support import HOSTILE, Built, dates, history, note, release, write_files

import relgraph

WIDE = "API Machinery, Apps, Node and Storage"
FILES = {
    "notes.md": "".join(
        [
            release(
                "v1.31.0",
                note("Promoted the `WarmFloor` feature gate to beta.", 71001, sigs="Node"),
                note("The `WarmFloor` feature gate now heats evenly.", 71002, "test-bob", "Node"),
                note("Fixed a 1.29 regression in the kubelet's boiler.", 71003, sigs="Node"),
                note("Kubelet: fixed CVE-2030-1001.", 71004, "test-bob", "Node"),
                note("ACTION REQUIRED: removed the `--valve` flag.", 71005, sigs="Node"),
                note("Kubernetes is now built with Go 1.22.5", 71006, "test-cy", WIDE),
                note("Kubelet: fixed a drip.", 71007, sigs="Node and Apps"),
                note("Kubectl: fixed the table of pumps.", 71008, "test-cy", "CLI, Apps and Node"),
                *(note(f"Kubectl: fixed column {n}.", 71100 + n, "test-cy", "CLI") for n in range(5)),
                *(note(f"Roof {n} is greener with the `GreenRoof` feature gate.", 71200 + n, sigs="Node") for n in range(12)),
                note("Adds a whistle to the kettle.", 71300, sigs="Node"),
                note("Reverts #71300.", 71301, "test-dee", "Apps"),
            ),
            *(
                release(
                    version,
                    note("Fixed a 1.29 regression in the kubelet's boiler.", 71003, sigs="Node"),
                    note("NONE", pr, "test-bob", "Node"),
                )
                for version, pr in (("v1.30.1", 71401), ("v1.29.1", 71402))
            ),
            release("v1.30.0", note("Kubelet: adds a dial.", 70001, sigs="Node")),
            release("v1.29.0", note("Kubelet: adds a lid.", 69001, sigs="Node")),
        ]
    ),
    "keps/11-floors/kep.yaml": kep(11, "Warm floors", "node", "WarmFloor", alpha="1.29", beta="1.31"),
    "keps/12-roofs/kep.yaml": kep(12, "Green roofs", "node", "GreenRoof", alpha="1.29", beta="1.31"),
    "gates/a.md": gate_page("WarmFloor", "alpha false 1.29 1.30", "beta true 1.31"),
    "gates/b.md": gate_page("GreenRoof", "alpha false 1.29"),
    "dates.json": dates(
        v1_29_0="2023-12-13", v1_30_0="2024-04-17", v1_29_1="2024-05-01", v1_30_1="2024-05-01",
        v1_31_0="2024-12-11",
    ),
}  # fmt: skip


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("story")
    return Built(write_files(folder, FILES), folder / "graph")


def report(graph, *subject, **options):
    return json.loads(graph.report(*subject, format="json", **options))


def prs(item):
    return [int(one.rpartition("/")[2]) for one in item["changes"]]


def figure(content, label, section="Summary"):
    return next(f for f in content["figures"] if (f["section"], f["label"]) == (section, label))


def test_highlights_say_why(built):
    found = report(built.graph, "sig", "node", year=2024)["highlights"]
    assert [(one["lead"], prs(one)) for one in found[:4]] == [
        ("Fixed CVE-2030-1001", [71004]),
        ("Reached beta in 1.31", [71001, 71002]),
        ("A regression, fixed in 1.29, 1.30 and 1.31", [71003]),
        ("A removal that users had to act on in 1.31", [71005]),
    ]
    assert len(found) == 5 and found[1]["text"] == "Warm floors"


def test_a_stage_that_the_gate_never_reached_is_not_listed(built):
    steps = report(built.graph, "sig", "node", year=2024)["keps"]
    assert [(one["name"], one["stage"], one["is_sure"]) for one in steps] == [
        ("KEP-11", "beta", True)
    ]


@pytest.mark.parametrize(
    ("text", "lead"),
    [
        ("Promoted the `FastPump` feature gate to beta.", "FastPump reached beta in 1.30"),
        (
            "Added the `FastPump` feature gate. It is removed once it has graduated to GA.",
            "Fixed in 1.30",
        ),
        (
            "Deprecated the `FastPump` feature gate, as the other pump graduated to beta.",
            "Fixed in 1.30",
        ),
    ],
)
def test_a_note_that_only_mentions_a_stage_has_not_reached_it(build, text, lead):
    graph = build(release("v1.30.0", note(text, 70001))).graph
    (found,) = report(graph, "author", "test-ann")["highlights"]
    assert found["lead"] == lead


def test_each_counted_change_is_told_once(built):
    content = report(built.graph, "sig", "node", year=2024)
    themes = {one["lead"]: prs(one) for one in content["themes"]}
    brushing, reverted, silent = map(prs, content["asides"])
    assert len(themes["Green roofs"]) >= 11
    assert (sorted(brushing), reverted, len(silent)) == ([71006, 71008], [71300], 1)
    told = [pr for one in content["highlights"] + content["themes"] for pr in prs(one)]
    counted = figure(content, "Changes")
    assert sorted(told + brushing + silent) == sorted(prs(counted)) and counted["value"] == 22
    assert content["opening"][0]["text"].startswith(
        "In 2024, the release notes list 22 changes by 3"
    )
    (row,) = (
        one for one in report(built.graph, "sig", year=2024)["ranking"] if one["name"] == "node"
    )
    assert (row["changes"], row["reverted"]) == (22, 1)


def test_markdown_is_short_and_all_is_whole(built):
    short, whole = (built.graph.report("sig", "node", year=2024, all=one) for one in (False, True))
    titles = re.findall(r"(?m)^## (.*)", short)
    assert titles[0] == "Highlights" and titles[-1] == "How this is counted"
    assert "NONE" not in short and "whistle" not in short and short.count("is greener") <= 2
    assert whole.count("is greener") > 12
    for text in (short, whole):
        assert {*re.findall(r"\]\(#([\w-]+)\)", text)} == {*re.findall(r'<a id="([\w-]+)"', text)}


def test_notes_stay_text(build):
    graph = build(release("v1.30.0", note(HOSTILE, 70001))).graph
    for form in ("markdown", "html"):
        text = graph.report("author", "test-ann", format=form)
        assert "Highlights" in text and not re.search(r"(?<!\\)<(img|script>window)", text)


def test_a_revert_in_one_branch_leaves_the_change_counted(build):
    fix = "Mends the leaking pump valve."
    notes = history(
        ("v1.31.0", fix, 70000),
        ("v1.30.1", fix, 70000),
        ("v1.30.2", "Reverts #70000.", 70100, "test-bob"),
        "v1.30.0",
    )
    assert figure(report(build(notes).graph, "author", "test-ann"), "Changes")["value"] == 1


def test_several_authors(built):
    content = report(built.graph, "author", "TEST-BOB, @test-cy,nobody,test-bob", year=2024)
    members = {f["label"]: f["value"] for f in content["figures"] if f["section"] == "Members"}
    assert members == {"@test-cy": 7, "@test-bob": 3} and "credits @nobody" in " ".join(
        content["notes"]
    )
    assert sum(one["in_period"] for one in content["changes"]) == 10
    assert "| 70% |" in built.graph.report("author", ["test-bob", "test-cy"])


@pytest.mark.parametrize(
    "saved",
    [
        b"login,team\ntest-bob,Pumps\ntest-cy,Pumps\ntest-dee,Lids\nnobody,Lids\n",
        b"\xef\xbb\xbfOur people\r\n\r\nName;TEAM;GitHub Login\r\nB;Pumps;@Test-Bob\r\n;;\r\nC;pumps ;test-cy\r\nD;Lids;test-dee\r\nN;Lids;nobody",
        "Pumps\ttest-bob\nPumps\t@test-cy\nPumps\ttest-cy\nLids\ttest-dee\nLids\tnobody".encode("utf-16"),
    ],
)  # fmt: skip
def test_teams_as_spreadsheets_save_them(built, tmp_path, saved):
    (tmp_path / "teams.csv").write_bytes(saved)
    ranking = report(built.graph, "team", teams="teams.csv")
    assert [(one["name"], one["changes"]) for one in ranking["ranking"]] == [
        ("Pumps", 10),
        ("Lids", 1),
    ]
    assert ranking["notes"] == ["No note in the graph credits @nobody."]
    result = built.run("report", "team", "PUMPS", "--teams", "teams.csv")
    assert "credit Pumps with 10 changes" in result.stdout


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("a,b,c\nd,e,f\n", None, "teams.csv: give it a header"),
        ("login,team\n", None, "teams.csv: no row"),
        ("login,team\ntest-bob,Pumps\n", "Lids", "no team 'Lids'. It has: Pumps"),
        ("login,team\nnobody,Pumps\n", "Pumps", "credits any of: nobody"),
    ],
)
def test_a_team_that_cannot_be_reported(built, tmp_path, text, name, cause):
    (tmp_path / "teams.csv").write_text(text)
    with pytest.raises(relgraph.RelgraphError, match=cause):
        built.graph.report("team", name, teams="teams.csv")


DAYS = {
    "v1_26_0": "2022-12-08", "v1_27_0": "2023-04-11", "v1_28_0": "2023-08-15",
    "v1_29_0": "2023-12-13", "v1_30_0": "2024-04-17", "v1_31_0": "2024-08-13",
    "v1_32_0": "2024-12-11", "v1_33_0": "2025-04-23",
}  # fmt: skip


@pytest.mark.parametrize(
    ("minors", "period", "said"),
    [
        (range(26, 33), {"year": 2024}, None),
        (range(26, 33), {"since": "1.30", "until": "1.31"}, None),
        (range(26, 32), {"year": 2024}, "only in part: the graph lacks 1.32 and 1.33"),
        ((26, 27, 28, 29, 30, 32), {"year": 2024}, "only in part: the graph lacks 1.31"),
        (range(29, 33), {"year": 2024}, "not compared with 2023, .* starts with 1.29"),
        (range(26, 33), {"since": "1.32", "until": "1.33"}, "only in part: the graph lacks 1.33"),
        (range(26, 33), {"since": "2024-07", "until": "2025-06"}, "only in part: .* lacks 1.33"),
        ((26, 27, 28, 30, 31), {"since": "1.30", "until": "1.31"}, "not compared .* lacks 1.29"),
        (range(26, 33), {"since": "2024-01", "until": "2024-06"}, "has 2 minor releases against 1"),
        (range(26, 33), {"since": "2024-01", "until": "2024-04"}, None),
    ],
)
def test_only_whole_periods_are_compared(build, minors, period, said):
    notes = history(*((f"v1.{n}.0", f"Adds dial {n}.", 70000 + n * 100) for n in minors))
    graph = build({"notes.md": notes, "dates.json": dates(**DAYS)}).graph
    for subject in (["author", "test-ann"], ["author"]):
        content = report(graph, *subject, **period)
        assert bool(content["previous_period"]) != bool(said)
        assert not said or re.search(
            said, graph.report(*subject, **period).split("\n\n", 1)[1][:500]
        )
    by_release = report(graph, "author", "test-ann", **period)["figures"]
    assert not any(one["previous"] for one in by_release if one["section"] == "By release")


def test_the_real_sigs_years(corpus, tmp_path):
    sources = ["kubernetes/CHANGELOG", "reference/release-dates.json", "lifecycle"]
    graph = Built([corpus / one for one in sources], tmp_path / "graph").graph
    for row in report(graph, "sig", year=2024)["ranking"]:
        assert len(graph.report("sig", row["name"], year=2024).splitlines()) <= 150
    assert "lacks 1.33, 1.34" in graph.report("sig", "auth", year=2025)
    steps = report(graph, "sig", "node", year=2024)["keps"]
    assert sum(not one["is_sure"] for one in steps) <= 5
    # Its gate stayed alpha.
    assert ("KEP-4216", "beta") not in {(one["name"], one["stage"]) for one in steps}


def test_a_change_with_no_component_is_a_highlight_of_its_authors_sig_only(build):
    notes = [
        note("Adds a knock to the door.", 70001, "test-ann", "Auth and Apps"),
        note("Adds a latch.", 70002, "test-ann", "Auth"),
        note("Adds a mat.", 70003, "test-bob", "Apps"),
    ]
    graph = build(release("v1.30.0", *notes)).graph
    shown = {sig: [*map(prs, report(graph, "sig", sig)["highlights"])] for sig in ("auth", "apps")}
    assert shown == {"auth": [[70002], [70001]], "apps": [[70003]]}


def test_a_label_that_hardly_ever_stands_alone_shares_no_work(build):
    notes = [note(f"Adds lamp {n}.", 70000 + n, sigs="Node and Testing") for n in range(20)]
    notes += [note(f"Adds rug {n}.", 70100 + n, sigs="Node") for n in range(2)]
    graph = build(release("v1.30.0", *notes)).graph
    assert [len(one["changes"]) for one in report(graph, "sig", "testing")["asides"]] == [20]
    assert report(graph, "sig", "node")["asides"] == []


def test_a_kep_is_told_at_its_highest_stage_that_was_not_reverted(build):
    def promoted(gate, number):
        return note(f"Promoted the `{gate}` feature gate to beta.", number, sigs="Node")

    files = {
        "notes.md": release("v1.31.1", note("Reverts #71002.", 72000))
        + release("v1.31.0", promoted("WarmFloor", 71001), promoted("GreenRoof", 71002))
        + release("v1.32.0", note("Reverts #71002.", 72000))
        + release("v1.30.0", note("Adds a dial.", 70001, sigs="Node")),
        "keps/11-a/kep.yaml": kep(
            11, "Warm floors", "node", "WarmFloor", alpha="1.30", beta="1.31"
        ),
        "keps/12-b/kep.yaml": kep(
            12, "Green roofs", "node", "GreenRoof", alpha="1.30", beta="1.31"
        ),
    }
    found = report(build(files).graph, "sig", "node", since="1.30", until="1.32")["highlights"]
    told = [(one["lead"], one["text"], prs(one)) for one in found if one["kep"]]
    assert told == [("Reached beta in 1.31", "Warm floors", [71001])]


def test_a_feature_that_links_its_kep_shows_when_the_alpha_came(build):
    link = "https://github.com/kubernetes/enhancements/issues/13"
    files = {
        "notes.md": release("v1.30.0", note("Fixed a drip.", 70001, sigs="Node"))
        + release("v1.31.0", note(f"Adds a [bell]({link}).", 71001, sigs="Node"), kind="Feature"),
        "keps/13-bells/kep.yaml": kep(13, "Bells", "node", "Bell", alpha="1.30"),
    }
    steps = report(build(files).graph, "sig", "node", since="1.30", until="1.31")["keps"]
    assert [(one["stage"], one["line"], one["is_sure"]) for one in steps] == [
        ("alpha", "1.31", True)
    ]


def test_the_removal_of_a_plugin_comes_before_that_of_a_gate(build):
    texts = ("removed the Ceph volume plugin.", "removed the `OldPump` feature gate.")
    notes = (note(f"ACTION REQUIRED: {one}", 70001 + n, sigs="Node") for n, one in enumerate(texts))
    found = report(build(release("v1.30.0", *notes)).graph, "sig", "node")["highlights"]
    assert [prs(one) for one in found] == [[70001], [70002]]
