"""Scores a graph against reference tables.

python benchmarks/accuracy.py backports GRAPH cherry-picks.tsv
python benchmarks/accuracy.py gates GRAPH feature-gates.tsv
python benchmarks/accuracy.py reverts GRAPH
python benchmarks/accuracy.py kinds GRAPH
python benchmarks/accuracy.py components GRAPH
python benchmarks/accuracy.py plan GRAPH
python benchmarks/accuracy.py search GRAPH symptoms.tsv
"""

import csv
import itertools
import random
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

import networkx as nx

import relgraph

LABELS = Path(__file__).with_name("labels")


class Score(NamedTuple):
    found: int
    wanted: int
    right: int
    given: int

    @property
    def recall(self) -> float:
        return self.found / (self.wanted or 1)

    @property
    def precision(self) -> float:
        return self.right / (self.given or 1)

    def __str__(self) -> str:
        return (
            f"recall {self.recall:.3f} ({self.found}/{self.wanted}), "
            f"precision {self.precision:.3f} ({self.right}/{self.given})"
        )


def rows(graph: Any, query: str) -> list[Any]:
    return [tuple(row.values()) for row in graph.sparql(query)]


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def score_backports(graph: relgraph.Graph, path: Path, exact: bool = False) -> Score:
    """With `exact`, a pick is found only by an edge to the very PR that its description names."""
    origins = {int(row["pick"]): set(map(int, row["origins"].split(","))) for row in table(path)}
    families = nx.Graph((pick, origin) for pick, named in origins.items() for origin in named)
    listed = {n for (n,) in rows(graph, "SELECT DISTINCT ?n { [] rg:pullRequest/rg:number ?n }")}
    edges = rows(graph, "SELECT ?p ?o { [] rg:cherryPickOf/rg:number ?o ; rg:number ?p }")
    scored = {pick for pick, named in origins.items() if pick in listed and named & listed}
    given = [(pick, origin) for pick, origin in edges if pick in scored]
    right = [
        (pick, origin)
        for pick, origin in given
        if origin in nx.node_connected_component(families, pick)
    ]
    found = {pick for pick, origin in right if not exact or origin in origins[pick]}
    return Score(len(found), len(scored), len(right), len(given))


def score_gates(graph: relgraph.Graph, path: Path) -> tuple[Score, Score]:
    """Names, among the gates that some note spells out; and moves to alpha, beta or stable."""
    reference = table(path)
    texts = " ".join(text for (text,) in rows(graph, "SELECT DISTINCT ?t { [] rg:text ?t }"))
    wanted = {row["gate"] for row in reference} & set(re.findall(r"\w+", texts))
    found = {name for (name,) in rows(graph, "SELECT ?n { [] a rg:FeatureGate ; rg:name ?n }")}
    true_moves = {
        (row["gate"], row["stage"], row["from"])
        for row in reference
        if row["gate"] in wanted and row["stage"] != "deprecated"
    }
    lines = {line for (line,) in rows(graph, "SELECT DISTINCT ?l { [] rg:line ?l }")}
    true_moves = {move for move in true_moves if move[2] in lines}
    moves = rows(
        graph,
        """SELECT DISTINCT ?gate ?stage ?line {
          [] rg:movesTo [ rg:featureGate/rg:name ?gate ; rg:stage ?stage ] ; rg:role "origin" ;
             rg:release/rg:line ?line .
          FILTER (?stage IN ("alpha", "beta", "stable")) }""",
    )
    given = {move for move in moves if move[0] in wanted}
    names, stages = len(found & wanted), len(given & true_moves)
    return Score(names, len(wanted), names, len(found)), Score(
        stages, len(true_moves), stages, len(given)
    )


def score_reverts(graph: relgraph.Graph) -> tuple[Score, Score]:
    """Which PRs are reverts, and pairs of a revert and its target. `also_right` is not required."""

    def numbers(cell: str) -> set[int]:
        return set(map(int, filter(None, cell.split(","))))

    labelled = {int(row["revert"]): row for row in table(LABELS / "reverts.tsv")}
    wanted = {(pr, n) for pr, row in labelled.items() for n in numbers(row["targets"])}
    allowed = wanted | {(pr, n) for pr, row in labelled.items() for n in numbers(row["also_right"])}
    given = set(
        rows(graph, "SELECT ?r ?t { [] rg:reverts/rg:number ?t ; rg:pullRequest/rg:number ?r }")
    )
    aimless = rows(
        graph,
        """SELECT ?r { [] rg:code "revert-no-target" ; rg:sourceFile ?f ; rg:sourceLine ?l .
          [] rg:sourceLine ?l ; rg:sourceFile ?f ; rg:change/rg:includes/rg:number ?r }""",
    )
    found = {pr for pr, *_ in (*given, *aimless)}
    right = len(found & labelled.keys())
    return Score(right, len(labelled), right, len(found)), Score(
        len(given & wanted), len(wanted), len(given & allowed), len(given)
    )


