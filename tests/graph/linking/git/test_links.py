import random

import pytest
from histories import DAY, Repo, git
from support import Built, history, write_files


@pytest.fixture
def repo(tmp_path):
    """It has a line 1.0, and after that a fix on the main branch."""
    repo = Repo(tmp_path / "clone")
    repo.merge(1001, "Add a dial")
    repo.cut("1.0")
    repo.merge(1010, "Mend the leaking pump", commits=["Seal the pump", "Test the seal"])
    return repo


def finish(repo, notes=None, **options):
    repo.patch("v1.0.1")
    repo.cut("1.1")
    sources = write_files(repo.folder.parent, notes) if notes else []
    project = "kubernetes/kubernetes" if notes else "acme/pump"
    return Built(sources, repo.folder.parent / "graph", git=repo.save(project), **options)


def said(built, version, *numbers):
    return [
        built.graph.contains(version, number).headline.split()[0].rstrip(":") for number in numbers
    ]


@pytest.mark.parametrize(
    ("title", "source"),
    [
        ("Whatever", "automated-cherry-pick-of-#1010-upstream-release-1.0"),
        ("Whatever", "cherry-pick-1010-to-release-1.0"),
        ("Whatever", "mergify/bp/release-1.0/pr-1010"),
        ("Whatever", "backport-1010"),
        ("Automated cherry pick of #1010: whatever", "work"),
        ("[1.0] Backport #1010", "work"),
        ("CHERRY-PICK OF #1010", "work"),
        ("[release-1.0] Mend the leaking pump", "work"),
    ],
)
def test_a_cherry_pick_names_its_origin(repo, title, source):
    repo.merge(1011, title, "release-1.0", source)
    built = finish(repo)
    assert built.picks() == {(1011, 1010)}
    assert said(built, "v1.0.1", 1010) + said(built, "v1.1.0", 1011) == ["Yes", "Yes"]
    assert said(built, "v1.0.0", 1010, 1011) == ["No", "No"]


@pytest.mark.parametrize(
    "message",
    [
        "Whatever (#1011)\n\n(cherry picked from commit {hash})",
        "Whatever\n\n(cherry picked from commit {hash})",
        "Whatever (#1011)\n\nBackport of https://github.com/acme/pump/pull/1010",
        "Mend the leaking pump (#1010) (#1011)",
        "[1.0] backport 1010: whatever",
    ],
)
def test_a_squashed_or_pushed_cherry_pick(repo, message):
    merge = git(repo.folder, "rev-parse", "master") if repo.save() else None
    repo.push(message.format(hash=merge), "release-1.0")
    assert said(finish(repo), "v1.0.1", 1010) == ["Yes"]


@pytest.mark.parametrize(
    "message",
    [
        "Tidy up, fixes #1010 (#1011)",
        "Follow-up for #1010 (#1011)",
        "Whatever (#1011)\n\nBackport of https://github.com/acme/valve/pull/1010",
        "Backport acme/valve#1010 (#1011)",
        "Backport to 1.0 (#1011)",
    ],
)
def test_a_number_that_is_no_origin(repo, message):
    repo.push(message, "release-1.0")
    assert said(finish(repo), "v1.0.1", 1010) == ["No"]


@pytest.mark.parametrize(("copied", "answer"), [(2, "Yes"), (1, "Cannot")])
def test_a_cherry_pick_that_names_nothing_is_known_by_its_commits(repo, copied, answer):
    repo.merge(
        1011, "Whatever", "release-1.0", copies=repo.work(1010)[:copied], commits=list("abc")
    )
    built = finish(repo)
    assert said(built, "v1.0.1", 1010) == [answer]
    assert said(built, "v1.1.0", 1011) != ["Yes"]


@pytest.mark.parametrize("subject", ["Whatever (#1011)", "Whatever"])
def test_a_cherry_pick_that_calls_itself_partial(repo, subject):
    repo.push(f"{subject}\n\nPartial backport of #1010", "release-1.0")
    assert said(finish(repo), "v1.0.1", 1010) == ["Cannot"]


