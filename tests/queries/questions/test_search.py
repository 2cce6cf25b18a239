import json

import pytest
from histories import STORY_NOTES, story
from hypothesis import given, settings
from hypothesis import strategies as st
from support import PULL, Built, advisory, history, note, osv, release, run, write_files

import relgraph

NOTES = {
    70001: "The pump valve sticks.",
    70002: "A valve sticks in the pump.",
    70003: "A valve, among very many other small and large parts, sticks inside of the old pump.",
    70004: "Only the pump.",
    70005: "Mended port-forward for tunnels.",
    70006: "The portforward stream is closed.",
    70007: "Reports OutOfMemory for the boiler.",
    70008: "Mended a panic in the thermostat.",
    70009: "A gauge no longer shows the pressure twice.",
    70010: "A furnace that is out of memory is cooled.",
    70011: "Honours the --max-steam flag.",
    70012: "Made the termination of heaters orderly.",
    70013: "Mended the cloud controller manager's chimney.",
}


@pytest.fixture(scope="module")
def plant(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plant")
    notes = release("v1.30.0", *(note(text, n) for n, text in NOTES.items()))
    notes += release("v1.30.0-rc.1", note("The manometer is read once.", 70009))
    return Built(write_files(folder, notes), folder / "graph")


def found(answer):
    return [row.prs[0] for row in answer]


def whole(answer):
    return {row.prs[0] for row in answer if row.all_words}


def test_every_word_comes_first_then_the_phrase_then_the_shorter_note(plant):
    rows = plant.graph.search("pumps valves")
    assert found(rows) == [70001, 70002, 70003, 70004]
    assert [row.all_words for row in rows] == [True, True, True, False]
    assert rows[0].score > rows[1].score > rows[2].score
    assert (rows[0].matched, rows[3].matched) == (["pumps", "valves"], ["pumps"])
    assert rows.headline == "3 changes with all of these words. Then 1 with some of them."


def test_a_long_note_with_every_word_beats_a_short_one_with_the_rarest(build):
    long = "The valve of a pump " + " ".join(f"word{n}" for n in range(400))
    others = [note(f"Pump number {n}.", 71000 + n) for n in range(40)]
    rows = build(
        release("v1.30.0", note(long, 70001), note("Valve.", 70002), *others)
    ).graph.search("valve pump")
    assert found(rows)[:2] == [70001, 70002] and rows[0].score < rows[1].score
    assert len(rows) == 31 and "the best 30" in rows.headline


def test_of_notes_with_the_same_words_a_backported_fix_leads(build):
    notes = release("v1.30.0", note("Pump alpha.", 70003), kind="Feature")
    notes += history(("v1.31.0", "Pump beta.", 70001), ("v1.31.0", "Pump gamma.", 70002))
    notes += history(("v1.30.1", "Pump beta.", 70001))
    assert found(build(notes).graph.search("pump")) == [70001, 70002, 70003]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("port-forward", {70005, 70006}),
        ("portforward", {70005, 70006}),
        ("PortForward", {70005, 70006}),
        ("port forward", {70005, 70006}),
        ("OutOfMemory", {70007, 70010}),
        ("out of memory", {70007, 70010}),
        ("maxsteam", {70011}),
        ("terminated heater", {70012}),
        ("manometer", {70009}),
        ("thermo", {70008}),
    ],
)
def test_a_word_is_found_in_its_other_spellings(plant, words, expected):
    assert whole(plant.graph.search(words)) == expected


def test_a_synonym_is_a_partial_match_that_says_what_it_stands_for(plant):
    (row,) = plant.graph.search("thermostat crashes")
    assert (row.matched, row.all_words) == (["thermostat", "crashes~panic"], False)
    assert sorted(found(plant.graph.search("OOM"))) == [70007, 70010]


