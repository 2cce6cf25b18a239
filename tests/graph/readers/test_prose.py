"""What people write around their lists: warnings, parents, paragraphs, totals and labels."""

import re

import pytest
from support import Built

FIRST = "## 1.0.0\n\n- First release #1\n"
LIST = "\n\n- Adds a dial (#2)\n\n"


def gained(build, body, name="CHANGELOG.md", heading="## 2.0.0"):
    graph = build({name: f"{heading}\n\n{body}\n\n{FIRST}"}, "acme/kiln").graph
    answer = graph.upgrade("1.0.0", "2.0.0")
    assert answer.status == 0, answer.notes
    return answer


@pytest.mark.parametrize(
    "warning",
    [
        "> [!WARNING]\n> Set the fuse first.",
        "> [!caution]\n>\n> Set the fuse first.\n> - and the plug",
        "> **Warning**\n> Set the fuse first.",
        "> ⚠️ Set the fuse first.",
        "> Before you upgrade, set the fuse first.",
        "> [!NOTE]\n> You must update the wiring, so set the fuse first.",
        "**Warning**\n\nSet the fuse first.",
        "**Upgrade note:** Set the fuse first.",
        "WARNING - Set the fuse first.",
        "Breaking with the past, we ask you to set the fuse first.",
        '!!! warning "Fuses"\n\n    Set the fuse first.',
        ":::danger\nSet the fuse first.\n:::",
        '{% hint style="warning" %}\nSet the fuse first.\n{% endhint %}',
        '{{% alert title="Warning" color="warning" %}}\nSet the fuse first.\n{{% /alert %}}',
        '<div class="alert alert-danger">\nSet the fuse first.</div>',
        "<Warning>Set the fuse first.</Warning>",
        "<details><summary>Warning</summary>\nSet the fuse first.\n</details>",
        "<details>\n<summary><b>Breaking changes</b></summary>\n\n- Set the fuse first.\n\n</details>",
        "### Upgrade notes\n\nSet the fuse first.\n\n### Added",
        "- **Important**: Set the fuse first.",
    ],
)
def test_a_warning_is_a_required_action_and_the_list_after_it_is_not(build, warning):
    rows = {row.action_required: row.text for row in gained(build, warning + LIST)}
    assert rows[False] == "Adds a dial" and "the fuse first" in rows[True]
    assert not re.search(r"[<>{}]|\[!", rows[True])


def test_an_admonition_in_restructuredtext(build):
    text = "2.0.0\n=====\n\n.. warning::\n   :class: wide\n\n   Set the fuse first.\n\n   And ``plug``.\n\n* Adds a dial\n\n1.0.0\n=====\n\n* First\n"
    answer = build({"NEWS.rst": text}, "acme/kiln").graph.upgrade("1.0.0", "2.0.0")
    assert [row.text for row in answer if row.action_required] == [
        "Warning: Set the fuse first.\n\nAnd `plug`."
    ]


@pytest.mark.parametrize(
    "aside",
    [
        "> We must not let the fire go out!",
        "> [!TIP]\n> The kiln is warm.",
        "Note: this works with any chimney.",
        ":warning: **BETA RELEASE NOTES** :warning:",
    ],
)
def test_a_motto_or_a_pleasantry_is_no_warning(build, aside):
    assert [row.action_required for row in gained(build, aside + LIST)] == [False]


def test_a_warning_that_leads_up_to_a_list_holds_for_it(build):
    answer = gained(build, "**Warning:** these have new names:\n\n- `a` is `b`\n\n### Added" + LIST)
    assert sorted(row.action_required for row in answer) == [False, True, True]


@pytest.mark.parametrize(
    "parent",
    ["remove:", "**Removed**", "Dropped these old calls:", "The following are no longer there:"],
)
def test_each_child_of_a_removal_is_one_and_reads_so(build, parent):
    answer = gained(build, f"* {parent}\n  - `spin`\n  - `paint`\n* add:\n  - `rotate`")
    lead = parent.strip("*:")
    assert {row.text: "removal" in row.kinds for row in answer} == {
        f"{lead}: `spin`": True,
        f"{lead}: `paint`": True,
        "add: `rotate`": False,
    }


def test_what_will_be_removed_is_not_yet(build):
    (row,) = gained(build, "* These will be removed in 3.0:\n  - `spin`")
    assert row.kinds == ["deprecation"]


def test_the_children_of_a_breaking_change_are_breaking(build):
    answer = gained(
        build, "* **Breaking**: the wiring is new, from end to end\n  - Red (#3)\n  - Blue (#4)"
    )
    assert [row.action_required for row in answer] == [True] * 3


