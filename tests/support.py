"""Writes release notes in the real layout, and runs the product on them. All people are made up."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

import relgraph

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "app" / "sample"
COMMAND = [sys.executable, "-m", "relgraph"]
PULL = "https://github.com/kubernetes/kubernetes/pull/"
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
_NUMBER = f"<{PULL}126044> rg:number ?n"
NAMING_THE_GRAPH = [
    f"SELECT ?n FROM <urn:relgraph:graph> {{ {_NUMBER} }}",
    f"SELECT ?n {{ GRAPH <urn:relgraph:graph> {{ {_NUMBER} }} }}",
    f"prefix r: <urn:relgraph:> select ?n from named r:graph {{ graph r:graph {{ {_NUMBER} }} }}",
    f"SELECT ?n {{ GRAPH ?g {{ {_NUMBER} }} FILTER (?g = <urn:relgraph:graph>) }}",
]
HOSTILE = (
    "Kubelet: <script>window.hacked=1</script> </script><img src=x onerror=window.hacked=1> "
    "[click](javascript:window.hacked=1) ![p](https://example.invalid/p.png) "
    '{{ 7*7 }} {% raw %} \x1b[31mred href "quoted" \\ | end'
)


def credit(number, author="test-ann", sigs=None):
    suffix = f" [SIG {sigs}]" if sigs else ""
    return f"([#{number}]({PULL}{number}), [@{author}](https://github.com/{author})){suffix}"


def note(text, number, author="test-ann", sigs=None):
    return f"- {text} {credit(number, author, sigs)}"


def release(version, *notes, kind="Bug or Regression", more=""):
    body = "\n".join(notes)
    return f"# {version}\n\n## Changes by Kind\n\n### {kind}\n\n{body}\n\n{more}\n"


def advisory(cve, affected, fixed):
    def bullets(versions):
        return "\n".join(f"  - kubelet {version}" for version in versions)

    return (
        f"## Important Security Information\n\n### {cve}: A made-up flaw\n\nIt does harm.\n\n"
        f"**Affected Versions**:\n{bullets(affected)}\n\n**Fixed Versions**:\n{bullets(fixed)}\n\n"
        "**CVSS Rating:** High (8.1) [CVSS:3.1/AV:N/AC:L](https://example.invalid)\n"
    )


def history(*listings):
    """Each listing is (version, text, number) or (version, text, number, author), or a version."""
    listings = [(one,) if isinstance(one, str) else one for one in listings]
    versions = dict.fromkeys(listing[0] for listing in listings)
    return "".join(
        release(v, *(note(*rest) for version, *rest in listings if version == v and rest))
        for v in versions
    )


def dates(**days):
    """`dates(v1_30_0="2024-04-17")`."""
    return json.dumps(
        {"versions": {name[1:].replace("_", "."): {"date": day} for name, day in days.items()}}
    )


def osv(identifier, events, *aliases, module="k8s.io/kubernetes", **more):
    """Events are written as `i0 f1.29.3 i1.30.0 l1.30.2`: introduced, fixed and last affected."""
    names = {"i": "introduced", "f": "fixed", "l": "last_affected"}
    ranges = [{"type": "SEMVER", "events": [{names[one[0]]: one[1:]} for one in events.split()]}]
    affected = [{"package": {"ecosystem": "Go", "name": module}, "ranges": ranges}]
    record = {"id": identifier, "aliases": aliases, "summary": f"The flaw of {identifier}"}
    return json.dumps(
        record | {"modified": "2030-01-01T00:00:00Z", "affected": affected} | more, indent=1
    )


def write_files(folder, files):
    paths = []
    for name, content in (files if isinstance(files, dict) else {"notes.md": files}).items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        paths.append(path)
    return paths


def run(*arguments, stdin=None, **options):
    given = {"input": stdin} if stdin is not None else {"stdin": subprocess.DEVNULL}
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **given, **options)


def interruptible(*arguments):
    """Starts the command. Tests that a shell runs in the background inherit an ignored SIGINT."""
    return subprocess.Popen(
        [*COMMAND, *arguments],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


class Built:
    def __init__(self, sources, folder, **options):
        self.folder = folder
        self.summary = relgraph.build(sources, folder, **options)
        self.graph = relgraph.open(folder)

    def run(self, *arguments, **options):
        return run(*arguments, "--graph", self.folder, **options)

    def rows(self, query):
        return [tuple(row.values()) for row in self.graph.sparql(query)]

    def of(self, number, path):
        """The values at the end of a property path from the entries of a PR."""
        query = f"SELECT ?v {{ ?pr rg:number {number} . ?e rg:pullRequest ?pr ; {path} ?v }}"
        return {value for (value,) in self.rows(query)}

    def count(self, kind):
        return self.rows(f"SELECT (COUNT(*) AS ?n) {{ ?x a rg:{kind} }}")[0][0]

    def picks(self):
        return set(self.rows("SELECT ?p ?o { [] rg:number ?p ; rg:cherryPickOf/rg:number ?o }"))

    def diagnostics(self):
        return set(self.rows("SELECT ?code ?line { [] rg:code ?code ; rg:sourceLine ?line }"))

    def stored(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}


def need(*programs):
    """The path of a program, or a skip; in CI, a failure."""
    for program in programs:
        if found := shutil.which(program):
            return found
    missing = pytest.fail if os.environ.get("RELGRAPH_REQUIRE_TOOLS") else pytest.skip
    return missing(f"{programs[0]} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


@contextmanager
def serving(folder, *options):
    command = [*COMMAND, "serve", "--port", "0", "--graph", str(folder), *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
        finally:
            process.kill()


# With the sample, these give a graph every class and property that reverts and advisories have.
EVERY_FACT = {
    "warnings.md": release(
        "v1.33.0",
        note("Promoted FastPump to beta, and enabled it by default.", 131100),
        note("NONE", 131103),
        note("Fixed a 1.32 regression on Windows, caused by #128533.", 131101),
        note("Bumped golang.org/x/net to v0.40.0 to fix CVE-2030-1002.", 131102),
        more=f"## Known Issues\n\n### FastPump stalls\n\nThe feature was [reverted to alpha]({PULL}131200) in 1.33.1.\n",
    ),
    "later.json": dates(v1_33_0="2025-04-23", v1_33_1="2025-05-15"),
    "own.json": osv("GO-2030-0001", "i0 f1.29.2", "CVE-2030-1001", "GHSA-aaaa-bbbb-cccc"),
    "net.json": osv("GO-2030-0002", "i0.1.0 l0.24.0", module="golang.org/x/net"),
}


def drawn_nodes(page):
    """What the canvas has, with what the scene says of each."""
    return page.evaluate(
        "nodes.get().map((one) => ({ ...scene.nodes.find(({ id }) => id === one.id), ...one }))"
    )


def origins(answer, **wanted):
    return [row.prs[0] for row in answer if all(getattr(row, k) == v for k, v in wanted.items())]
