"""Changelogs as other projects lay them out."""

import json
import random

import pytest
from support import Built, write_files

import relgraph

URL = "https://github.com/acme/pump"
OLDER = "\n## 0.0.1\n\n- Begins (#1)\n"


@pytest.fixture
def pump(build):
    return lambda files, **options: build(files, project="acme/pump", **options)


def listings(built):
    query = "SELECT ?v ?n { ?e rg:release/rg:version ?v ; rg:pullRequest/rg:number ?n }"
    return set(built.rows(query))


@pytest.mark.parametrize(
    ("heading", "version", "day"),
    [
        ("## 1.2.3.4 (March 3rd, 2030)", "v1.2.3.4", "2030-03-03"),
        ("## Version 42 - 3 Sept. 2030", "v42.0.0", "2030-09-03"),
        ("## 30.2b1 (2030.06.30)", "v30.2.0-beta.1", "2030-06-30"),
        ("## 1.0.post2 / 2030 06 30", "v1.0.0.post2", "2030-06-30"),
        ("## [3.0.0-HOSE-BETA1] - 30/06/2030", "v3.0.0-hose-beta1", "2030-06-30"),
        ("## v1.30.2+k3s1", "v1.30.2+k3s1", None),
        ("## 1.2.3+17", "v1.2.3", None),
        ("## 2030-06-30: Pump 1.0 RC1", "v1.0.0-rc.1", "2030-06-30"),
        ("##[1.0.1]-2030-06-30", "v1.0.1", "2030-06-30"),
        ("<h2>v1.0.1</h2>\n\n**Release date:** June 30, 2030", "v1.0.1", "2030-06-30"),
        ("## 1.0.1\n### June 30, 2030", "v1.0.1", "2030-06-30"),
        ("| Version | Out |\n|--|--|\n| 1.0.1 | Jun 30 2030 |\n\n## 1.0.1", "v1.0.1", "2030-06-30"),
        ("## v0.6.0 Beta", "v0.6.0", None),
        ("## 20300630", None, None),
        ("## 2030.06.30", "v2030.6.30", None),
    ],
)
def test_headings_as_people_write_them(pump, heading, version, day):
    built = pump(f"# Changelog\n\n{heading}\n\n- Stops a leak (#12)\n{OLDER}")
    assert built.of(12, "rg:release/rg:version") == {version} - {None}
    assert built.of(12, "rg:release/rg:date") == {day} - {None}
    if version:
        assert built.graph.contains(version, 12).status == 0
        assert built.graph.contains("0.0.1", 12).status == 1


def test_any_versions_keep_their_order_and_their_names(pump):
    ordered = [
        "1.0.dev3",
        "1.0a1",
        "1.0.0-beta.2",
        "1.0.0-beta.10",
        "1.0rc1",
        "1.0.0",
        "1.0.0.post1",
        "1.0.0.1",
        "1.0.0.2.1",
        "1.0.1-nightly.9",
        "1.0.1-nightly.10",
        "1.0.1+os1",
        "1.0.1+os2",
        "1.0.1+os10",
        "1.0.2",
    ]
    sections = [f"## {name}\n\n- Step (#{n})\n\n" for n, name in enumerate(ordered, 1)]
    random.Random(7).shuffle(sections)
    built = pump("".join(sections))
    ranked = "SELECT ?n { [] rg:release/rg:rank ?r ; rg:pullRequest/rg:number ?n } ORDER BY ?r"
    assert [n for (n,) in built.rows(ranked)] == list(range(1, len(ordered) + 1))
    for n, name in enumerate(ordered[:-1], 1):
        assert [built.graph.contains(name, pr).status for pr in (n, n + 1)] == [0, 1]
    assert built.graph.contains("1.0.1+os11", 1).status == 2
    assert built.graph.contains("1.0.2-nightly.1", 15).status == 2