def test_a_cherry_pick_of_a_cherry_pick_and_its_siblings(repo):
    repo.cut("1.2")
    repo.merge(1020, "Drain the tank")
    repo.pick(1021, "1.2", 1020)
    repo.pick(1022, "1.0", 1021)
    repo.patch("v1.2.1")
    repo.patch("v1.0.1")
    built = Built([], repo.folder.parent / "graph", git=repo.save("acme/pump"))
    assert said(built, "v1.0.1", 1020, 1021) + said(built, "v1.2.1", 1022) == ["Yes"] * 3


def test_a_cherry_pick_of_several_needs_all_its_origins_and_its_note_counts_once(repo):
    repo.tag("v1.1.0-alpha.1")
    repo.merge(1020, "Drain the tank")
    repo.pick(1021, "1.0", 1010, 1020)
    built = finish(repo, history(("v1.0.1", "Two things are mended.", 1021), "v1.0.0"))
    assert said(built, "v1.0.1", 1010, 1020) == ["Yes", "Yes"]
    assert said(built, "v1.1.0-alpha.1", 1021) + said(built, "v1.1.0", 1021) == ["No", "Yes"]
    assert built.picks() == {(1021, 1010), (1021, 1020)}
    assert len(built.graph.search("mended")) == 1


def test_git_overrules_a_link_from_text(repo):
    repo.merge(1020, "Drain the tank")
    repo.pick(1021, "1.0", 1020)
    text = "Fixed a leak in the pump that flooded the cellar at night."
    notes = history(("v1.1.0", text, 1010), ("v1.0.1", text, 1021), "v1.0.0")
    assert finish(repo, notes).picks() == {(1021, 1020)}
    folder = repo.folder.parent
    assert Built([folder / "notes.md"], folder / "plain").picks() == {(1021, 1010)}


@pytest.mark.parametrize("step", [DAY, 0, -60])
@pytest.mark.parametrize(
    ("title", "source", "message"),
    [
        ('Revert "Mend the leaking pump"', "work", "Undo"),
        ("Whatever", "revert-1010-work", "Undo"),
        ("Revert #1010", "work", "Undo"),
        ("Whatever", "work", "Undo\n\nThis reverts commit {hash}, reversing"),
    ],
)
def test_a_revert_and_its_revert_whatever_the_clock_says(tmp_path, title, source, message, step):
    repo = Repo(tmp_path / "clone", step)
    repo.cut("1.0")
    merge = repo.merge(1010, "Mend the leaking pump")
    repo.tag("v1.1.0-alpha.1")
    revert = repo.merge(1020, title, source=source, commits=[message.format(hash=repo.hash(merge))])
    repo.tag("v1.1.0-alpha.2")
    repo.push(f"Try again (#1005)\n\nThis reverts commit {repo.hash(revert)}.")
    built = finish(repo)
    answers = [
        said(built, version, 1010)[0] for version in ("v1.1.0-alpha.1", "v1.1.0-alpha.2", "v1.1.0")
    ]
    assert answers == ["Yes", "Cannot", "Yes"]
    assert built.graph.contains("v1.1.0", 1010)[0].relanded_as == 1005


def test_a_revert_of_a_cherry_pick_counts_in_its_line_alone(repo):
    repo.pick(1011, "1.0", 1010)
    repo.merge(1012, "Revert #1011", "release-1.0")
    built = finish(repo)
    assert said(built, "v1.0.1", 1010) + said(built, "v1.1.0", 1010) == ["Cannot", "Yes"]


def test_a_branch_that_is_merged_back_brings_its_prs(repo):
    repo.merge(1011, "Oil the hinge", "release-1.0")
    repo.tag("v1.1.0-rc.0")
    repo.merge_back("1.0")
    built = finish(repo)
    assert said(built, "v1.1.0-rc.0", 1011) + said(built, "v1.1.0", 1011) == ["No", "Yes"]


