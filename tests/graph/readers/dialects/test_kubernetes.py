import json

import pytest
from support import PULL, advisory, credit, note, release

LINK = f"[#70001]({PULL}70001)"
ANN = "(https://github.com/test-ann)"


def test_an_entry_has_its_labels_and_its_place(build):
    built = build(
        release("v1.30.1", note("Mends the pump.", 70001, sigs="API Machinery, Node and CLI"))
    )
    assert built.of(70001, "rg:text") == {"Mends the pump."}
    assert built.of(70001, "rg:sig/rg:name") == {"api-machinery", "node", "cli"}
    assert built.of(70001, "rg:kind") == {"bug"}
    assert built.of(70001, "rg:release/rg:version") == {"v1.30.1"}
    assert built.of(70001, "rg:sourceFile") | built.of(70001, "rg:sourceLine") == {"notes.md", 7}


@pytest.mark.parametrize(
    "ending",
    [
        f"({LINK},[ @test-ann]{ANN})",
        f"({LINK},[@test-ann]{ANN}).",
        f"{LINK}, ([@test-ann]{ANN})",
        "(#70001, @test-ann)",
        f"({LINK},\n  [@test-ann]{ANN})",
        f"\n  ({LINK}, [@test-ann]{ANN})",
        f"([&#35;70001]({PULL}70001), [@test-ann]{ANN})",
        f"({LINK}, [test-ann]{ANN})",
        f"({LINK}, [@test-ann]{ANN}",
        f"({LINK}, [@test-ann]{ANN}) Courtesy of SIG Apps, and SIG Node",
        f"(#70001 <{PULL}70001>, @test-ann <https://github.com/test-ann>)",
    ],
)
def test_every_form_of_attribution(build, ending):
    built = build(release("v1.30.1", f"- Mends the pump. {ending}", note("Another.", 70002)))
    assert built.of(70001, "rg:author/rg:login") == {"test-ann"}
    assert built.of(70001, "rg:text") == {"Mends the pump."}


def test_a_note_runs_over_paragraphs_lists_and_code(build):
    text = "First.\n\nSecond:\n- one\n- two\n\n```sh\n# v9.9.9\nrun --now\n```\nLast."
    built = build(release("v1.30.1", note(text.replace("\n", "\n  "), 70001), note("Next.", 70002)))
    assert built.of(70001, "rg:text") == {text}
    assert built.count("Release") == 1


def test_an_unclosed_fence_swallows_no_note(build):
    built = build(
        release("v1.30.1", note("One\n  ```\n  code", 70001), note("Two\n  ```\n  x", 70002))
    )
    assert built.count("Entry") == 2


def test_a_note_that_looks_like_a_link_definition_is_kept(build):
    assert build(release("v1.30.1", note("[pump]: turns faster", 70001))).count("Entry") == 1


def test_an_earlier_link_is_a_mention(build):
    built = build(release("v1.30.1", note(f"Follows [#69000]({PULL}69000) (#69001)", 70001)))
    assert built.of(70001, "rg:mentions/rg:number") == {69000, 69001}
    assert built.of(69000, "rg:text") == set()


def test_urgent_notes_only_look_nested(build):
    urgent = (
        f"{note('One.', 70001)}\n {note('Two.', 70002)}\n  - Three:\n  - detail {credit(70003)}"
    )
    built = build(
        release("v1.30.0", note("Calm.", 70004), more=f"## Urgent Upgrade Notes\n\n{urgent}")
    )
    assert [built.of(n, "rg:actionRequired") for n in range(70001, 70005)] == [{True}] * 3 + [set()]
    assert built.of(70003, "rg:text") == {"Three:\n- detail"}


def test_only_a_bare_version_starts_a_release_and_furniture_is_no_entry(build):
    built = build(
        "- [v1.15.0](#v1150)\n  - [Downloads](#downloads)\n\n# v1.15.0\n\n## Downloads for "
        "v1.15.0\n\n"
        "filename | hash\n---- | ----\n[a.tgz](https://example.invalid) | `00`\n\n"
        "# Kubernetes v1.15 Release Notes\n\n# Changelog since v1.14.6\n\n### Other notable "
        "changes\n\n"
        f"* Old style {credit(70001)}\n    * and its second line\n"
    )
    assert (built.count("Release"), built.count("Entry")) == (1, 1)
    assert built.of(70001, "rg:text") == {"Old style\n- and its second line"}


