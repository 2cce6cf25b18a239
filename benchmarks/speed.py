"""Times whole relgraph processes beside rdflib, on a folder of Kubernetes changelogs.

    python benchmarks/speed.py FOLDER [builds] [commands] [status] [lookups] [scale] [serve] [view]

With no part named, all run. `view` needs Chromium on the PATH. Linux and macOS only. `--also` times
a build with these further sources, each a path or `--git=PATH`. `--baseline PYTHON` also times the
build, commands and server of another relgraph's environment.
"""

import argparse
import gzip
import json
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import many_tags
import psutil
import requests

import relgraph

RELGRAPH = [sys.executable, "-m", "relgraph"]
RDFLIB = """import sys, rdflib
graph = rdflib.Graph().parse(sys.argv[1], format="nt")
for query in sys.argv[2:]:
    list(graph.query(query, initNs={"rg": "urn:relgraph:vocab:"}))"""
BULK_LOAD = """import sys, tempfile, pyoxigraph
with tempfile.TemporaryDirectory() as folder:
    pyoxigraph.Store(folder).bulk_load(path=sys.argv[1], lenient=True)"""
WITHOUT_LOOKUPS = """from relgraph.cli import main
from relgraph.queries.store.session import Session
Session.lookups = None
main()"""
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def seconds_of(command: list[object], repeats: int = 3) -> float:
    """The median wall time of a process."""
    return in_turns(command, rounds=repeats)[0]


def cost(command: list[object], watch_memory: bool = True) -> Cost:
    """The peak memory is of all its processes together, with shared pages counted in each."""
    start, peak = time.perf_counter(), 0
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet)
    while watch_memory and process.poll() is None:
        with suppress(psutil.Error):
            own = psutil.Process(process.pid)
            family = (own, *own.children(recursive=True))
            peak = max(peak, sum(one.memory_info().rss for one in family))
        time.sleep(0.1)
    if process.wait() not in (0, 1):
        sys.exit(f"Failed: {command}")
    return Cost(time.perf_counter() - start, peak / 2**20)


def in_turns(*commands: list[object], rounds: int = 21) -> list[float]:
    """Median times of commands that alternate, so that a busy spell slows them all alike."""
    times = [
        [cost(command, watch_memory=False).seconds for command in commands] for _ in range(rounds)
    ]
    return list(map(statistics.median, zip(*times, strict=True)))


def _print_growth(name: str, *asked: list[object]) -> None:
    small, large = in_turns(*([*RELGRAPH, *arguments] for arguments in asked), rounds=7)
    print(f"  {name}: {large:.2f} s ({large / small:.1f} times)")


@contextmanager
def serving(command: list[str], folder: Path) -> Iterator[str]:
    arguments = [*command, "serve", "--port", "0", "--graph", str(folder)]
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+/", server.stderr.readline())[0]
        finally:
            server.kill()