def score_kind(graph: relgraph.Graph, kind: str, part: str) -> Score:
    labels = {
        int(row["pr"]): row["label"] == "yes"
        for row in table(LABELS / f"{kind}.tsv")
        if row["set"] == part
    }
    given = {pr for row in graph.search(kind=kind) for pr in row.prs} & labels.keys()
    right = sum(labels[pr] for pr in given)
    return Score(right, sum(labels.values()), right, len(given))


def print_component_sample(graph: relgraph.Graph) -> None:
    """The share of changes with a component, and samples to judge: named, implied and none."""
    changes = sorted(graph.search(project="kubernetes"), key=lambda row: row.change)
    matched, missed = (
        [row for row in changes if bool(row.components) == has] for has in (True, False)
    )
    print(f"{len(matched)} of {len(changes)} changes have a component")
    implied = {
        row["change"] for row in graph.sparql("SELECT ?change { ?change rg:componentEvidence [] }")
    }
    named, others = ([row for row in matched if (row.change in implied) == own] for own in (0, 1))
    samples = [(named, 150, 7), (others, 150, 2026), (missed, 50, 7)]
    for row in (one for rows, n, seed in samples for one in random.Random(seed).sample(rows, n)):
        print(
            row.change.split("/")[-1],
            ",".join(row.components),
            " ".join(row.text.split())[:400],
            sep="\t",
        )


def score_plan(graph: relgraph.Graph, part: str, start: str, end: str) -> Score:
    """A note counts as in the plan if it has a line of its own. Gates' removals are folded."""
    labelled = table(LABELS / "needs-action.tsv")
    labels = {int(row["pr"]): row["label"] for row in labelled if row["set"] == part}
    lines = graph.upgrade(start, end).tables["plan"].rows
    steps = ("Do before", "Stops working", "Behaves differently")
    listed = {pr for row in lines if row.step in steps and not row.folds for pr in row.prs}
    given = {pr for pr in listed if labels.get(pr) in ("yes", "no")}
    wanted = {pr for pr, label in labels.items() if label == "yes"}
    if "--misses" in sys.argv:
        print("missed:", *sorted(wanted - given), "\nneedless:", *sorted(given - wanted))
    return Score(len(given & wanted), len(wanted), len(given & wanted), len(given))


def score_search(graph: relgraph.Graph, table: Path) -> tuple[int, int]:
    """For how many queries the fix is in the top ten, and how many there are."""
    with table.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    found = (
        any(int(row["pr"]) in hit.prs for hit in graph.search(row["query"])[:10]) for row in rows
    )
    return sum(found), len(rows)


def score_search_by_version(graph: relgraph.Graph, path: Path, place: int) -> tuple[int, int]:
    """The same for the top three, asked from the release before the fix's oldest backport
    (`place` 0) or its newest (-1). With no backport, from the last release of the line before."""
    with path.open(encoding="utf-8") as file:
        asked = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    def numbers(name: str) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", name)[:3]))

    names = rows(graph, "SELECT ?n { [] a rg:Release ; rg:version ?n }")
    finals = sorted((name for (name,) in names if "-" not in name), key=numbers)
    found = 0
    for row in asked:
        releases = [numbers(name) for name in graph.search(row["pr"])[0].releases]
        fixed = ([one for one in releases if one[2]] or releases)[place]
        before = [name for name in finals if numbers(name) < fixed][-1]
        hits = graph.search(row["query"], version=before)[:3]
        found += any(int(row["pr"]) in hit.prs for hit in hits)
    return found, len(asked)


def main(task: str = "", *paths: str) -> None:
    if task == "backports":
        for exact in (False, True):
            print(
                "named origin:" if exact else "true family: ",
                score_backports(relgraph.open(paths[0]), Path(paths[1]), exact),
            )
    elif task == "gates":
        print(
            "names:  {}\nstages: {}".format(*score_gates(relgraph.open(paths[0]), Path(paths[1])))
        )
    elif task == "reverts":
        print("reverts: {}\ntargets: {}".format(*score_reverts(relgraph.open(paths[0]))))
    elif task == "kinds":
        for kind, part in itertools.product(("removal", "default-change"), ("tuning", "held-out")):
            print(f"{kind}, {part}:", score_kind(relgraph.open(paths[0]), kind, part))
    elif task == "plan":
        for part, start, end in (("tuning", "1.25", "1.29"), ("held-out", "1.24", "1.25")):
            print(f"{part}:", score_plan(relgraph.open(paths[0]), part, start, end))
    elif task == "search":
        print("top ten: {} of {}".format(*score_search(relgraph.open(paths[0]), Path(paths[1]))))
        for line, place in (("oldest", 0), ("newest", -1)):
            score = score_search_by_version(relgraph.open(paths[0]), Path(paths[1]), place)
            print("top three, from before the {} backport: {} of {}".format(line, *score))
    elif task == "components":
        print_component_sample(relgraph.open(paths[0]))
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main(*sys.argv[1:])
