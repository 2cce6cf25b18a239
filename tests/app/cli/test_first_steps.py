"""What a newcomer reads: the help, the errors, a build's log and the first tables."""

import json

import pytest
from support import run, write_files

from relgraph.cli import relgraph as cli


def test_the_help_opens_with_the_main_commands_and_has_each_once():
    listed = run("--help").stdout.partition("The main ones:")[2].splitlines()
    names = [line.split()[0] for line in listed if line[2:3].isalpha() and line[0] == " "]
    assert names[:3] == ["status", "contains", "upgrade"] and sorted(names) == sorted(cli.commands)


@pytest.mark.parametrize("name", ["status", "build", "completion"])
def test_a_commands_help_ends_with_an_example(name):
    assert run(name, "--help").stdout.split("Example:")[1].split()[:2] == ["relgraph", name]


def test_with_no_graph_the_error_names_the_ways_to_get_one():
    result = run("status", "1.29")
    assert result.returncode == 2
    assert all(f"relgraph {way}" in result.stderr for way in ("demo", "fetch", "pull"))


def test_a_builds_log_is_short_and_says_what_to_try_next(tmp_path):
    link = "## 1.0.0\n\n- A valve ([#1](https://github.com/acme/p{}/pull/1))\n"
    write_files(tmp_path / "in", {f"p{n}/CHANGELOG.md": link.format(n) for n in range(30)})
    write_files(tmp_path / "in", {f"other{n}.md": "Nothing." for n in range(30)})
    log = run("build", "in", "--graph", "my graph").stderr.splitlines()
    assert len(log) <= 20 and log[-1].startswith("Next: `relgraph serve --graph 'my graph'`")
    assert any(line.startswith("27 more were skipped") for line in log)
    assert run("check", "in").stderr.count("Skipped ") == 30


def test_a_piped_table_has_every_cell_and_no_padding(sample):
    header, *rows = (
        sample.run("search", "endpoints", "--version", "1.29.6")
        .stdout.split("\n\n")[2]
        .splitlines()
    )
    assert len(rows) > 3 and {len(row.split("  ")) for row in rows} == {len(header.split("  "))}
    assert any("  -  " in row for row in rows)


@pytest.mark.parametrize(
    ("thing", "shown"),
    [
        (
            "124544",
            ["#124544 by @carlory (action required", "CephFS", "each line: v1.31.0 (2024-08-13)"],
        ),
        ("CVE-2024-5321", ["(medium, 6.1)", "1.29  affected  v1.29.0 to v1.29.6"]),
        ("v1.29.7", ["Released: 2024-07-16", "Go to: v1.29.13", "#126044 #125767"]),
        ("kubelet", ["Changes: ", "== Experts"]),
        ("SidecarContainers", ["== Its lifecycle", "1.29  beta"]),
        ("golang.org/x/net", ["== Changes of its version", "v0.13.0"]),
    ],
)
def test_show_prints_what_the_page_shows(sample, thing, shown):
    printed = sample.run("show", thing).stdout
    assert [part for part in shown if part not in printed] == [] and "DIRECTION" not in printed
    assert sample.run("show", thing, "--format", "markdown").returncode == 0


def test_show_still_gives_triples(sample):
    assert "in  pullRequest  Entry" in sample.run("show", 124544, "--triples").stdout
    row = json.loads(sample.run("show", 124544, "--format", "json").stdout)[0]
    assert list(row) == ["direction", "relation", "type", "value", "iri", "url", "sample"]
