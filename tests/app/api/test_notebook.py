import sys

import pytest
from IPython.core.formatters import DisplayFormatter
from support import HOSTILE, note, release

import relgraph


def displayed(value):
    return DisplayFormatter().format(value)[0]


def test_an_answer_shows_as_its_table_with_its_caveats(build, show):
    graph = build(release("v1.30.0", note(HOSTILE, 70001)) + release("v1.29.0")).graph
    page = show(displayed(graph.contains("v1.29.0", 70001))["text/html"])
    assert page.locator("th").all_inner_texts() == ["answer", "nearest", "text"]
    assert "Not listed does not mean not fixed" in page.inner_text("body")
    assert "<script>window.hacked=1</script>" in page.inner_text("table")
    assert page.evaluate("window.hacked") is None


def test_a_view_and_a_report_show_inline_and_are_still_text(sample, show):
    view = sample.graph.view("sig/network")
    assert isinstance(view, str) and len(displayed(view)["text/plain"]) < 100
    frame = show(displayed(view)["text/html"]).frame_locator("iframe")
    frame.locator("#list button", has_text="#127417").click()
    assert frame.locator("#panel h2").inner_text() == "#127417"
    report = sample.graph.report("sig", "node", format="html")
    frame = show(displayed(report)["text/html"]).frame_locator("iframe")
    frame.locator(".tiles li", has_text="Backported").locator("a").click()
    assert frame.locator("#behind-label").inner_text().startswith("Backported")


def test_to_pandas_has_every_column_even_with_no_rows(sample, monkeypatch):
    full, empty = (sample.graph.search(words).to_pandas() for words in ("endpoints", "zzzz"))
    assert full["prs"][0] == [127417] and empty.empty
    assert list(empty.columns) == list(full.columns)
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(relgraph.RelgraphError, match="needs pandas"):
        sample.graph.stats().to_pandas()