@pytest.fixture(scope="module")
def mill(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mill")
    notes = history(
        ("v1.29.1", "Greased the axle.", 70020),
        ("v1.30.0", "Mended the sluice.", 70001),
        ("v1.30.0", "Widened the race, after #70001.", 70002),
        ("v1.30.0", "Fixes CVE-2030-1111 in the hopper.", 70003),
        ("v1.30.0", "Fixes CVE-2030-2222, and 1111 sacks.", 70004),
        ("v1.30.0", "The wheel can't turn.", 70005),
        ("v1.30.0", "The wheel won't turn, but can be pushed.", 70006),
        (
            "v1.30.0",
            "Mended a crash loop of the sifter, which had several other causes too.",
            70007,
        ),
        ("v1.30.0", "Mended an OOM of the grinder, which had several other causes too.", 70008),
        ("v1.30.0", "Mended a bucket.", 70009),
        ("v1.30.0-rc.1", "A pail no longer drips on the stairs.", 70009),
        ("v1.30.0-rc.1", "Sharpened the stone.", 70010),
        ("v1.30.0", "Mended the pod.", 70011),
        *(("v1.30.0", f"Mended panic {n}.", 71000 + n) for n in range(40)),
        *(("v1.30.0", f"Saves memory {n}.", 72000 + n) for n in range(40)),
        "v1.29.0",
    )
    return Built(write_files(folder, notes), folder / "graph")


@pytest.mark.parametrize("typed", ["70001", " #70001", "PR 70001", f"{PULL}70001/files"])
def test_a_pr_gives_its_change_and_then_the_notes_that_name_it(mill, typed):
    answer = mill.graph.search(typed, version="v1.29.1")
    assert found(answer) == [70001, 70002]
    assert (answer[0].matched, answer[0].held) == (["#70001"], "not listed")
    assert answer.headline.startswith("1 change with the PR #70001. Then 1 with that number")


def test_a_pr_obeys_the_filters_and_an_unknown_one_is_said_to_be(mill):
    assert found(mill.graph.search("70001", until="v1.29.1")) == []
    assert "No note in the graph lists #79999" in mill.graph.search("79999").notes[0]
    assert not any("lists #39" in one for one in mill.graph.search("39").notes)


@pytest.mark.parametrize(
    "typed",
    [
        "CVE-2030-1111",
        "cve 2030-1111",
        "https://example.invalid/vuln/CVE-2030-1111",
        "found=[CVE-2030-1111]",
    ],
)
def test_a_cve_is_one_word(mill, typed):
    (row,) = mill.graph.search(typed)
    assert (row.prs, row.matched) == ([70003], ["cve-2030-1111"])


def test_an_unknown_cve_brings_no_others(mill):
    answer = mill.graph.search("CVE-2030-9999", version="v1.30.0")
    assert not answer.rows and answer.notes == ["No note here has a word like: cve-2030-9999."]


@pytest.mark.parametrize("typed", ["can't turn", "Can’t turn"])
def test_a_contraction_is_one_word(mill, typed):
    answer = mill.graph.search(typed)
    assert whole(answer) == {70005} and answer[0].matched == ["can't", "turn"]


@pytest.mark.parametrize(
    ("typed", "best", "matched"),
    [
        ("CrashLoopBackOff", 70007, ["crashloopbackoff~crash loop"]),
        ("OutOfMemory", 70008, ["outofmemory~oom"]),
        ("outofmemory", 70008, ["outofmemory~oom"]),
        ("out of memory", 70008, ["out~oom", "memory~oom"]),
        ("pdo", 70011, ["pdo~pod"]),
    ],
)
def test_the_nearest_stand_in_leads(mill, typed, best, matched):
    first = mill.graph.search(typed)[0]
    assert (first.prs, first.matched) == ([best], matched)


def test_a_match_in_another_wording_is_quoted(mill):
    said = "#70009 has 'drips' in another text: “A pail no longer drips on the stairs.”"
    assert mill.graph.search("bucket drips").notes == [said]
    assert mill.graph.search("buckets").notes == []


def test_a_missing_phrase_is_quoted_as_typed(mill):
    assert '"My-app-1a2b"' in mill.graph.search('sluice "My-app-1a2b"').notes[0]


@pytest.mark.parametrize(
    ("typed", "is_hinted"), [("sluice v1.29.1", True), ("sluice 7.7.7", False)]
)
def test_a_version_among_the_words_points_to_the_option(mill, typed, is_hinted):
    assert any("with --version" in one for one in mill.graph.search(typed).notes) == is_hinted


def test_a_doubtful_verdict_gives_its_reason_and_the_headline_its_version(mill):
    answer = mill.graph.search("axle stone sluice", version="1.30")
    assert answer.headline.endswith("Checked against v1.30.0.")
    reasons = dict(one.split(": ", 1) for one in answer.notes if one.startswith("#"))
    assert reasons.keys() == {"#70010", "#70020"}
    assert "left out of v1.30.0" in reasons["#70010"] and "only older lines" in reasons["#70020"]


def test_a_misspelt_word_gets_a_suggestion(plant):
    answer = plant.graph.search("thermostta")
    assert "For 'thermostta', did you mean 'thermostat'?" in answer.notes
    assert [row.matched for row in answer] == [["thermostta~thermostat"]]
    assert not any("did you mean" in one for one in plant.graph.search("thermostat").notes)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ('"valve sticks" old', [70001, 70002]),
        ("“pump valve”", [70001]),
        ('"valves stick"', []),
        ('"valve pump" sticks', []),
        ('"read once a gauge"', []),
    ],
)
def test_a_quoted_phrase_must_occur(plant, words, expected):
    assert sorted(found(plant.graph.search(words))) == expected


