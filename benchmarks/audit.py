"""Scores `audit` against what real binaries accept, and times it.

python benchmarks/audit.py GRAPH DATA [--misses] [--tables FOLDER]

GRAPH is built from the changelogs and DATA/lifecycle. FOLDER has other flags-accepted.tsv and
gates-accepted.tsv than DATA/reference, such as `benchmarks/ask_binaries.py` writes.
"""

import csv
import gzip
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from speed import RELGRAPH, in_turns, seconds_of

import relgraph

_MANIFESTS = 10_000


class Case(NamedTuple):
    start: str
    end: str
    name: str
    # A whole file that uses it.
    text: str
    works: bool


def _table(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def _before(version: str) -> str:
    return f"1.{int(version.split('.')[1]) - 1}"


def flags(tables: Path) -> Iterator[Case]:
    """Each flag that a binary accepts, against each later binary."""
    for row in _table(tables / "flags-accepted.tsv"):
        versions, name = list(row)[2:], f"--{row['flag']}"
        for index, start in enumerate(versions):
            for end in versions[index + 1 :] if row[start] == "y" else ():
                yield Case(start, end, name, f"{row['component']} {name}=\n", row[end] == "y")


def gates(tables: Path) -> Iterator[Case]:
    """Each gate, on and off."""
    for row in _table(tables / "gates-accepted.tsv"):
        for value in ("true", "false"):
            works = row["state"] in ("settable", f"locked-{value}")
            text = f"kubelet --feature-gates={row['gate']}={value}\n"
            yield Case(_before(row["version"]), row["version"], row["gate"], text, works)


def apis(data: Path) -> Iterator[Case]:
    """Each API in each line from 1.22 on. OpenAPI overrules a removal that was only planned."""
    for row in _table(data / "reference/api-lifecycle.tsv"):
        came, planned, last = (
            int((row[key] or "1.0").split(".")[1])
            for key in ("introduced", "removed_declared", "last_in_openapi_1.28_to_1.36")
        )
        # These are sent to and from the server, and never served.
        is_message = row["apiVersion"].startswith(("admission.", "apidiscovery."))
        gone = 99 if is_message else last + 1 if last else planned or 99
        text = f"apiVersion: {row['apiVersion']}\nkind: {row['kind']}\n"
        for minor in range(max(came, 22), 37):
            name = f"{row['apiVersion']} {row['kind']}"
            yield Case(f"1.{minor - 1}", f"1.{minor}", name, text, minor < gone)


def metrics(data: Path) -> Iterator[Case]:
    """Whatever a real API server exports must not be said to break in its own version."""
    for scrape in sorted(data.glob("clusters/*/1.*/*.metrics.gz")):
        line, text = scrape.parent.name, gzip.decompress(scrape.read_bytes()).decode()
        for name in re.findall(r"(?m)^# TYPE (\w+)", text):
            yield Case(_before(line), line, name, f"expr: {name}\n", True)


def judged(graph: relgraph.Graph, cases: list[Case]) -> Iterator[tuple[Case, Any]]:
    """Each case with its row, if it gets one."""
    for start, end in dict.fromkeys(case[:2] for case in cases):
        own = [case for case in cases if case[:2] == (start, end)]
        with tempfile.TemporaryDirectory() as folder:
            for index, case in enumerate(own):
                Path(folder, str(index)).write_text(case.text)
            rows = {(Path(row.file).name, row.name): row for row in graph.audit(start, end, folder)}
        yield from ((case, rows.get((str(index), case.name))) for index, case in enumerate(own))


def score(graph: relgraph.Graph, what: str, cases: list[Case], misses: bool) -> None:
    counts: Counter[tuple[bool, str]] = Counter()
    for case, row in judged(graph, cases):
        verdict = row.verdict if row else "no row"
        counts[case.works, verdict] += 1
        if misses and (verdict in ("breaks", "review") if case.works else verdict != "breaks"):
            state = "works" if case.works else "fails"
            print(f"  {state} {verdict} {case.end} {case.text!r} {row and row.evidence}")
    for works, label in ((True, "work"), (False, "fail")):
        found = {verdict: n for (state, verdict), n in counts.most_common() if state == works}
        total = sum(found.values())
        shares = ", ".join(f"{n:,} {verdict} ({n / total:.1%})" for verdict, n in found.items())
        print(f"{what}: {total:,} {label}: {shares}")


def speed(folder: Path, data: Path) -> None:
    """The manifests are those of a rendered chart, over and over."""
    chart = next(data.glob("clusters/*/helm-rendered-*.yaml"))
    documents = [one for one in chart.read_text().split("\n---\n") if "kind:" in one]
    many = [documents[index % len(documents)] for index in range(_MANIFESTS)]
    with tempfile.TemporaryDirectory() as name:
        Path(name, "apart").mkdir()
        for index, text in enumerate(many):
            Path(name, "apart", f"{index}.yaml").write_text(text)
        Path(name, "together.yaml").write_text("\n---\n".join(many))
        audit = [*RELGRAPH, "audit", "--graph", folder, "1.28", "1.31"]
        for path in (Path(name, "apart"), Path(name, "together.yaml")):
            print(f"{_MANIFESTS:,} manifests {path.stem}: {seconds_of([*audit, path]):.1f} s")
    contains = [*RELGRAPH, "contains", "--graph", folder, "v1.29.7", "125767"]
    for path in (chart, *data.glob("clusters/**/kube-apiserver.manifest")):
        one, other = in_turns([*audit, path], contains)
        print(f"{path.name}: {one:.2f} s; contains {other:.2f} s; {one / other:.2f} times")


def main(folder: Path, data: Path, options: list[str]) -> None:
    graph, misses = relgraph.open(folder), "--misses" in options
    is_other = "--tables" in options
    tables = Path(options[options.index("--tables") + 1]) if is_other else data / "reference"
    score(graph, "flags", list(flags(tables)), misses)
    score(graph, "gates", list(gates(tables)), misses)
    if not is_other:
        score(graph, "APIs", list(apis(data)), misses)
        score(graph, "metrics", list(metrics(data)), misses)
    if not options:
        speed(folder, data)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