@pytest.mark.parametrize(
    ("heading", "versions"),
    [("v1.30.1 (2024-05-14)", {"v1.30.1"}), ("v1.30.1-nightly.5", set())],
)
def test_notes_never_fall_into_the_release_above(build, heading, versions):
    built = build(
        release("v1.30.2", note("Above.", 70002)) + release(heading, note("Below.", 70001))
    )
    assert built.of(70001, "rg:release/rg:version") == versions
    assert bool(versions) != ("unread-versions" in dict(built.diagnostics()))


def test_a_generated_file_named_for_its_release(build):
    built = build({"v1.15.0.md": f"## Changes by Kind\n\n### Feature\n\n{note('A dial.', 70001)}"})
    assert built.of(70001, "rg:release/rg:version") == {"v1.15.0"}


def test_a_hand_written_final(build):
    built = build(
        "# v1.9.0\n\n## Deprecations\n\n### **SIG OpenStack**\n\n* kubeadm\n  * One "
        f"{credit(50001)}\n"
        f"  * Two ([#50002]({PULL}50002), [#50003]({PULL}50003))\n* A note that has no PR at "
        "all.\n\n"
        f"## Known Issues\n\n* The pump may stall ([#50009]({PULL}50009))\n\nSee also {PULL}50010 "
        "here.\n"
    )
    assert built.count("Entry") == 4
    assert built.of(50001, "rg:sig/rg:name") == {"openstack"}
    assert built.of(50001, "rg:component/rg:name") >= {"kubeadm"}
    assert built.of(50003, "rg:text") == {"Two"}
    assert built.of(50009, "rg:text") == set()
    assert ("stray-pr", 16) in built.diagnostics()


@pytest.mark.parametrize(("label", "target"), [(7001, 70010), (70010, 701)])
def test_of_a_label_and_url_that_disagree_the_plausible_one_wins(build, label, target):
    odd = f"- Odd ([#{label}]({PULL}{target}), [@test-ann]{ANN})"
    built = build(release("v1.30.1", odd, note("Usual.", 70020)))
    assert built.of(70010, "rg:text") == {"Odd"}
    assert ("label-url", 7) in built.diagnostics()


def test_a_new_kind_is_kept_and_a_doubled_section_is_one(build):
    section = release("v1.30.1", note("Mends the pump.", 70001), kind="Shiny Thing")
    built = build(section + section)
    assert (built.count("Entry"), built.of(70001, "rg:kind")) == (1, {"shiny-thing"})
    assert "repeated" in dict(built.diagnostics())


def test_plain_text_from_a_mail(build):
    built = build(
        "Hello all,\n\nKubernetes - v1.29.0-alpha.2\n\nChanges by Kind\n\nFeature\n\n"
        "• Streams lists\n\nA second paragraph. (#70001, @test-ann) [SIG API\nMachinery]\n\n"
        "Bug or Regression\n\n• Mends it (#70002, @test-bob)\n\nDependencies\n\nChanged\n\n"
        "• golang.org/x/net: v0.1.0 -> v0.2.0\n\nCheers\n"
    )
    assert built.of(70001, "rg:text") == {"Streams lists\n\nA second paragraph."}
    assert built.of(70001, "rg:sig/rg:name") == {"api-machinery"}
    assert built.of(70002, "rg:kind") | built.of(70002, "rg:release/rg:version") == {
        "bug",
        "v1.29.0-alpha.2",
    }
    assert (built.count("Entry"), built.count("DependencyChange")) == (2, 1)


FRAGMENTS = f"""the end of a note that lost its start. {credit(70001)}

### SIG Storage

  /**
   * Closes the stream once the peer has gone away.
   */
  fun close(code: Int) {{

{note("A whole note about something.", 70002)}

- The start of a note that lost its end and

  // a comment in a schema
  optional string name = 3;

- Cut in its attribution ([#70003]({PULL}70003), [@test-bob](https://...

# v1.23.0-rc.1

## Downloads for v1.23.0-rc.1

filename | sha512 hash

{note("From another release altogether.", 70004)}
- Cut in its number ([#700"""


def test_fragments_are_kept_and_marked_and_code_is_not(build):
    built = build(FRAGMENTS)
    partial = {text for (text,) in built.rows("SELECT ?t { [] rg:partial true ; rg:text ?t }")}
    assert partial == {
        "the end of a note that lost its start.",
        "The start of a note that lost its end and",
        "Cut in its attribution",
        "Cut in its number ([#700",
    }
    assert built.count("Entry") == 6
    assert built.count("PullRequest") == 4


def test_a_heading_does_not_reach_across_a_seam(build):
    built = build(FRAGMENTS)
    assert built.of(70002, "rg:sig") == built.of(70004, "rg:release") == set()


