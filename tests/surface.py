"""Lists all that programs may rely on, one fact a line: python tests/surface.py > FILE."""

import dataclasses
import inspect
import json
import tempfile

import click
from support import SAMPLE, Built, run

import relgraph
from relgraph.cli import relgraph as cli
from relgraph.web import create_app

# Arguments with which each question gives rows on the sample.
ASKED = {
    "backports": [126044],
    "contains": ["v1.29.7", 125767],
    "upgrade": ["v1.28.9", "v1.31.2"],
    "search": ["kubelet"],
    "show": [126044],
    "history": ["kubelet"],
    "cves": ["v1.29.6"],
    "regressions": ["v1.31.2"],
    "experts": ["kubelet"],
    "collaborators": ["sig/node"],
    "path": [125767, "kube-proxy"],
    "stats": [],
    "audit": ["1.28", "1.30", SAMPLE / "references/eol.yaml"],
}


def commands():
    for name, command in {"": cli, **cli.commands}.items():
        yield f"command {name}".strip()
        arguments = [one for one in command.params if isinstance(one, click.Argument)]
        yield from (f"argument {name} {n} {one.name}" for n, one in enumerate(arguments))
        for one in command.params:
            flags = one.opts if isinstance(one, click.Option) else []
            yield from (f"option {name} {flag}" for flag in flags)
            yield from (
                f"choice {name} {one.opts[-1]} {c}" for c in getattr(one.type, "choices", ())
            )
            if one.envvar:
                yield f"variable {one.envvar}"


def python_names(graph):
    yield from (f"name {name}" for name in relgraph.__all__)
    yield from (f"name Answer.{name}" for name in vars(relgraph.Answer) if name.startswith("to_"))
    methods = {f"Graph.{name}": getattr(graph, name) for name in dir(graph) if name[0] != "_"}
    for name, function in {"build": relgraph.build, "open": relgraph.open, **methods}.items():
        yield f"name {name}"
        for place, one in enumerate(inspect.signature(function).parameters.values()):
            position = place if one.kind is one.POSITIONAL_OR_KEYWORD else one.kind.name.lower()
            yield f"parameter {name} {position} {one.name}"
            if one.default is not one.empty:
                yield f"default {name} {one.name} {one.default!r}"


def fields(label, record):
    return (f"{label} {field.name}" for field in dataclasses.fields(record) if field.name[0] != "_")


def columns(built):
    yield from fields("field Answer", relgraph.Answer)
    yield from fields("field BuildSummary", built.summary)
    for name in (name for name in cli.commands if name in ASKED or name == "gaps"):
        # A CSV file has its header even with no rows. Programs may read it by position.
        asked = [name, *ASKED.get(name, [])]
        tables = getattr(built.graph, name)(*asked[1:]).tables
        for table in ["", *tables]:
            text = built.run(*asked, "--format", "csv", *["--table", table] * bool(table)).stdout
            header = text.splitlines()[0].removesuffix(",sample").split(",")
            yield from (f"column {name}/{table} {n} {column}" for n, column in enumerate(header))
    for name in ("check", "examples", "vocabulary"):
        text = run("--graph", built.folder, name, "--format", "csv").stdout
        header = text.splitlines()[0].removesuffix(",sample")
        yield from (f"column {name}/ {n} {column}" for n, column in enumerate(header.split(",")))
    for label, subject in (("report", "node"), ("ranking", None)):
        header = built.graph.report("sig", subject, format="csv").splitlines()[0].split(",")
        yield from (f"column {label}/ {n} {column}" for n, column in enumerate(header))
        yield from (
            f"key {label} {key}"
            for key in json.loads(built.graph.report("sig", subject, format="json"))
        )


def routes(graph):
    for rule in create_app(graph, None, []).url_map.iter_rules():
        yield from (f"route {method} {rule.rule}" for method in rule.methods & {"GET", "POST"})


def rdf(built):
    for term in json.loads(run("vocabulary", "--format", "json").stdout):
        yield f"term {term['term']}"
        yield from (f"term {term['term']} of {kind}" for kind in term["of"])
    for row in json.loads(run("examples", "--format", "json").stdout):
        yield f"example {row['name']}"


def surface(built):
    parts = commands(), python_names(built.graph), columns(built), routes(built.graph), rdf(built)
    return {fact for part in parts for fact in part}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print("\n".join(sorted(surface(Built([SAMPLE], folder)))))  # noqa: T201
