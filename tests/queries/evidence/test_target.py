"""The patch to take, against what the other questions say of each patch."""

import random

import pytest
from histories import fix_that_skips_a_line
from support import advisory, history, note, osv, release

LEAK, DRIP = "Fixed a leak in the pump at night.", "Fixed the drip under the kettle."


def made_up(rng):
    """A line with holes, CVEs from notes, advisories, records and a module, and regressions."""
    last = rng.randint(4, 9)
    patches = [0, *sorted(rng.sample(range(1, last), last - rng.randint(1, 2))), last]
    notes, more, files = {n: [] for n in patches}, dict.fromkeys(patches, ""), {}
    cves = [f"CVE-2030-{1000 + n}" for n in range(rng.randint(1, 3))]
    for number, cve in enumerate(cves, 70000):
        came, fixed = sorted(rng.sample(patches, 2))
        form = rng.choice(["note", "section", "record", "record", "until"])
        if form == "note":
            notes[fixed].append(note(f"Fixes {cve}.", number))
        elif form == "section":
            span = f"v1.30.{came} - v1.30.{fixed - 1}"
            more[fixed] += advisory(cve, [span], [f"v1.30.{fixed}"])
        else:
            end = f"f1.30.{fixed}" if form == "record" else f"l1.30.{fixed - 1}"
            files[f"{cve}.json"] = osv(f"GO-2030-{number}", f"i1.30.{came} {end}", cve)
    for number in range(71000, 71000 + rng.randint(0, 3)):
        came, fixed = sorted(rng.sample(patches, 2))
        notes[fixed].append(note(f"Fixed a regression in 1.30.{came} in part {number}.", number))
        if fixed < last and rng.random() < 0.3:
            notes[last].append(note(f"Reverts #{number}.", number + 100))
    text = "".join(
        release(f"v1.30.{n}", note(f"Oils hinge {n}.", 72000 + n), *notes[n], more=more[n])
        for n in patches
    )
    return files | {"notes.md": text}, [f"v1.30.{n}" for n in patches], cves


@pytest.mark.parametrize("seed", range(40))
def test_it_is_the_lowest_with_the_fewest_problems(build, seed):
    files, patches, cves = made_up(random.Random(seed))
    graph = build(files).graph

    def weight(patch):
        statuses = [graph.contains(patch, cve).status for cve in cves]
        regressions = sum(row.status == "affected" for row in graph.regressions(patch))
        return len(cves) - statuses.count(0), statuses.count(1), regressions

    assert graph.status(patches[0])[0].patch == min(patches, key=weight)


def test_a_patch_that_reverts_what_i_have_counts_against_it(build):
    regression = ("v1.30.2", "Fixed a 1.30 regression in the fan.", 70002)
    notes = ["v1.30.0", ("v1.30.1", LEAK, 70000), ("v1.30.2", "Reverts #70000.", 70001)]
    notes += [("v1.30.1", DRIP, 70003), ("v1.30.2", "Reverts #70003.", 70004), regression]
    graph = build(history(*notes)).graph
    assert [graph.status(one)[0].patch for one in ("v1.30.0", "v1.30.1")] == ["v1.30.2", "v1.30.1"]


def test_the_next_lines_patch_is_the_first_that_loses_nothing(build):
    notes = history(
        "v1.29.0",
        ("v1.29.1", LEAK, 70000),
        ("v1.29.1", DRIP, 70001),
        "v1.30.0",
        ("v1.30.1", LEAK, 70000),
        "v1.30.2",
        ("v1.30.3", DRIP, 70001),
        "v1.30.4",
        "v1.31.0-rc.0",
    )
    graph = build(notes).graph
    starts = ("v1.29.0", "v1.29.1", "v1.30.4")
    assert [graph.status(one)[0].next for one in starts] == ["v1.30.0", "v1.30.3", None]
    assert "Go to: v1.30.3, which has 1 fewer lost" in graph.upgrade("v1.29.1", "v1.30.2").headline


def test_what_no_patch_has_is_named(build):
    notes = history(("v1.29.0", LEAK, 70000), ("v1.30.0", "Reverts #70000.", 70001), "v1.30.1")
    assert "even v1.30.0 lacks #70000" in build(notes).graph.upgrade("v1.29.0", "v1.30.0").headline


@pytest.mark.parametrize(("project", "line"), [(None, "1.30"), ("acme/kiln", "v1.31.0")])
def test_only_kubernetes_may_skip_no_line(build, project, line):
    notes = "## 1.31.0\n\n- Adds a lid\n\n## 1.29.0\n\n- Adds a dial\n"
    graph = build(notes if project else history("v1.29.0", "v1.31.0"), project).graph
    assert f"{line}" in graph.status("v1.29.0").headline.partition("Next minor version")[2]


def test_git_shows_a_loss_that_the_notes_of_the_old_line_do_not(build, tmp_path):
    repo = fix_that_skips_a_line(tmp_path / "clone")
    repo.pick(70012, "1.30", 70010)
    repo.patch("v1.30.2")
    repo.cut("1.31")
    versions = ("v1.29.0", "v1.29.1", "v1.30.0", "v1.30.1", "v1.30.2")
    graph = build(history(*versions, ("v1.31.0", LEAK, 70010)), git=repo.save()).graph
    assert [graph.status(one)[0].next for one in versions[:2]] == ["v1.30.0", "v1.30.2"]