@pytest.mark.parametrize("heading", ["### Security", "SECURITY:", "### 🔒 Security Fixes"])
def test_what_stands_under_security_is_a_security_fix(build, heading):
    others = "".join(f"- Adds lamp {n} (#{100 + n})\n" for n in range(20))
    notes = "- Escape the label (#3)\n- CVE-2030-1001: the door opens (#4)\n- Not affected by CVE-2030-1002 (#5)"
    answer = gained(build, f"{others}\n{heading}\n\n{notes}")
    assert [(row.prs, row.topic) for row in answer[:3]] == [
        ([4], "CVE fixes"),
        ([3], "Security fixes"),
        ([5], "Security fixes"),
    ]
    assert [row.prs for row in answer.tables["plan"].rows if row.step == "Security fixes"] == [
        [4],
        [3],
        [5],
    ]


def test_a_release_in_one_paragraph_has_that_as_its_note(build):
    (row,) = gained(build, "The fan no longer\nrattles at night (#9).")
    assert (row.prs, row.text) == ([9], "The fan no longer\nrattles at night")


@pytest.mark.parametrize(
    "body", ["See the notes of 1.9 for all of it.", "It is new.\n\nIt removes the fan."]
)
def test_a_pointer_or_an_essay_still_leaves_a_release_unread(build, body):
    graph = build(f"## 2.0.0\n\n{body}\n\n{FIRST}", "acme/kiln").graph
    assert graph.upgrade("1.0.0", "2.0.0").status == 2


@pytest.mark.parametrize("heading", ["## v2.0", "# v2.0"])
def test_a_heading_that_names_a_line_is_its_first_release(build, heading):
    graph = build(
        {
            "CHANGELOG-2.0.md": f"{heading}\n\n### All Changes\n  * Shut the door (#410, @test-ann)\n"
        },
        "acme/kiln",
    ).graph
    assert graph.contains("2.0.0", 410).status == 0


def test_a_heading_that_gathers_a_lines_patches_is_no_release(build):
    built = build("## 2.0\n\n### 2.0.1\n\n- Shut the door (#4)\n", "acme/kiln")
    assert built.rows("SELECT ?v { [] rg:version ?v }") == [("v2.0.1",)]


@pytest.mark.parametrize(
    "total",
    ["- 12 bugs fixed 🐛", "- Issues closed: **2**", "- Contributors in this release: **1**", "- 3 breaking changes :warning:", "- 1,204 commits from 31 contributors", "- Total pull requests merged: 9", "- Fixed 12 bugs", "- 130 commits to main since the last release", "- A total of 12 people contributed to this release.", "- Thanks to all 14 contributors!", "- Over 200 commits across 40 files"],
)  # fmt: skip
def test_a_total_is_no_note(build, total):
    texts = [row.text for row in gained(build, f"{total}\n- 3 files are now kept{LIST}")]
    assert sorted(texts) == ["3 files are now kept", "Adds a dial"]


@pytest.mark.parametrize("form", ["**{}**: ", "**{}:** ", "`{}`: ", "{}: "])
def test_labels_that_open_many_notes_are_components(build, form):
    labels = ["Gas Burner", "Gas burner", "Fan", "Fan", "General", "General", "Note", "Note"]
    notes = [f"- {form.format(one)}Mends part {n} #{10 + n}" for n, one in enumerate(labels)]
    notes += ["- Adds a spare gas burner #30", "- Is a fan of tea #31"]
    answer = gained(build, "\n".join(notes))
    found = {row.prs[0]: row.components for row in answer if row.components}
    assert found == {
        10: ["gas-burner"],
        11: ["gas-burner"],
        12: ["fan"],
        13: ["fan"],
        30: ["gas-burner"],
    }


def test_a_stray_colon_makes_no_component(build):
    notes = "".join(f"- Adds lamp {n}\n" for n in range(9)) + "- Good news: it is warm\n"
    assert not any(row.components for row in gained(build, notes))


def test_numbers_may_be_parted_by_a_bar(build):
    link = "[#{0}](https://github.com/acme/kiln/issues/{0})".format
    (row,) = gained(build, f"- Close the valve on exit ({link(50)}|{link(51)})")
    assert (row.prs, row.text) == ([50, 51], "Close the valve on exit")


def test_kedas_scalers_are_components(corpus, tmp_path):
    built = Built([f"kedacore/keda={corpus / 'more/kedacore__keda'}"], tmp_path / "graph")
    assert (
        built.rows("SELECT (COUNT(DISTINCT ?e) AS ?n) { ?e a rg:Entry ; rg:component [] }")[0][0]
        >= 400
    )
    assert len(built.graph.search(component="Kafka Scaler")) > 20