@pytest.mark.parametrize(
    "pasted",
    [
        'E0612 10:11:12.123456   88 heat.go:12] "Lost control" err="panic in \\"thermostat\\""',
        "panic: runtime error\n\ngoroutine 1 [running]:\nexample.invalid/thermostat.Run(0xc000a1b2)\n",
        'the thermostat stops and prints "no such words" after a panic',
    ],
)
def test_the_quotes_of_a_pasted_error_do_not_empty_the_answer(plant, pasted):
    assert found(plant.graph.search(pasted))[0] == 70008


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(st.text(max_size=9) | st.sampled_from([*'"*^(){}:-+‖', "NEAR", "OR", "pump"])))
def test_any_text_is_a_query(plant, pieces):
    for text in (" ".join(pieces), "".join(pieces)):
        answer = plant.graph.search(f"{text} .")
        assert answer.status == 0 and all(row.matched for row in answer)


def test_a_very_long_text_is_cut_and_says_so(plant):
    answer = plant.graph.search("thermostat " + " ".join(f"x{n}y" for n in range(100_000)))
    assert found(answer) == [70008] and "only its first 120" in " ".join(answer.notes)
    with pytest.raises(relgraph.RelgraphError, match="up to 1,000,000 characters"):
        plant.graph.search("thermostat " * 100_000)


@pytest.mark.parametrize("joint", ["\n", " "])
@pytest.mark.parametrize("level", ["I", "E"])
@pytest.mark.parametrize("place", [0, 200, 400])
def test_in_a_long_log_the_panic_counts_and_the_noise_does_not(build, joint, level, place):
    noise = "Syncing the valve lease of a pump failed"
    notes = [
        note(f"{noise}.", 70001),
        note("Fixed a panic on a closed channel in the kiln.", 70002),
    ]
    lines = [
        f'{level}0101 10:00:{n % 60:02}.000 1 a.go:1] "{noise}" pod="p{n}"' for n in range(400)
    ]
    lines.insert(place, "panic: close of closed channel")
    answer = build(release("v1.30.0", *notes)).graph.search(joint.join(lines))
    assert found(answer) == [70002] and "panic: close" in answer.notes[0]


@pytest.mark.parametrize(
    "mark", ["FATA[0301]", "\x1b[31mERROR\x1b[0m", "CRITICAL", "RuntimeError:"]
)
def test_the_last_word_of_other_loggers_counts(build, mark):
    notes = [note("Syncs a valve.", 70001), note("Fixed a concurrent map write.", 70002)]
    log = "".join(f"INFO syncs valve {'x' * n} error=nil\n" for n in range(300))
    graph = build(release("v1.30.0", *notes)).graph
    assert found(graph.search(f"{log}{mark} concurrent map write")) == [70002]


def test_a_stack_trace_tells_one_panic_from_another(build):
    notes = [note(f"Fixed a nil pointer panic in the {part}.", n) for n, part in ((70001, "kiln"), (70002, "fan"), (70003, "pump"))]  # fmt: skip
    trace = (
        "panic: nil pointer dereference\ngoroutine 1 [running]:\nacme/pkg/fan.(*Blade).Turn(0x0)"
    )
    log = "".join(f"I0101 10:00:00.0 1 a.go:1] Synced kiln {n}\n" for n in range(900)) + trace
    assert found(build(release("v1.30.0", *notes)).graph.search(log))[0] == 70002