def test_release_is_given_to_notes_that_have_none(build):
    built = build(FRAGMENTS, release="1.29.7")
    assert built.of(70002, "rg:release/rg:version") == {"v1.29.7"}


def test_dependencies_and_advisories(build):
    lists = (
        "## Dependencies\n\n### Added\n- example.com/a: [v1.0.0](https://example.invalid)\n\n"
        "### Changed\n- example.com/b: [abc1234 → v2.0.0+incompatible](https://example.invalid)\n\n"
        "### Removed\n- example.com/c: v0.1.0\n"
    )
    cve = advisory(
        "CVE-2030-1001", ["<= v1.29.?", "v1.30.0 to v1.30.1", "all on Mars"], ["v1.30.1"]
    )
    built = build(
        release(
            "v1.30.1", note("Kubernetes is now built with go `1.22.5`", 70001), more=lists + cve
        )
    )
    assert set(
        built.rows(
            "SELECT ?m ?a ?o ?n { ?d rg:module/rg:name ?m ; rg:action ?a "
            "OPTIONAL { ?d rg:oldVersion ?o } OPTIONAL { ?d rg:newVersion ?n } }"
        )
    ) == {
        ("example.com/a", "added", None, "v1.0.0"),
        ("example.com/b", "changed", "abc1234", "v2.0.0+incompatible"),
        ("example.com/c", "removed", "v0.1.0", None),
        ("go", "changed", None, "1.22.5"),
    }
    assert built.count("Entry") == 1
    assert built.rows("SELECT ?t ?s { [] rg:title ?t ; rg:cvssScore ?s }") == [
        ("A made-up flaw", 8.1)
    ]
    assert ("kubelet all on Mars",) in built.rows("SELECT ?t { [] rg:affectedText ?t }")
    assert {"cve-conflict", "unread-versions"} <= dict(built.diagnostics()).keys()


def generated(*numbers, **labels):
    common = {"text": "From JSON.", "author": "test-ann", "commit": "abc1234"}
    return json.dumps(
        {"0" + str(n): common | {"pr_number": n, "pr_url": f"{PULL}{n}"} | labels for n in numbers},
        indent=1,
    )


def test_json_labels_a_release_that_markdown_has_and_adds_no_entry(build):
    kep = [{"type": "KEP", "url": "https://github.com/kubernetes/enhancements/issues/3619"}]
    labels = {"sigs": ["node"], "areas": ["ipvs"], "action_required": True, "documentation": kep}
    built = build(
        {
            "notes.md": release("v1.31.0", note("Mends the pump.", 70001)),
            "release-1.31/release-notes-draft.json": generated(70001, 70002, **labels),
        }
    )
    assert built.count("Entry") == 1
    paths = ("rg:sig/rg:name", "rg:area", "rg:actionRequired", "rg:kep/rg:name", "rg:commit")
    assert [built.of(70001, path) for path in paths] == [
        {"node"},
        {"ipvs"},
        {True},
        {"KEP-3619"},
        {"abc1234"},
    ]
    assert "json-differs" in dict(built.diagnostics())


def test_a_draft_of_a_coming_final_is_not_taken_for_a_release(build):
    files = {"notes.md": release("v1.31.0-rc.0"), "release-1.31/notes-draft.json": generated(70001)}
    assert build(files).of(70001, "rg:release/rg:status") == {"unreleased"}


def test_json_alone_lists_what_is_to_be_published(build):
    built = build(
        {
            "release-notes-1.30.1.json": generated(70001),
            "release-notes-1.30.2.json": generated(70002, do_not_publish=True),
            "release-notes-1.30.3.json": generated(70003, sigs=7),
            "release-notes-1.30.4.json": "{}",
            "release-dates.json": '{"versions": {"1.30.1": {"date": "2024-05-14"}}}',
        }
    )
    assert built.count("Entry") == 1
    assert built.of(70001, "rg:release/rg:date") == {"2024-05-14"}
    assert {"unpublished", "unread"} <= dict(built.diagnostics()).keys()


def test_check_names_missing_releases_and_implausible_numbers(build):
    notes = [note(f"Note {n}.", n) for n in (70001, 70002, 70003, 351)]
    built = build(release("v1.32.0", *notes) + release("v1.30.3", notes[0]) + release("v1.30.0"))
    rows = json.loads(built.run("check", "--format", "json").stdout)
    assert {(row["code"], row["message"]) for row in rows} == {
        ("implausible-pr", "#351 is far from the other PR numbers of v1.32.0"),
        ("missing-release", "no notes for v1.30.1 to v1.30.2"),
        ("missing-release", "no notes for line 1.31"),
    }