def test_another_projects_plan_lists_what_its_headings_single_out(build):
    body = """Deprecations: the `dial` will go. #8

### Deprecations and Removals

- Removed [kiln snapshot](https://example.invalid) #3
- Limits no longer affect the fan. #4

### Changed

- Use SHA-256 for tokens. #5
- Bump minimum Go version to 1.24. #6

### Added

- Graduated `--experimental-fan` to `--fan`. #7
""" + "".join(f"- Lamp {n} #{100 + n}\n" for n in range(20))
    plan = gained(build, body).tables["plan"].rows
    assert {row.prs[0]: row.step for row in plan if row.prs and not row.folds} == {
        3: "Stops working",
        **dict.fromkeys((4, 5, 7), "Behaves differently"),
        6: "Do before",
        8: "Deprecated",
    }


@pytest.mark.parametrize(
    "denial",
    [
        "**NOTE:** There are no breaking changes in this release.",
        "> No action is required before you upgrade.",
        "> [!IMPORTANT]\n> No migration is needed.",
        "### Security\n\nNo security fixes in this release.\n\n### Added",
        "### Deprecations\n\nYou can find all deprecations on the wiki.\n\n### Added",
    ],
)
def test_to_say_that_there_is_none_is_no_note(build, denial):
    assert [row.text for row in gained(build, denial + LIST)] == ["Adds a dial"]


def test_a_denial_does_not_hide_the_warning_beside_it(build):
    text = "> No breaking changes, but you must set the fuse before you upgrade."
    assert sorted(row.action_required for row in gained(build, text + LIST)) == [False, True]


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("**Removed** the `--old` flag", "Stops working"),
        ("**Deprecated** `--slow`", "Deprecated"),
        ("**Deprecation**: `--fast` goes in 3.0", "Deprecated"),
        ("**SECURITY ISSUE** - Locks the door", "Security fixes"),
        ("**Door** gets a knob", "Also"),
    ],
)
def test_a_kind_in_bold_counts(build, text, step):
    assert [row.step for row in gained(build, f"- {text} (#2)").tables["plan"].rows] == [step]


def test_each_line_of_a_long_hop_names_its_release_and_one_note(build):
    both = "### Breaking changes\n\n- **Door**: Opens inwards (#2)\n- **Fan**: Runs left (#2)"
    answer = gained(build, f"{both}\n\n## 1.5.0\n\n### Deprecated\n\n- The bellows (#3)")
    assert [row.summary for row in answer.tables["plan"].rows] == [
        "v2.0.0: Door: Opens inwards",
        "v2.0.0: Fan: Runs left",
        "v1.5.0: The bellows",
    ]


def test_a_component_filter_names_labels_that_are_alike(build):
    labels = ("Fan", "Fan Motor", "Door", "Fanfare")
    notes = "".join(f"- **{one}**: Works now (#1{n})\n" for n, one in enumerate(labels))
    graph = build(f"## 2.0.0\n\n{notes}\n{FIRST}", "acme/kiln").graph
    answer = graph.upgrade("1.0.0", "2.0.0", component="fan")
    assert any(one.endswith("--component 'fan,fan-motor'") for one in answer.notes)


def test_a_cve_that_the_start_may_have_too_is_not_called_new(build):
    lines = "".join(f"## 1.{n}.0\n\n- Paints door {n} (#1{n})\n\n" for n in (2, 1, 0))
    graph = build(f"## 1.3.0\n\n- Fixes CVE-2030-1001 (#5)\n\n{lines}", "acme/kiln").graph
    assert "has 1 CVE that you may have now too" in graph.upgrade("1.0.0", "1.2.0").headline


def test_sphinx_notes_on_versions_and_its_advisories(build):
    body = """.. versionremoved:: 2.0
   The ``spin`` call.

.. deprecated:: 2.0

   Use ``bake``.

.. versionchanged:: 2.0 ``fire`` gives a list.

* Fixes the lock. :ghsa:`2222-3333-4444`
"""
    text = f"2.0.0\n=====\n\n{body}\n1.0.0\n=====\n\n* First\n"
    graph = build({"NEWS.rst": text}, "acme/kiln").graph
    assert {" ".join(row.text.split()): row.kinds for row in graph.upgrade("1.0.0", "2.0.0")} == {
        "Removed: The `spin` call.": ["removal"],
        "Deprecated: Use `bake`.": ["deprecation"],
        "Changed: `fire` gives a list.": [],
        "Fixes the lock. GHSA-2222-3333-4444": [],
    }
    assert [row.id for row in graph.cves("1.0.0")] == ["GHSA-2222-3333-4444"]


@pytest.mark.parametrize(
    ("text", "is_removal"),
    [
        ("Remove `spin`.", True),
        ("Remove old code.\n  - `spin` and `paint` are removed.", True),
        ("Drop Python 3.8 and 3.9.", True),
        ("Remove spin.", False),
        ("Remove `spin` from the logs.", False),
        ("Remove `setup.py`.", False),
        ("Remove `spin` dependency", False),
    ],
)
def test_a_name_in_code_or_a_runtime_can_be_removed(build, text, is_removal):
    (row,) = gained(build, f"- {text}")
    assert ("removal" in row.kinds) == is_removal
