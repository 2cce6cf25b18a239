"""Times `site` beside a build, and `pull` beside pyoxigraph's bulk load.

    python benchmarks/publishing.py SOURCE...

Each source is what `relgraph build` takes. The first answer is the graph's `contains` for a PR.
"""

import gzip
import shutil
import statistics
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from speed import BULK_LOAD, RELGRAPH, cost

import relgraph


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


def time_site(sources: list[str], graph: Path, site: Path) -> None:
    build = cost([*RELGRAPH, "build", *sources, "--graph", graph])
    written = cost([*RELGRAPH, "site", "-o", site, "--graph", graph])
    files = [path for path in site.rglob("*") if path.is_file()]
    print(
        f"site: {written.seconds:.0f} s and {written.megabytes:.0f} MB of memory; "
        f"{written.seconds / build.seconds:.1f} times the build's {build.seconds:.0f} s\n"
        f"{len(files):,} files, {sum(one.stat().st_size for one in files) / 1e6:.0f} MB; the "
        f"largest page of a change {max(p.stat().st_size for p in site.glob('pr/*')) / 1e3:.0f} kB"
    )


def time_pull(graph: Path, site: Path, scratch: Path) -> None:
    data, triples = next(site.glob("graph/*.gz")), scratch / "graph.nt"
    triples.write_bytes(gzip.decompress(data.read_bytes()))
    query = "SELECT * { [] rg:release/rg:version ?v ; rg:pullRequest ?pr } LIMIT 1"
    (asked,) = relgraph.open(graph).sparql(query)
    rounds, pulled = [], ["--graph", scratch / "pulled"]
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for _ in range(3):
            shutil.rmtree(pulled[1], ignore_errors=True)
            commands = (
                [sys.executable, "-c", BULK_LOAD, triples],
                [*RELGRAPH, "pull", f"http://127.0.0.1:{server.server_port}/", *pulled],
                [*RELGRAPH, "contains", asked["v"], asked["pr"], *pulled],
            )
            load, *ours = (cost(one, watch_memory=False).seconds for one in commands)
            rounds.append((load, sum(ours)))
    load, ours = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"from a pull of {data.stat().st_size / 1e6:.1f} MB to an answer: {ours:.1f} s; "
        f"{ours / load:.2f} times the bulk load's {load:.1f} s"
    )


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        folders = Path(temporary, "graph"), Path(temporary, "site")
        time_site(sys.argv[1:], *folders)
        time_pull(*folders, Path(temporary))
