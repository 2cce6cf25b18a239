import doctest
import inspect
from pathlib import Path

import pytest

import relgraph

PUBLIC = {
    "relgraph": relgraph,
    **{name: getattr(relgraph, name) for name in relgraph.__all__ if name != "RelgraphError"},
    **{
        f"Graph.{name}": getattr(relgraph.Graph, name)
        for name in dir(relgraph.Graph)
        if name[0] != "_"
    },
}


@pytest.mark.parametrize("name", PUBLIC)
def test_each_public_name_has_an_example_that_runs(sample, name):
    names = {"relgraph": relgraph, "graph": sample.graph, "folder": sample.folder, "Path": Path}
    test = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC[name]), names, name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed


@pytest.mark.parametrize("name", [name for name in PUBLIC if inspect.isfunction(PUBLIC[name])])
def test_each_parameter_is_documented(name):
    text = inspect.getdoc(PUBLIC[name])
    parameters = set(inspect.signature(PUBLIC[name]).parameters) - {"self"}
    assert [
        one for one in parameters if f"    {one}: " not in text and "    sig: " not in text
    ] == []


def test_ask_takes_text_by_name_or_label(sample):
    graph = sample.graph
    expected = graph.upgrade("1.28.9", "1.31.2", sig=["node", "apps"], action_required=False)
    labels = {"from": " 1.28.9 ", "to": ["1.31.2"], "action-required": "false", "kind": [""]}
    assert graph.ask("upgrade", sig=("node", "apps"), since=None, **labels) == expected
    assert graph.ask("contains", version="v1.30.2", pr=124933, min_confidence="0.9").status == 2
    assert graph.ask("search", words=["init", "containers"]) == graph.search("init containers")
    assert len(graph.ask("search", action_required="on")) == len(graph.search(action_required=True))


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("export", {}, "no question 'export'"),
        ("stats", {"projekt": "x"}, "no argument 'projekt'"),
        ("upgrade", {"from": "1.29", "to": " "}, "upgrade needs to"),
        ("backports", {"pr": 126044, "min_confidence": "high"}, "must be a number"),
        ("cves", {"version": ["1.29", "1.30"]}, "takes one value"),
    ],
)
def test_ask_refuses_what_it_cannot_use(sample, name, arguments, cause):
    with pytest.raises(relgraph.RelgraphError, match=cause):
        sample.graph.ask(name, **arguments)
