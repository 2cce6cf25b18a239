"""Scores `audit` against what real binaries accept, and times it.

python benchmarks/audit.py GRAPH DATA [--misses] [--tables FOLDER]

GRAPH is built from the changelogs and DATA/lifecycle and DATA/gate-list. FOLDER has other tables
than DATA/reference, which `benchmarks/ask_binaries.py` writes.
"""

import csv
import gzip
import re
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from speed import RELGRAPH, cost, in_turns

import relgraph

_OBJECTS = 20_000
_LOAD = "import sys, yaml; [0 for _ in yaml.load_all(open(sys.argv[1]), yaml.CSafeLoader)]"


class Case(NamedTuple):
    start: str
    end: str
    name: str
    # A whole file that uses it.
    text: str
    works: bool


def _table(path: Path) -> list[dict[str, str]]:
    return list(
        csv.DictReader(path.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    )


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


def settings(tables: Path, kind: str) -> Iterator[Case]:
    """Each plugin or API version that a binary is given, from the line before."""
    for row in _table(tables / "settings-accepted.tsv"):
        if row["kind"] == kind:
            yield Case(
                _before(row["version"]),
                row["version"],
                row["name"],
                row["text"],
                row["accepted"] == "y",
            )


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
    for case, rows in all_judged(graph, cases):
        yield case, next((row for row in rows if row.name == case.name), None)


def all_judged(graph: relgraph.Graph, cases: list[Case]) -> Iterator[tuple[Case, list[Any]]]:
    for start, end in dict.fromkeys(case[:2] for case in cases):
        own = [case for case in cases if case[:2] == (start, end)]
        with tempfile.TemporaryDirectory() as folder:
            for index, case in enumerate(own):
                Path(folder, str(index)).write_text(case.text)
            rows = defaultdict(list)
            for row in graph.audit(start, end, folder):
                rows[Path(row.file).name].append(row)
        yield from ((case, rows[str(index)]) for index, case in enumerate(own))


def _status(graph: relgraph.Graph, case: Case) -> int:
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(case.text)
        file.flush()
        return graph.audit(case.start, case.end, file.name).status


def score(graph: relgraph.Graph, cases: list[Case], misses: bool) -> Counter[tuple[bool, str]]:
    """How many of those that work, and of those that fail, get each verdict."""
    counts: Counter[tuple[bool, str]] = Counter()
    for case, row in judged(graph, cases):
        verdict = row.verdict if row else "no row"
        if not case.works and verdict != "breaks" and _status(graph, case) == 0:
            verdict = "exit 0"
        counts[case.works, verdict] += 1
        if misses and (verdict in ("breaks", "review") if case.works else verdict != "breaks"):
            state = "works" if case.works else "fails"
            print(f"  {state} {verdict} {case.end} {case.text!r} {row and row.evidence}")
    return counts


def show(what: str, counts: Counter[tuple[bool, str]]) -> None:
    for works, label in ((True, "work"), (False, "fail")):
        found = {verdict: n for (state, verdict), n in counts.most_common() if state == works}
        total = sum(found.values())
        shares = ", ".join(f"{n:,} {verdict} ({n / total:.1%})" for verdict, n in found.items())
        print(f"{what}: {total:,} {label}: {shares}")


def speed(folder: Path, data: Path) -> None:
    """The objects are those of a rendered chart, over and over."""
    chart = next(data.glob("clusters/*/helm-rendered-*.yaml"))
    documents = [one for one in yaml.safe_load_all(chart.read_text()) if one]
    texts = [yaml.dump(one) for one in documents]
    many = [texts[index % len(texts)] for index in range(_OBJECTS)]
    items = "".join("- " + one.rstrip().replace("\n", "\n  ") + "\n" for one in many)
    forms = {
        "documents": "---\n".join(many),
        "a list": f"apiVersion: v1\nitems:\n{items}kind: List\n",
    }
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        for form, text in forms.items():
            Path(file.name).write_text(text)
            audit = [*RELGRAPH, "audit", "--graph", folder, "1.28", "1.31", file.name]
            ours, theirs = in_turns(audit, [sys.executable, "-c", _LOAD, file.name], rounds=3)
            print(
                f"{_OBJECTS:,} objects as {form}, {len(text) / 1e6:.0f} MB: {ours:.1f} s, "
                f"{ours / theirs:.2f} times libyaml's load; {cost(audit).megabytes:.0f} MB at most"
            )


def main(folder: Path, data: Path, options: list[str]) -> None:
    graph, misses = relgraph.open(folder), "--misses" in options
    is_other = "--tables" in options
    tables = Path(options[options.index("--tables") + 1]) if is_other else data / "reference"
    cases = {"flags": flags(tables), "gates": gates(tables)}
    if is_other:
        kinds = ("admission plugins", "scheduler plugins", "--runtime-config")
        cases |= {kind: settings(tables, kind) for kind in kinds}
    else:
        cases |= {"APIs": apis(data), "metrics": metrics(data)}
    scores = {what: score(graph, list(own), misses) for what, own in cases.items()}
    for what, counts in (scores | {"all": sum(scores.values(), Counter())}).items():
        show(what, counts)
    if not options:
        speed(folder, data)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