def test_tags_beside_the_branch_follow_each_other_unless_they_have_a_fix(repo):
    merge = repo.hash(repo.merge(1020, "Drain the tank"))
    repo.merge(1011, "Oil the hinge", "release-1.0")
    own = repo.tag_aside("v1.0.1", "Set the version to 1.0.1", "release-1.0")
    repo.tag_aside("v1.0.2", f"Drain it\n\n(cherry picked from commit {merge})", "release-1.0")
    for patch in (3, 4):
        repo.tag_aside(f"v1.0.{patch}", f"Set the version to 1.0.{patch}", "release-1.0")
    built = Built([], repo.folder.parent / "graph", git=repo.save("acme/pump"))
    assert built.rows("SELECT ?v { [] rg:number 1011 ; rg:firstRelease/rg:version ?v }") == [
        ("v1.0.1",)
    ]
    assert said(built, "v1.0.1", repo.hash(own), 1020) == ["Yes", "No"]
    assert said(built, "v1.0.2", repo.hash(own), 1020, 1011) == ["No", "Yes", "Yes"]
    assert said(built, "v1.0.4", 1020, 1011) == ["No", "Yes"]


def test_second_tags_of_a_release_are_no_releases(repo):
    for minor in (5, 6, 7):
        repo.merge(1000 + 10 * minor, "More")
        for name in (f"v2.{minor}.0", f"v0.{minor}.0", f"api/v2.{minor}.0"):
            repo.tag(name)
    built = finish(repo)
    versions = {v for (v,) in built.rows("SELECT ?v { [] rg:tag [] ; rg:version ?v }")}
    assert versions == {"v1.0.0", "v1.0.1", "v1.1.0", "v2.5.0", "v2.6.0", "v2.7.0"}
    assert said(built, "v0.6.0", 1060, 1070) + said(built, "api/v2.6.0", 1060) == [
        "Yes",
        "No",
        "Yes",
    ]


def test_an_entry_in_a_release_with_no_tag_is_still_the_first(repo):
    repo.pick(1011, "1.0", 1010)
    repo.patch("v1.0.2")
    notes = history(("v1.0.1", "The pump is mended.", 1011), "v1.0.2", "v1.0.0")
    built = Built(
        write_files(repo.folder.parent, notes), repo.folder.parent / "graph", git=repo.save()
    )
    assert built.graph.search("pump")[0].releases == ["v1.0.1"]
    assert said(built, "v1.0.1", 1010) == ["Yes"]


@pytest.mark.parametrize("seed", range(4))
def test_answers_equal_what_git_itself_reaches(tmp_path, seed):
    chance, repo = random.Random(seed), Repo(tmp_path / "clone")
    repo.cut("1.0")
    patches, families = {"1.0": 0}, {}
    for number in range(1001, 1060):
        line, roll = chance.choice(list(patches)), chance.random()
        if roll < 0.4 or not families:
            families[number] = {number: repo.merge(number, f"Change {number}")}
        elif roll < 0.65:
            origin = chance.choice(list(families))
            families[origin][number] = repo.pick(number, line, origin)
        elif roll < 0.85:
            patches[line] += 1
            repo.patch(f"v{line}.{patches[line]}")
        elif roll < 0.9:
            repo.merge_back(line)
        else:
            repo.cut(f"1.{len(patches)}")
            patches[f"1.{len(patches)}"] = 0
    built = Built([], tmp_path / "graph", git=repo.save("acme/pump"))
    hashes = dict(line.split() for line in (repo.folder / "marks").read_text().splitlines())
    for tag in git(repo.folder, "tag").split():
        reached = set(git(repo.folder, "rev-list", tag).split())
        for family in families.values():
            is_held = any(hashes[f":{mark}"] in reached for mark in family.values())
            assert said(built, tag, *family) == ["Yes" if is_held else "No"] * len(family)