def test_an_unknown_option_is_refused_unless_it_comes_after_two_dashes(plant):
    for option in ("--year", "--year=2024", "-y"):
        refused = plant.run("search", "pump", option, "2024")
        assert refused.returncode == 2 and "No such option" in refused.stderr
    for text in ("--thermostat", "--sigg --thermostat"):
        result = run("search", "--graph", plant.folder, "--format=json", "--", *text.split())
        assert json.loads(result.stdout)[0]["prs"] == [70008]


@pytest.mark.parametrize("text", ["--max-steam", "- honours max steam", "-max-steam"])
def test_text_may_begin_with_a_dash_but_a_misspelt_option_is_refused(plant, text):
    assert json.loads(plant.run("search", text, "--format", "json").stdout)[0]["prs"] == [70011]
    assert plant.run("search", "pump", "--sigg", "node").returncode == 2


def test_a_change_is_found_by_its_component(build):
    graph = build(release("v1.30.0", note("KCM: mended the chimney.", 70001))).graph
    assert graph.search("chimney")[0].components == ["kube-controller-manager"]
    assert whole(graph.search("kube-controller-manager chimney")) == {70001}


def test_a_change_is_found_by_the_title_of_its_pr(tmp_path):
    notes = write_files(tmp_path, STORY_NOTES)
    with_git = Built(notes, tmp_path / "graph", git=story(tmp_path / "clone").save())
    assert whole(with_git.graph.search("speed fan")) == {70030}
    assert whole(Built(notes, tmp_path / "plain").graph.search("speed fan")) == set()


def test_cves_and_known_issues_are_found_with_or_without_a_change(build):
    known = "## Known Issues\n\n### The whistle is silent\n\nIt makes no sound in frost.\n"
    notes = release("v1.30.0", note("Other.", 70001), more=known) + release(
        "v1.30.1",
        note("Fixes CVE-2030-0002.", 70002),
        more=advisory("CVE-2030-0001", ["v1.30.0"], ["v1.30.1"]),
    )
    feed = osv("GO-2030-0002", "i0 f1.30.1", "CVE-2030-0002", summary="Soot escapes the flue")
    graph = build({"notes.md": notes, "feed.json": feed}).graph
    assert found(graph.search("soot flue")) == found(graph.search("go-2030-0002")) == [70002]
    flaw = graph.search("made-up flaw", version="v1.30.0").tables["warnings"].rows[0]
    assert (flaw.name, flaw.status, flaw.nearest) == ("CVE-2030-0001", "affected", "v1.30.1")
    assert flaw.evidence.startswith("among the affected versions")
    (issue,) = graph.search("whistle frost", version="v1.30.1").tables["warnings"].rows
    assert (issue.name, issue.status) == ("Known issue of v1.30.0", "open")


@pytest.mark.parametrize("version", ["v1.28.15", "v1.29.6", "v1.30.3", "v1.31.0", "v1.99.0"])
def test_with_a_version_each_result_says_what_contains_says(sample, version):
    rows = [row for row in sample.graph.search(since="1.28", version=version) if row.prs]
    assert len(rows) > 20
    for row in rows:
        (said,) = (one for one in sample.graph.contains(version, row.prs[0]) if one.prs == row.prs)
        assert (row.held, row.nearest) == (said.answer, said.nearest)


def test_a_reverted_change_is_marked_with_or_without_a_version(build):
    built = build(
        history(("v1.30.0", "Oiled the pump.", 70001), ("v1.30.1", "Reverts #70001.", 70002))
    )
    for answer in (built.graph.search("oiled"), built.graph.search(until="v1.30.0")):
        assert [(row.reverted, row.held) for row in answer] == [
            ("reverted by #70002 in v1.30.1", None)
        ]
    assert built.graph.search("oiled", version="v1.30.1")[0].held == "cannot tell"
    assert "reverted by #70002" in built.run("search", "oiled").stdout


def test_filters_apply_before_the_partial_matches_are_cut(build):
    others = [note(f"Pump valve {n}.", 71000 + n) for n in range(40)]
    own = note("A pump, among other things.", 70001, "test-bob")
    graph = build(release("v1.30.0", own, *others)).graph
    assert found(graph.search("pump valve leak", author="test-bob")) == [70001]
