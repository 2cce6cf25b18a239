"""The lookup tables are only a faster way to what SPARQL gives."""

import pytest
from histories import every_git_fact
from support import EVERY_FACT, HOSTILE, SAMPLE, Built, note, release, write_files

import relgraph
from relgraph.queries.store.backends.local import LocalBackend


def answers(graph, start, end):
    return [
        graph.upgrade(start, end, project="kubernetes"),
        graph.gaps(),
        graph.regressions(end, project="kubernetes"),
        graph.path("@carlory", "kube-proxy"),
        graph.stats(),
        graph.search(since=start, project="kubernetes"),
        graph.report("sig", "network", since="1.30", project="kubernetes", format="json"),
        graph.report("component", format="json"),
        graph.view(),
    ]


def check(folder, monkeypatch, *versions):
    with_tables = answers(relgraph.open(folder), *versions)
    monkeypatch.setattr(LocalBackend, "database", None)
    assert with_tables == answers(relgraph.open(folder), *versions)


@pytest.mark.parametrize("versions", [("v1.28.15", "v1.33.0"), ("v1.40.1", "v1.41.0")])
def test_answers_are_the_same_without_them(tmp_path, monkeypatch, versions):
    odd = release("v1.33.0", note(f"Café\u2028→\t{HOSTILE}\n  More.", 131000))
    sources = [SAMPLE, *write_files(tmp_path, EVERY_FACT | {"odd.md": odd})]
    built = Built(sources, tmp_path / "graph", git=every_git_fact(tmp_path / "clone"))
    check(built.folder, monkeypatch, *versions)


def test_on_the_real_history_too(real, monkeypatch):
    check(real.folder, monkeypatch, "v1.29.3", "v1.32.0")
