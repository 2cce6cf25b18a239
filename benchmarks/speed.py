"""Times whole relgraph processes beside rdflib, on a folder of Kubernetes changelogs.

    python benchmarks/speed.py FOLDER [commands] [scale] [serve] [view]

With no part named, all run. `view` needs Chromium on the PATH. Linux and macOS only.
"""

import gzip
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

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
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i }"


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost(command: list[object], repeats: int = 3) -> Cost:
    """The median wall time and the peak memory of a process."""
    times, peak = [], 0.0
    for _ in range(repeats):
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        times.append(time.perf_counter() - start)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            sys.exit(f"Failed: {command}")
        peak = max(peak, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
    return Cost(statistics.median(times), peak)


def in_turns(*commands: list[object]) -> list[float]:
    """Median times of commands that alternate, so that a busy spell slows them all alike."""
    rounds = [[cost(command, 1).seconds for command in commands] for _ in range(21)]
    return list(map(statistics.median, zip(*rounds, strict=True)))


class Bench:
    def __init__(self, source: Path, scratch: Path) -> None:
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
    def time_build(sources: list[object], folder: Path, repeats: int) -> Cost:
        costs = []
        for _ in range(repeats):
            # An unchanged graph would keep its index.
            shutil.rmtree(folder, ignore_errors=True)
            costs.append(cost([*RELGRAPH, "build", *sources, "--graph", folder], 1))
        return sorted(costs)[len(costs) // 2]

    def point_questions(self) -> dict[str, list[object]]:
        project = ["--project", "kubernetes/kubernetes"]
        return {
            "backports": ["backports", self.pr, *project],
            "contains": ["contains", self.version, self.pr, *project],
            "search": ["search", "endpoints", "controller", *project],
            "point query": ["sparql", self.point_query],
        }

    def commands(self) -> None:
        triples = self.scratch / "graph.nt"
        triples.write_bytes(gzip.decompress(next(self.folder.glob("*.nt.gz")).read_bytes()))
        load = cost([sys.executable, "-c", RDFLIB, triples])
        asked = cost([sys.executable, "-c", RDFLIB, triples, self.point_query])
        floor = cost([sys.executable, "-c", BULK_LOAD, triples])
        count = json.loads((self.folder / "manifest.json").read_text())["triples"]
        print(
            f"{count:,} triples. rdflib: load {load.seconds:.1f} s, {load.megabytes:.0f} MB; load "
            f"and point query {asked.seconds:.1f} s"
        )
        print(
            f"build: {self.build.seconds:.1f} s, {self.build.megabytes:.0f} MB; "
            f"{self.build.seconds / load.seconds:.2f} "
            f"of rdflib's load; {self.build.seconds / floor.seconds:.1f} times the bulk load of "
            f"{floor.seconds:.1f} s"
        )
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
        }
        # rdflib's cheapest query stands for them all, which flatters the baseline.
        for name, arguments in (self.point_questions() | larger).items():
            seconds = cost([*RELGRAPH, *arguments, "--graph", self.folder], 5).seconds
            print(f"{name}: {seconds:.2f} s, {asked.seconds / seconds:.1f} times faster")

    def scale(self) -> None:
        sources = [self.source, *(f"acme/copy{n}={self.varied_copy(n)}" for n in range(1, 10))]
        folder = self.scratch / "large"
        build = self.time_build(sources, folder, repeats=1)
        print(
            f"ten times the data: build {build.seconds:.0f} s "
            f"({build.seconds / self.build.seconds:.1f} times), "
            f"{build.megabytes:.0f} MB ({build.megabytes / self.build.megabytes:.1f} times)"
        )
        for name, arguments in self.point_questions().items():
            small, large = (
                cost([*RELGRAPH, *arguments, "--graph", graph], 7).seconds
                for graph in (self.folder, folder)
            )
            print(f"  {name}: {large:.2f} s ({large / small:.1f} times)")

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
        command = [*RELGRAPH, "serve", "--port", "0", "--graph", str(self.folder)]
        with (
            subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server,
            ThreadPoolExecutor(21) as pool,
        ):
            try:
                url = re.search(r"http://\S+/", server.stderr.readline())[0]
                asked = [
                    ("sparql", {"query": self.point_query}),
                    ("ask/contains", {"version": self.version, "pr": self.pr}),
                    ("node", {"thing": self.pr}),
                    ("search", {"q": "endpoints controller"}),
                ]
                runaway = pool.submit(requests.get, f"{url}sparql", {"query": RUNAWAY})

                def client(_: int) -> list[requests.Response]:
                    return [
                        requests.get(url + path, query, timeout=120) for path, query in asked * 8
                    ]

                replies = [reply for own in pool.map(client, range(20)) for reply in own]
                times = sorted(reply.elapsed.total_seconds() for reply in replies)
                print(
                    "serve, 20 clients: statuses "
                    f"{dict(Counter(reply.status_code for reply in replies))}, median "
                    f"{statistics.median(times):.2f} s, slowest {times[-1]:.1f} s; the runaway: "
                    f"{runaway.result().text.strip()}"
                )
            finally:
                server.kill()

    def view(self) -> None:
        """From navigation to the first frame that shows the nodes at rest."""
        from playwright.sync_api import sync_playwright
        from pyvis.network import Network

        html = self.graph.view(f"sig/{self.busiest('rg:sig/rg:name')}", max_nodes=500)
        scene = json.loads(re.search(r'id="scene">(.*?)</script>', html, re.S)[1])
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
    all_parts = ["commands", "scale", "serve", "view"]
    if len(sys.argv) < 2 or set(sys.argv[2:]) - set(all_parts):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        bench = Bench(Path(sys.argv[1]), Path(temporary))
        for part in sys.argv[2:] or all_parts:
            getattr(bench, part)()
