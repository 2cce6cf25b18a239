"""Scores `contains` against tables of which PR is in which version.

python benchmarks/git_answers.py DATA [--no-notes] [--misses]

DATA/git has each history as OWNER__REPO[.PART].gz, from `git fast-export`, and its table as .tsv,
with the columns version, pr, truth and reverted_by. The notes are DATA/kubernetes and DATA/other/*.
"""

import argparse
import csv
import gzip
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import relgraph


def load_history(export: Path, folder: Path) -> Path:
    subprocess.run(["git", "init", "--quiet", "--bare", folder], check=True)
    content = gzip.decompress(export.read_bytes())
    subprocess.run(["git", "-C", folder, "fast-import", "--quiet"], input=content, check=True)
    return folder


def grade(graph: relgraph.Graph, row: dict[str, str]) -> tuple[str, str]:
    """A reverted PR is right as "cannot tell", or as a yes that shows the re-land."""
    try:
        answer = graph.contains(row["version"], int(row["pr"]))
    except relgraph.RelgraphError as error:
        return "undecided", str(error)
    if row["reverted_by"] and row["truth"] == "in":
        told = answer.status == 2 or (answer.status == 0 and answer[0].reverted_by)
        return "right" if told else "wrong", answer.headline
    if answer.status == 2:
        return "undecided", answer.headline
    return "right" if (answer.status == 0) == (row["truth"] == "in") else "wrong", answer.headline


def score(data: Path, export: Path, with_notes: bool) -> list[tuple[str, dict[str, str], str]]:
    name = export.name.partition(".")[0]
    notes = data / ("kubernetes" if name == "kubernetes__kubernetes" else f"other/{name}")
    with tempfile.TemporaryDirectory() as scratch:
        clone = load_history(export, Path(scratch, "clone"))
        git = f"{name.replace('__', '/')}={clone}"
        relgraph.build([notes] if with_notes else [], Path(scratch, "graph"), git=git)
        graph = relgraph.open(Path(scratch, "graph"))
        with export.with_suffix(".tsv").open(encoding="utf-8", newline="") as table:
            graded = ((row, *grade(graph, row)) for row in csv.DictReader(table, delimiter="\t"))
            return [(mark, row, headline) for row, mark, headline in graded]


def shares(marks: Counter[str]) -> str:
    kinds = ("right", "wrong", "undecided")
    parts = (f"{marks[kind]:,} {kind} ({marks[kind] / marks.total():.2%})" for kind in kinds)
    return f"{marks.total():,} rows, {', '.join(parts)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--no-notes", action="store_true", help="Build from git alone.")
    parser.add_argument("--misses", action="store_true", help="Print each row that is not right.")
    options = parser.parse_args()
    overall: Counter[str] = Counter()
    for export in sorted((options.data / "git").glob("*.gz")):
        graded = score(options.data, export, not options.no_notes)
        marks = Counter(mark for mark, _, _ in graded)
        overall += marks
        print(f"{export.stem}: {shares(marks)}", flush=True)
        for mark, row, headline in graded if options.misses else ():
            if mark != "right":
                print(f"  {mark}: {' '.join(row.values())}: {headline}")
    print(f"all: {shares(overall)}")


if __name__ == "__main__":
    main()
