"""What the docs show is promised, so their examples run."""

import re
import shlex
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support import COMMAND, ROOT, SAMPLE, run, write_files

from relgraph.cli import relgraph as cli
from relgraph.graph.linking.corrections_file import load_corrections
from relgraph.graph.readers import dialects
from relgraph.queries.sparql.results import Limits
from relgraph.queries.store.connection import Connection
from relgraph.web import create_app

PAGES = {
    path: path.read_text("utf-8")
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
    if path.name in ("README.md", "CHANGELOG.md") or path.parent.name == "docs"
}
JOB = "apiVersion: batch/v1beta1\nkind: CronJob\n"
# These need a network, a repository or a client. Their options are still checked.
NOT_RUN = re.compile(
    r"^(fetch|build|pull|push|serve|mcp|demo|completion)\b|--endpoint|--cluster|4f2a9c1e|\$\(|/etc/|…"
)
PLACEHOLDER = re.compile(r"\b(FROM|SOURCES|FILE|NAME)\b|^\w+$")


def blocks(language, page=""):
    texts = (text for path, text in PAGES.items() if path.name.startswith(page))
    return [one for text in texts for one in re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)]


def commands():
    lines = r"(?m)(?:^|\| |&& )relgraph ((?:'[^']*'|[^'#&\n])+)"
    found = [one for text in blocks("sh") for one in re.findall(lines, text)]
    found += [one for text in PAGES.values() for one in re.findall(r"`relgraph ([^`]+)`", text)]
    return sorted({one.strip() for one in found} - {"COMMAND --help"})


@pytest.mark.parametrize("command", commands())
def test_a_command_has_its_options_and_answers_from_the_sample(command, sample, monkeypatch):
    monkeypatch.setenv("RELGRAPH_GRAPH", str(sample.folder))
    name, *words = shlex.split(command)
    known = {flag for one in cli.commands[name].params for flag in one.opts}
    assert {word for word in words if re.fullmatch(r"--?[a-z-]+", word)} <= known
    if not (NOT_RUN.search(command) or PLACEHOLDER.search(command)):
        write_files(Path(), {"manifests/job.yaml": JOB})
        Path("clusters.csv").write_text("name,version\nprod,v1.29.6\n")
        result = run(name, *words, stdin=JOB)
        assert not re.search("(?m)^(relgraph:|Usage:)", result.stderr)
        assert result.stdout or "Wrote" in result.stderr


@pytest.mark.parametrize(
    "page", [path.name for path, text in PAGES.items() if "```console" in text]
)
def test_a_transcript_is_what_the_commands_print(page, sample, monkeypatch):
    monkeypatch.setenv("RELGRAPH_GRAPH", str(sample.folder))
    for language, name in (
        ("yaml", "manifests/flow.yaml"),
        ("csv", "teams.csv"),
        ("markdown", "CHANGELOG.md"),
    ):
        write_files(Path(), dict.fromkeys([name], "".join(blocks(language, page))))
    steps = re.split(r"(?m)^\$ relgraph ((?:'[^']*'|[^'\n])+)\n", "".join(blocks("console", page)))
    assert steps[1:] and not steps[0]
    for command, shown in zip(steps[1::2], steps[2::2], strict=True):
        result = subprocess.run(
            [*COMMAND, *shlex.split(command)],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        printed = re.sub(r"(?m)^Sample data: .*\n\n?", "", result.stdout)
        pattern = re.escape(shown).replace(re.escape("…\n"), ".*?").replace("…", ".*?")
        assert re.fullmatch(pattern, printed, re.S), f"{command}\n{printed}"


def test_every_page_is_in_the_manual():
    listed = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[ROOT / "README.md"]))
    assert listed == {path.name for path in ROOT.glob("docs/*.md")}


def test_the_python_example():
    write_files(Path(), {"manifests/job.yaml": JOB})
    Path("CHANGELOG").symlink_to(SAMPLE)
    (example,) = blocks("python", "graph")
    names = {}
    exec(example, names)
    assert [row.verdict for row in names["findings"]] == ["breaks"]
    assert Path("graph.ttl").stat().st_size and names["network"].edges


@pytest.mark.parametrize("text", blocks("toml"))
def test_a_corrections_file_is_read(text):
    rules = load_corrections(*write_files(Path(), {"fixes.toml": text}))
    assert rules.joins or rules.reverts or rules.histories


def test_the_dialect_example_reads_its_notes(build, monkeypatch):
    names = {}
    exec(*blocks("python", "development"), names)
    monkeypatch.setattr(
        dialects, "TEXT_DIALECTS", (*dialects.TEXT_DIALECTS, SimpleNamespace(**names))
    )
    built = build(*blocks("markdown", "development"), project="acme/pump")
    (row,) = built.graph.search("leak")
    assert (row.prs, row.kinds, row.components) == ([12], ["bug"], ["valve"])


@pytest.mark.parametrize("route", re.findall(r"(?m)^\| `(/\S+)`", PAGES[ROOT / "docs/pages.md"]))
def test_a_route_is_served(route, sample):
    address = route.replace("QUESTION", "stats").replace("KIND", "component")
    address = address.replace("version=", "version=1.29")
    client = create_app(Connection(sample.folder), Limits(), []).test_client()
    assert client.get(re.sub("=$", "=kubelet", address), follow_redirects=True).status_code == 200


def test_links_and_paths_lead_somewhere():
    for page, text in PAGES.items():
        for name, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", text)
        ):
            target = (page.parent / name).resolve() if name else page
            headings = re.findall(r"(?m)^#+ (.*)", PAGES.get(target, ""))
            anchors = {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings}
            assert target.exists() and (not anchor or anchor in anchors), (page.name, name, anchor)
        for name in re.findall(r"`((?:app|graph|queries|exports|tests|benchmarks)/[\w/.]*)`", text):
            assert (ROOT / name).exists(), (page.name, name)


def test_the_references_are_current():
    result = subprocess.run(
        [sys.executable, ROOT / "tools/reference.py", "--check"], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr


def test_the_study(sample, monkeypatch):
    monkeypatch.setenv("RELGRAPH_GRAPH", str(sample.folder))
    names = {}
    exec(*blocks("python", "research"), names)
    first = names["missed"].iloc[0]
    assert first["changes"] == len(
        sample.graph.search(component=first["component"], author=first["author"])
    )
    assert first["author"] in Path("missed.svg").read_text() and any(names["by_login"].values())