class Bench:
    def __init__(
        self, source: Path, scratch: Path, also: Sequence[str] = (), baseline: str | None = None
    ) -> None:
        self.also, self.baseline = also, baseline
        self.source, self.scratch, self.folder = source, scratch, scratch / "graph"
        self.build = self.time_build([source], self.folder, repeats=3)
        self.graph = relgraph.open(self.folder)
        # What to ask comes from the data, so that any folder will do.
        self.pr = self.one("SELECT (MAX(?n) AS ?x) { [] rg:cherryPickOf [] ; rg:number ?n }")
        self.version = next(
            row.release for row in self.graph.backports(self.pr) if row.pr == self.pr
        )
        self.point_query = (
            f"SELECT ?text {{ ?pr rg:number {self.pr} . [] rg:pullRequest ?pr ; rg:text ?text }}"
        )

    def one(self, query: str) -> object:
        return self.graph.sparql(query)[0]["x"]

    def busiest(self, path: str) -> object:
        return self.one(
            f"SELECT ?x {{ [] a rg:Change ; {path} ?x }} GROUP BY ?x ORDER BY DESC(COUNT(*)) "
            "LIMIT 1"
        )

    @staticmethod
    def time_build(
        sources: list[object], folder: Path, repeats: int = 1, program: list[str] = RELGRAPH
    ) -> Cost:
        costs = []
        for _ in range(repeats):
            # An unchanged graph would keep its index.
            shutil.rmtree(folder, ignore_errors=True)
            costs.append(cost([*program, "build", *sources, "--graph", folder]))
        return sorted(costs)[len(costs) // 2]

    def point_questions(self) -> dict[str, list[object]]:
        project = ["--project", "kubernetes/kubernetes"]
        return {
            "backports": ["backports", self.pr, *project],
            "contains": ["contains", self.version, self.pr, *project],
            "search": ["search", "endpoints", "controller", *project],
            "search, a symptom": ["search", "pods stay terminating after the node has rebooted"],
            "search --version": [
                "search",
                "pods stay terminating",
                "--version",
                self.version,
                *project,
            ],
            "point query": ["sparql", self.point_query],
        }

    @cached_property
    def triples(self) -> Path:
        path = self.scratch / "graph.nt"
        path.write_bytes(gzip.decompress(next(self.folder.glob("*.nt.gz")).read_bytes()))
        return path

    @cached_property
    def baseline_graph(self) -> tuple[list[str], Path]:
        program, folder = [self.baseline, "-m", "relgraph"], self.scratch / "baseline"
        self.time_build([self.source], folder, program=program)
        return program, folder

    def builds(self) -> None:
        programs = [RELGRAPH, *([[self.baseline, "-m", "relgraph"]] if self.baseline else [])]
        rounds = [
            [
                cost([sys.executable, "-c", BULK_LOAD, self.triples]),
                *(
                    self.time_build([self.source], self.scratch / "again", 1, one)
                    for one in programs
                ),
            ]
            for _ in range(3)
        ]
        floor, ours, *others = (
            Cost(statistics.median(one.seconds for one in own), max(one.megabytes for one in own))
            for own in zip(*rounds, strict=True)
        )
        count = json.loads((self.folder / "manifest.json").read_text())["triples"]
        print(f"bulk load of {count:,} triples: {floor.seconds:.1f} s")
        for name, build in zip(("build", "the baseline's build"), (ours, *others), strict=False):
            print(
                f"{name}: {build.seconds:.1f} s, {build.megabytes:.0f} MB; "
                f"{build.seconds / floor.seconds:.1f} times the bulk load"
            )
        if self.also:
            whole = self.time_build([self.source, *self.also], self.scratch / "whole")
            print(f"build, every source: {whole.seconds:.1f} s, {whole.megabytes:.0f} MB")

    def commands(self) -> None:
        lines = [row.newest for row in self.graph.stats().tables["lines"].rows]
        page = ["-o", self.scratch / "page.html"]
        sig, component = self.busiest("rg:sig/rg:name"), self.busiest("rg:component/rg:name")
        larger = {
            "upgrade, three minors": ["upgrade", lines[0], lines[-1]],
            "report, busiest SIG": ["report", "sig", sig, *page],
            "report, busiest component": ["report", "component", component, *page],
            "report, busiest author": [
                "report",
                "author",
                self.busiest("rg:originalAuthor/rg:login"),
                *page,
            ],
            "ranking of authors": ["report", "author", *page],
            "view, family": ["view", self.pr, *page],
            "view, busiest SIG": ["view", f"sig/{sig}", *page],
            "view, 500 nodes": ["view", f"sig/{sig}", "--max-nodes", 500, *page],
            "view, overview": ["view", *page],
            "gaps": ["gaps"],
            "path": ["path", f"@{self.busiest('rg:originalAuthor/rg:login')}", self.pr],
            "stats": ["stats"],
        }
        # rdflib's cheapest query stands for them all, which flatters the baseline.
        asked = self.point_questions() | larger
        baseline, *times = in_turns(
            [sys.executable, "-c", RDFLIB, self.triples, self.point_query],
            *([*RELGRAPH, *arguments, "--graph", self.folder] for arguments in asked.values()),
            rounds=5,
        )
        print(f"rdflib, to load them and ask a point query: {baseline:.1f} s")
        for name, seconds in zip(asked, times, strict=True):
            print(f"{name}: {seconds:.2f} s, {baseline / seconds:.1f} times faster")
        for name, arguments in asked.items() if self.baseline else ():
            program, folder = self.baseline_graph
            ours, theirs = in_turns(
                [*RELGRAPH, *arguments, "--graph", self.folder],
                [*program, *arguments, "--graph", folder],
            )
            print(f"{name}: {ours / theirs:.2f} of the baseline's time")

    def status(self) -> None:
        """On a graph with every source. The fleet runs patches of the newest lines."""
        folder = self.scratch / "whole"
        self.time_build([self.source, *self.also], folder)
        lines = [row.newest for row in self.graph.stats().tables["lines"].rows]
        ends = [newest.rpartition(".") for newest in lines]
        patches = [f"{line}.{n}" for line, _, last in ends for n in range(int(last) + 1)]
        fleet = [f"c{n}={one}" for n, one in enumerate(random.Random(1).choices(patches, k=200))]
        asked = ["cves", self.version], ["status", self.version], ["status", *fleet]
        cves, one, many = in_turns(*([*RELGRAPH, *own, "--graph", folder] for own in asked))
        print(f"status: {one:.2f} s, {one / cves:.2f} times cves")
        print(f"status of 200 clusters: {many:.2f} s, {many / one:.1f} times that of one")

    def lookups(self) -> None:
        """Each of these commands reads only one of the two lookup tables."""
        for table, arguments in (
            ("changes and entries", ["search", "--kind", "bug"]),
            ("labels", ["view", "-o", self.scratch / "page.html"]),
            ("labels", ["stats"]),
        ):
            programs = RELGRAPH, [sys.executable, "-c", WITHOUT_LOOKUPS]
            asked = ([*program, *arguments, "--graph", self.folder] for program in programs)
            fast, slow = in_turns(*asked, rounds=9)
            print(f"the table of {table} makes {arguments[0]} {slow / fast:.1f} times faster")

    def scale(self) -> None:
        sources = [self.source, *(f"acme/copy{n}={self.varied_copy(n)}" for n in range(1, 10))]
        folder = self.scratch / "large"
        build = self.time_build(sources, folder)
        print(
            f"ten times the data: build {build.seconds:.0f} s "
            f"({build.seconds / self.build.seconds:.1f} times), "
            f"{build.megabytes:.0f} MB ({build.megabytes / self.build.megabytes:.1f} times)"
        )
        for name, arguments in self.point_questions().items():
            _print_growth(
                name, [*arguments, "--graph", self.folder], [*arguments, "--graph", folder]
            )
        for shape in many_tags.SHAPES:
            asked = []
            for tags in (200, 2000):
                home = self.scratch / f"{shape} {tags}"
                sources, ends = many_tags.write(home, shape, tags)
                self.time_build([*sources], home / "graph")
                asked.append(["upgrade", *ends, "--graph", home / "graph"])
            _print_growth(f"upgrade, 2,000 tags against 200, {shape}", *asked)

    def varied_copy(self, number: int) -> Path:
        """The notes under another repository's name, with a third of their long words respelt."""

        def respell(word: re.Match[str]) -> str:
            chance = random.Random(f"{number}{word[0]}")
            return word[0] + chance.choice("kqxz") if chance.random() < 0.33 else word[0]

        target = self.scratch / f"copy{number}"
        for path in (path for path in self.source.rglob("*") if path.is_file()):
            lines = (
                path.read_text("utf-8")
                .replace("kubernetes/kubernetes", f"acme/copy{number}")
                .split("\n")
            )
            varied = (
                line if line.startswith("#") else re.sub(r"(?<= )[a-z]{6,}(?= )", respell, line)
                for line in lines
            )
            copy = target / path.relative_to(self.source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text("\n".join(varied), "utf-8")
        return target

    def serve(self) -> None:
        with serving(RELGRAPH, self.folder) as url:
            self.warm_pages(url)
        with serving(RELGRAPH, self.folder) as url:
            ours = self.crowd(url)
        if self.baseline:
            with serving(*self.baseline_graph) as url:
                print(f"  {ours / self.crowd(url):.2f} of the baseline's median")

    def warm_pages(self, url: str) -> None:
        """An unused parameter makes a page new to the server, which still has the changes."""
        lines = [row.newest for row in self.graph.stats().tables["lines"].rows]
        sig, page = self.busiest("rg:sig/rg:name"), ["-o", self.scratch / "page.html"]
        for path, arguments in {
            f"ask/contains?version={self.version}&pr={self.pr}": [
                "contains",
                self.version,
                self.pr,
            ],
            "search?q=endpoints+controller": ["search", "endpoints", "controller"],
            f"ask/upgrade?from={lines[0]}&to={lines[-1]}": ["upgrade", lines[0], lines[-1]],
            f"report/sig?name={sig}": ["report", "sig", sig],
            f"view?thing=sig/{sig}": ["view", f"sig/{sig}"],
        }.items():
            cold = seconds_of([*RELGRAPH, *arguments, *page, "--graph", self.folder], 5)
            requests.get(url + path).raise_for_status()
            again, anew = (
                statistics.median(
                    requests.get(url + path + suffix.format(n)).elapsed.total_seconds()
                    for n in range(5)
                )
                for suffix in ("", "&unused={}")
            )
            print(
                f"warm {arguments[0]}: {again / cold:.3f} of the cold {cold:.2f} s; worked out "
                f"anew, {anew / cold:.2f}"
            )

    def crowd(self, url: str) -> float:
        """20 clients and a runaway query. No two requests are the same, so no page is reused."""
        prs = self.graph.sparql("SELECT ?n { [] rg:cherryPickOf [] ; rg:number ?n } ORDER BY ?n")
        names = self.graph.sparql("SELECT ?n { [] a rg:Component ; rg:name ?n } ORDER BY ?n")

        def asked(turn: int) -> list[tuple[str, dict[str, object]]]:
            pr = prs[-1 - turn % len(prs)]["n"]
            symptom = ("panic", "leak", "timeout", "regression")[turn // len(names) % 4]
            return [
                ("sparql", {"query": self.point_query.replace(str(self.pr), str(pr))}),
                ("ask/contains", {"version": self.version, "pr": pr}),
                ("node", {"thing": pr}),
                ("search", {"q": f"{names[turn % len(names)]['n']} {symptom}"}),
            ]

        def client(number: int) -> list[requests.Response]:
            own = (one for turn in range(8) for one in asked(8 * number + turn))
            return [requests.get(url + path, query, timeout=120) for path, query in own]

        with ThreadPoolExecutor(21) as pool:
            runaway = pool.submit(requests.get, f"{url}sparql", {"query": RUNAWAY})
            replies = [reply for own in pool.map(client, range(20)) for reply in own]
        times = sorted(reply.elapsed.total_seconds() for reply in replies)
        print(
            f"serve, 20 clients: statuses {dict(Counter(one.status_code for one in replies))}, "
            f"median {statistics.median(times):.2f} s, slowest {times[-1]:.1f} s; the runaway: "
            f"{runaway.result().text.strip()}"
        )
        return statistics.median(times)

    def view(self) -> None:
        """From navigation to the first frame that shows the nodes at rest."""
        from playwright.sync_api import sync_playwright
        from pyvis.network import Network

        html = self.graph.view(f"sig/{self.busiest('rg:sig/rg:name')}", max_nodes=500)
        scene = json.loads(re.search(r'id="scene"[^>]*>(.*?)</script>', html, re.S)[1])
        stock = Network(cdn_resources="in_line")
        for node in scene["nodes"]:
            stock.add_node(node["id"], label=node["label"])
        for edge in scene["edges"]:
            stock.add_edge(edge["from"], edge["to"])
        pages = {
            "relgraph": (html, "document.body?.dataset.ready"),
            "stock pyvis": (
                stock.generate_html(),
                "document.getElementById('loadingBar')?.style.opacity === '0'",
            ),
        }
        seconds = {}
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
            )
            for name, (content, ready) in pages.items():
                path = self.scratch / "view.html"
                path.write_text(content, "utf-8")
                times = []
                for _ in range(3):
                    page = browser.new_page()
                    page.route("http*://**", lambda route: route.abort())
                    page.goto(path.as_uri(), wait_until="commit")
                    page.wait_for_function(ready, timeout=300_000)
                    times.append(page.evaluate("performance.now()") / 1000)
                    page.close()
                seconds[name] = statistics.median(times)
        ours, theirs = seconds.values()
        print(
            f"view of {len(scene['nodes'])} nodes: {ours:.2f} s; stock pyvis {theirs:.1f} s; "
            f"{theirs / ours:.0f} times sooner"
        )


if __name__ == "__main__":
    all_parts = ["builds", "commands", "status", "lookups", "scale", "serve", "view"]
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*")
    parser.add_argument("--also", action="append", default=[])
    parser.add_argument("--baseline")
    given = parser.parse_args()
    if set(given.parts) - set(all_parts):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(given.folder, Path(temporary), given.also, given.baseline)
        for part in given.parts or all_parts:
            getattr(bench, part)()
