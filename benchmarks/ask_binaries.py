"""Asks real binaries which flags and gates they accept, for `benchmarks/audit.py --tables`.

python benchmarks/ask_binaries.py GRAPH OUTPUT BIN...

Each BIN is a folder with one version's five binaries, oldest first. They are asked about every flag
and gate that GRAPH has from a reference. With --help or --version, none of them starts.
"""

import subprocess
import sys
from pathlib import Path

import relgraph

_FLAGS = """SELECT DISTINCT ?program ?name {
  [] a rg:ComponentFlag ; rg:program ?program ; rg:name ?name } ORDER BY ?program ?name"""
_GATES = """SELECT DISTINCT ?name {
  [] a rg:FeatureGate ; rg:name ?name ; rg:milestone/rg:statedBy ?source
  FILTER (?source != "release notes") } ORDER BY ?name"""


def _said(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=20)
    return done.stdout + done.stderr


def _state(folder: Path, gate: str) -> str:
    for value, other in (("false", "true"), ("true", "false")):
        said = _said(folder / "kube-scheduler", "--version", f"--feature-gates={gate}={value}")
        if "unrecognized feature gate" in said:
            return "unknown"
        if "feature is locked" in said:
            return f"locked-{other}"
    return "settable"


def main(graph: relgraph.Graph, output: Path, folders: list[Path]) -> None:
    versions = [_said(one / "kube-scheduler", "--version").split()[1][1:] for one in folders]
    flags = [["component", "flag", *versions]]
    for row in graph.sparql(_FLAGS):
        answers = (_said(one / row["program"], "--help", row["name"]) for one in folders)
        accepted = ["n" if "unknown flag" in said else "y" for said in answers]
        flags.append([row["program"], row["name"][2:], *accepted])
    gates = [["gate", "version", "state"]] + [
        [row["name"], version, _state(folder, row["name"])]
        for row in graph.sparql(_GATES)
        for version, folder in zip(versions, folders, strict=True)
    ]
    output.mkdir(exist_ok=True)
    for name, rows in (("flags", flags), ("gates", gates)):
        (output / f"{name}-accepted.tsv").write_text("".join("\t".join(r) + "\n" for r in rows))


if __name__ == "__main__":
    main(relgraph.open(sys.argv[1]), Path(sys.argv[2]), list(map(Path, sys.argv[3:])))