def test_a_date_that_could_be_two_is_settled_by_the_others_or_reported(pump):
    first = "## 1.1.0 (02/03/2030)\n- A dial (#12)\n"
    built = pump(first)
    assert not built.of(12, "rg:release/rg:date") and ("unread-date", 1) in built.diagnostics()
    for other, day in (("25/01/2030", "2030-03-02"), ("01/25/2030", "2030-02-03")):
        assert pump(f"{first}## 1.0.0 ({other})\n- A (#1)\n").of(12, "rg:release/rg:date") == {day}


def test_a_version_in_a_topic_starts_no_release(pump):
    topics = ("### Go 1.21", "### Upgrading from 0.9", "### 2.0 API preview")
    body = "".join(f"{topic}\n- Note (#{n})\n" for n, topic in enumerate(topics, 10))
    assert listings(pump(f"## 1.0.0\n{body}{OLDER}")) == {
        ("v0.0.1", 1),
        *(("v1.0.0", n) for n in (10, 11, 12)),
    }


def test_two_versions_in_a_heading(pump):
    built = pump(f"## v1.5.0/v0.9.0\n- A dial (#12)\n## 0.8.1, 0.7.3\n- A leak (#9)\n{OLDER}")
    assert listings(built) == {("v0.9.0", 12), ("v0.8.1", 9), ("v0.7.3", 9), ("v0.0.1", 1)}
    assert built.graph.contains("1.5.0", 12)[0].version == "v0.9.0"


def test_a_two_part_version_is_that_release_and_not_its_line(pump):
    built = pump("## 30.1.1\n- A leak (#12)\n## 30.1\n- A dial (#9)\n")
    assert built.graph.contains("30.1", 12).status == 1


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("pump-1.3.0.md", "Main points:\n"),
        ("1.3.0/README.md", ""),
        ("pump-1.3.0.md", '+++\nrelease = "1.2.9"\n+++\n'),
        ("release-1.3.md", "# Notes\n"),
        ("post.md", '+++\nrelease = "1.3.0"\ndate = 2030-06-30T10:00:00Z\n+++\n'),
        ("post.md", "---\ntitle: Pump 1.3.0 is out\npublishdate: June 30, 2030\n---\n"),
    ],
)
def test_a_file_that_is_one_release_with_or_without_bullets(pump, name, top):
    built = pump(
        {name: f"{top}\n## Changes\n\nA dial ({URL}/pull/12)\nA clamp ({URL}/pull/13) too\n"}
    )
    assert listings(built) == {("v1.3.0", 12), ("v1.3.0", 13)}
    assert built.of(12, "rg:release/rg:date") == ({"2030-06-30"} if "date" in top else set())


def test_restructuredtext(pump):
    built = pump(
        ".. note\n\n   - Do not edit (#5)\n\n====\nNews\n====\n\n2.0 (2030-06-30)\n================\n\n"
        f"Removals\n~~~~~~~~\n\n- Drop ``--brass``. (`#12\n  <{URL}/issues/12>`_)\n- Set it so::\n\n"
        "    - no note (#6)\n\n  Done. (:pr:`13`, :user:`test-ann`)\n\n1.0\n===\n\n* Begins (:issue:`1`)\n"
    )
    assert listings(built) == {("v2.0.0", 12), ("v2.0.0", 13), ("v1.0.0", 1)}
    assert built.of(12, "rg:text") == {"Drop `--brass`."} and built.of(12, "rg:sourceLine") == {15}
    assert built.of(13, "rg:author/rg:login") == {"test-ann"}


