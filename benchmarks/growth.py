"""Builds and audits awkward inputs at two sizes, to show that time grows in step with the input.

Four times the input should take about four times as long; sixteen would be quadratic.
"""

import contextlib
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import relgraph

HEAD = "# v1.30.1\n\n## Changes by Kind\n\n### Feature\n\n"
RUNS = [
    "(", "[", "](", "[a](", "#1 ", "(#1, ", "(#1, @a) ", "@a ", " ", "a", "A", "Ab", "1.", "a_",
    "--a", "`", "*", "<!--", "[SIG ", "http://", "https://github.com/a/", "Revert ",
    "revert #11 ", "remove ", "FooBar feature gate ", "FooBar, ", "cherry pick of #1 ",
    "Bump a ", "CVE-2020-", ": ", "\n  ", "\n  - a", "\n```", "\n~~~\n```", "\n\n  a", "\n### a",
    "\n> ", "\n\na (#1, @a)", "\n- a",
    "[#1](a) ", "a/b#1 ", "a.b-", "[a] ", "\n<!--", "-->", "\n## 1.0 ", "\n**A:**",
    "::\n\n ", "`a <",
    "1.1/", "\na (#1)", "The fix for ", "regression in 1.2 ", "default ", "is removed ",
    "a-b-c, ", "label a.kubernetes.io/b ", "scheduler plugins ", "locked ",
    "\n<div note>", "\n<summary>Warning</summary>", "remove `a`, ",
]  # fmt: skip
LAYOUTS = {
    "generated": HEAD + "- {} (#70001, @a)\n",
    "hand-written": "# v1.9.0\n\n## Notes\n\n* {}\n* b (#70001, @a)\n",
    "fragment": "a (#70001, @a)\n\n- {}\n",
    "tagged": "## 1.0.0 / 2020-01-01\n\n* [BUGFIX] a #1\n* [BUGFIX] {} #2\n",
    "keep a changelog": "## [1.0.0]\n\n### Added\n- {}\n",
    "heading": "## 1.0.0 {}\n\n- a (#1)\n",
    "reStructuredText": "1.0\n===\n\n.. comment\n\n- {}\n",
    "advisory": HEAD + "### CVE-2020-1000: a\n\n**Affected Versions**:\n- {}\n",
}


def releases(count: int, note: Callable[[int], str], version: Callable[[int], str]) -> str:
    return "".join(
        f"# {version(n)}\n\n## Changes by Kind\n\n### Feature\n\n- {note(n)}\n\n"
        for n in range(count)
    )


MANY = {
    "one text in many PRs": lambda n: releases(
        n,
        lambda i: f"Mends the leaking pump valve (#{70000 + i}, @a)",
        lambda i: f"v1.{i % 40}.{i // 40}",
    ),
    "one PR in many releases": lambda n: releases(
        n, lambda i: f"Mends valve {i} (#70000, @a)", lambda i: f"v1.{i % 40}.{i // 40}"
    ),
    "one origin, many picks": lambda n: releases(
        n, lambda i: f"Cherry pick of #69999 (#{70000 + i}, @a)", lambda i: f"v1.{i}.1"
    ),
    "a chain of picks": lambda n: releases(
        n, lambda i: f"Cherry pick of #{69999 + i} (#{70000 + i}, @a)", lambda i: f"v1.{i}.1"
    ),
    "many PRs in one note": lambda n: (
        HEAD + "- a (" + "\n".join(f"  #{70000 + i}," for i in range(n)) + " @a)"
    ),
    "a long address, cited often": lambda n: (
        "## [1.0.0]\n### Added\n" + "- [a]\n" * n + f"\n[a]: https://b/{'c' * 10 * n}"
    ),
    "a running history": lambda n: "".join(
        f"## 1.{i // 4}.{i % 4}\n- Mends valve {i} (#{i + 1})\n" for i in range(n)
    ),
    "many series": lambda n: "".join(f"## p{i}-v1.0.0\n- a (#{i + 1})\n" for i in range(n // 4)),
    "many odd links": lambda n: (
        HEAD
        + "".join(
            f"- a{i} ([#{i + 1}](https://github.com/a/b/pull/{70000 + i}), @a)\n"
            f"- b (#{90000 + i}, @a)\n"
            for i in range(n)
        )
    ),
}


CLUSTER_RUNS = [
    "<<A\n", "<<A\nA\n", '{"', '{"apiVersion": ', "apiVersion: a\n", "kind: [\n---\n", "{{ ", "a{",
    "{% a %}\n", "a'", "'\n", " ", "\n", "kubelet ", "kubelet --a\n", "a Ready ", "A_ARGS=--a ",
    "x ", "kube", "kind: a\nb\n", " kind: a\n  ", "- {key: a.k8s.io/b}\n", "\\\n",
    "--emulated-version=1.31 ",
]  # fmt: skip
CLUSTER_LAYOUTS = {
    "a.sh": "kubelet --v=1 <<Z apiVersion\n{}",
    "a.txt": '# TYPE a_b gauge\nReady {{{{ a }}}} "apiVersion"\n{}',
    "a.yaml": "apiVersion: v1\nkind: Pod\ntolerations:\n{}",
}


def audit_seconds(graph: relgraph.Graph, name: str, text: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, name).write_text(text, "utf-8")
        start = time.perf_counter()
        graph.audit("1.30", "1.31", scratch)
        return time.perf_counter() - start


def of_audits(folder: str) -> list[tuple[float, float, str]]:
    relgraph.build(Path(relgraph.__file__).with_name("sample"), folder)
    graph, results = relgraph.open(folder), []
    for name, template in CLUSTER_LAYOUTS.items():
        for run in CLUSTER_RUNS:
            texts = (template.format(run * (size // len(run))) for size in (200_000, 50_000))
            large, small = (audit_seconds(graph, name, text) for text in texts)
            results.append((large, small, f"an audit of {name}, {run!r}"))
    return results


def seconds(text: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "notes.md").write_text(text, "utf-8")
        start = time.perf_counter()
        with contextlib.suppress(relgraph.RelgraphError):
            relgraph.build(f"a/b={scratch}/notes.md", Path(scratch, "graph"))
        return time.perf_counter() - start


if __name__ == "__main__":
    cases = {name: (make(1000), make(4000)) for name, make in MANY.items()}
    for layout, template in LAYOUTS.items():
        for run in RUNS:
            small, large = (template.format(run * (size // len(run))) for size in (12_000, 48_000))
            cases[f"{layout}, {run!r}"] = small, large
    results = sorted(
        ((seconds(large), seconds(small), name) for name, (small, large) in cases.items()),
        reverse=True,
    )
    with tempfile.TemporaryDirectory() as folder:
        results = sorted(results + of_audits(folder), reverse=True)
    print(f"The slowest of {len(results)} cases:")
    for large, small, name in results[:14]:
        print(f"{large:6.2f} s, {large / small:4.1f} times: {name}")