@pytest.mark.parametrize(
    ("text", "prs", "authors"),
    [
        (f"A leak. Fixes [#3]({URL}/issues/3) ([#12]({URL}/issues/12))", [12], []),
        (f"A leak ([#3]({URL}/issues/3), [#12]({URL}/pull/12))", [12], []),
        (f"A leak [[GH-12]({URL}/issues/12)]", [12], []),
        (f"A leak ([12]({URL}/pull/12))", [12], []),
        ("A leak (GH-12) [storage] :tada:", [12], []),
        ("A leak (PR 12, thanks @test-ann)", [12], ["test-ann"]),
        ("A leak (#12) in the hose:\n  - left\n  - right", [12], []),
        ("A leak (acme/pump#12, @test-ann)", [12], ["test-ann"]),
        ("A leak (backport of #12)", [12], []),
        (
            f"[12345678]({URL}/commit/12345678) [#12]({URL}/pull/12) Thanks @test-ann! - A leak",
            [12],
            ["test-ann"],
        ),
        ("A leak (fork/pump#12)", [], []),
        ("A leak. hose#12", [], []),
        (f"A leak (acme/hose[#12]({URL}/issues/12))", [], []),
        ("A leak, see #12", [], []),
        ("A leak (hose PR #12)", [], []),
        ("A leak in PKCS #11", [], []),
        ("ab12cd3: A leak (#12) by [test-ann](https://github.com/test-ann)", [12], ["test-ann"]),
        (
            f"A leak ([`#12`]({URL}/pull/12), [`@test-ann`](https://github.com/test-ann))",
            [12],
            ["test-ann"],
        ),
        ("A dial\n\n| Type | What |\n|--|--|\n| fix | A leak (#12) |", [12], []),
        ("A dial\n### Known issues\n- A leak, to be fixed (#12)", [], []),
    ],
)
def test_attributions(pump, text, prs, authors):
    (row,) = pump(f"## 1.0.0\n\n- {text}\n{OLDER}").graph.search("leak")
    assert (row.prs, row.authors) == (prs, authors)


def test_bare_numbers_count_only_where_they_are_the_habit(pump):
    assert listings(pump("## 1.0.0\n- A leak (12)\n- A dial (13)\n")) == {
        ("v1.0.0", 12),
        ("v1.0.0", 13),
    }
    assert listings(pump(f"## 1.0.0\n- Gives a code (404)\n{OLDER}")) == {("v0.0.1", 1)}


def test_a_short_sentence_over_a_list_is_a_note_and_no_label(pump):
    built = pump("## 1.0.0\n- Upgrade hose to 2.1.\n  - It bends.\n- Valves\n  - A leak (#12)\n")
    assert {row.text for row in built.graph.search(since="1.0")} == {
        "Upgrade hose to 2.1.\n- It bends.",
        "A leak",
    }


def test_one_backport_of_two_changes(pump):
    notes = (
        f"* {text} (Backport PR #50, Upstream PR #{n}, @test-ann)\n"
        for n, text in ((12, "A leak"), (13, "A stall"))
    )
    built = pump("## v1.0.1\n\n**Bugfixes:**\n" + "".join(notes) + OLDER)
    assert built.picks() == {(50, 12), (50, 13)}
    assert [row.text for row in built.graph.backports(13)] == ["A stall"]
    assert [(row.answer, row.text) for row in built.graph.contains("1.0.1", 13)] == [
        ("yes", "A stall")
    ]


@pytest.mark.parametrize(
    ("body", "version", "expected"),
    [
        (
            "BREAKING CHANGES:\n\n* Brass is gone (#12)\n\nAll changes:\n\n* A dial (#13)",
            "1.1.0",
            True,
        ),
        ("**Backward-incompatible changes**\n* Brass is gone (#12)", "1.1.0", True),
        ("### ⚠ Breaking ###\n\nBrass is gone, as of this release (#12)", "1.1.0", True),
        ("- Hose: *breaking :warning:* brass is gone (#12)", "1.1.0", True),
        ("- Brass is gone (#12) [**breaking**]", "1.1.0", True),
        ("- Brass is gone. This is a breaking change. (#12)", "1.1.0", True),
        ("- feat(hose)!: brass is gone (#12)", "1.1.0", True),
        ("- ab12cd3: **(SEMVER-MAJOR)** Brass is gone (#12)", "1.1.0", True),
        ("UPGRADE NOTES:\n- Brass is gone (#12)", "1.1.0", True),
        ("### Incompatible changes in 1.1\n- Brass is gone (#12)", "1.1.0", True),
        ("### Circuit breaking\n- A fuse (#12)", "1.1.0", False),
        ("### Major Changes\n- Brass is gone (#12)", "2.0.0", True),
        ("### Major Changes\n- Brass is back (#12)", "1.1.0", False),
        ("### Non-breaking changes\n- Brass is back (#12)", "1.1.0", False),
        ("- Stop breaking brass. This is not a breaking change. (#12)", "1.1.0", False),
        ("### Breaking Changes\n- None.\n### Added\n- Brass (#12)", "1.1.0", False),
    ],
)
def test_breaking_changes_however_they_are_marked(pump, body, version, expected):
    rows = pump(f"## {version}\n\n{body}\n{OLDER}").graph.upgrade("0.0.1", version)
    assert [row.prs for row in rows if row.action_required] == [[12]] * expected


def test_every_note_of_a_number_is_shown(pump):
    built = pump(
        "## 1.2.0\n- Quieter motors (#12)\n## 1.1.0\n- Gas: `type` is gone (#12)\n"
        "- Oil: `type` is gone (#12)\n## 1.0.0\n- Begins (#1)\n"
    )
    assert (
        built.graph.upgrade("1.0.0", "1.1.0")[0].text
        == "Gas: `type` is gone\n\nOil: `type` is gone"
    )
    assert [row.text for row in built.graph.upgrade("1.1.0", "1.2.0")] == ["Quieter motors"]


@pytest.mark.parametrize(
    "aside",
    [
        "```yaml\n---\n- rate (#99)\n## 0.5.0\n```",
        "````\n```\n- rate (#99)\n```\n````",
        "<!--\n- Held back (#99)\n-->",
        "- A clamp <!-- (#99) -->",
        "```",
        "- Join the discussion in [chat](https://example.invalid)\n- `a.io/pump@sha256:ab12`",
        f"### New Contributors\n* @test-ann made their first contribution in {URL}/pull/99\n### Fixed",
        "### Which file should I download?\n* `pump.tar.gz`: the usual one\n### Fixed",
    ],
)
def test_what_is_no_note_and_swallows_none(pump, aside):
    built = pump(f"## 1.0.0\n\n- A dial (#12)\n\n{aside}\n\n- A leak (#13)\n{OLDER}")
    assert listings(built) == {("v1.0.0", 12), ("v1.0.0", 13), ("v0.0.1", 1)}
    assert built.count("Entry") == 3 + ("clamp" in aside)


def test_changes_under_a_heading_that_could_be_download_advice(pump):
    body = f"- `a.io/pump:1.0`\n- Use [a smaller base]({URL}/pull/12) now\n- Removed the shell\n"
    assert pump(f"## 1.0.0\n### Docker image\n{body}").count("Entry") == 2


def test_a_checkout_gives_only_its_own_changelog(tmp_path):
    foreign = "## 9.0.0\n- Pads (#90)\n"
    names = ("node_modules/pad/CHANGELOG.md", "vendor/a/CHANGELOG.md", "releases/v9.0.0.toml")
    write_files(tmp_path, {"CHANGELOG.md": OLDER} | dict.fromkeys(names, foreign))
    for _ in range(2):
        built = Built([f"acme/pump={tmp_path}"], tmp_path / "graph")
        assert listings(built) == {("v0.0.1", 1)}
        assert [one.partition(":")[0] for one in built.summary.skipped] == ["v9.0.0.toml"]


def test_a_wrapped_dependency_line_and_a_comment_in_generated_notes(pump):
    built = pump(
        "# v1.5.0\n\n## Changes by Kind\n\n### Feature\n\n<!--\n- Later (#99, @test-ann)\n-->\n\n"
        "## Dependencies\n\n### Changed\n- a.io/b: [v1.0.0 → v1.1.0](https://a.io/comp\nare)\n"
    )
    assert (built.count("Entry"), built.count("DependencyChange")) == (0, 1)


def record(tag, number, **more):
    body = number and f"* Step {number} by @test-ann in {URL}/pull/{number}"
    return {"tag_name": tag, "body": body, "html_url": f"{URL}/releases/tag/{tag}"} | more


PAGES = [[record("v1.1.0", 12)], [record("v1.0.0", 1)]]
AS_GH = [
    {"tagName": p[0]["tag_name"], "body": p[0]["body"], "url": p[0]["html_url"]} for p in PAGES
]


@pytest.mark.parametrize(
    "text",
    [
        "".join(map(json.dumps, PAGES)),
        json.dumps(PAGES, indent=2),
        "\n".join(json.dumps(page[0]) for page in PAGES),
        "\n".join(map(json.dumps, AS_GH)),
    ],
    ids=["paginate", "slurp", "lines", "release view"],
)
def test_github_releases_as_people_save_them(build, text):
    built = build({"releases.json": text})
    assert listings(built) == {("v1.1.0", 12), ("v1.0.0", 1)}
    assert list(built.summary.projects) == ["acme/pump"]


@pytest.mark.parametrize("step", [1, -1])
def test_a_draft_never_replaces_a_release_and_a_prerelease_is_no_target(build, step):
    records = [
        record("v1.0.2", 20, prerelease=True),
        record("v1.0.1", 99, draft=True),
        record("v1.0.1", 12, published_at="2030-06-30T10:00:00Z"),
        record("v1.0.0", 1),
    ]
    built = build({"releases.json": json.dumps(records[::step])})
    assert listings(built) == {("v1.0.2", 20), ("v1.0.1", 12), ("v1.0.0", 1)}
    answer = built.graph.upgrade("1.0.0", "1.0")
    assert answer.headline.startswith("From v1.0.0 to v1.0.1,") and not any(
        "JSON" in note for note in answer.notes
    )
    assert built.of(20, "rg:release/rg:prerelease") == {True}


TAGS = [
    ("cli/v5.1.0", 30),
    ("api/v0.2.0", 20),
    ("cli/v5.0.0", 10),
    ("api/v0.1.0", 5),
    ("cli/v0.2.0", 2),
]


@pytest.mark.parametrize(
    "files",
    [
        {"all.json": json.dumps([record(*tag) for tag in TAGS])},
        {"CHANGELOG.md": "".join(f"## {tag}\n- Step (#{n})\n" for tag, n in TAGS)},
        {f"{tag.replace('/', '-')}.md": f"- Step (#{n})\n" for tag, n in TAGS},
    ],
    ids=["json", "headings", "names"],
)
def test_series_of_one_repository_are_kept_apart(pump, files):
    built = pump(files)
    joint = "-" if len(files) > 1 else "/"
    assert list(built.summary.projects) == ["acme/pump", "acme/pump#api"]
    assert [built.graph.contains(f"api{joint}v0.{n}.0", 20).status for n in (1, 2)] == [1, 0]
    assert built.graph.contains("0.2.0", 20, project="pump#api")[0].url == f"{URL}/pull/20"
    assert [row.prs for row in built.graph.upgrade("5.0.0", "5.1.0")] == [[30]]
    with pytest.raises(relgraph.RelgraphError, match="Only acme/pump#api lists #20"):
        built.graph.contains("5.1.0", 20)
    with pytest.raises(relgraph.RelgraphError, match="no tag 'chart-v5"):
        built.graph.contains("chart-v5.1.0", 30)


def test_packages_are_series_and_a_renamed_tag_is_none(pump):
    packages = {
        f"{name}/CHANGELOG.md": f"## 1.0.0\n- Starts the {name} (#{n})\n"
        for n, name in ((1, "cli"), (2, "hose"))
    }
    assert list(pump(packages).summary.projects) == ["acme/pump", "acme/pump#hose"]
    renamed = pump("## cli@1.1.0\n- A dial (#12)\n## v1.0.0\n- Begins (#1)\n")
    assert renamed.graph.contains("cli@1.1.0", 1).status == 0
