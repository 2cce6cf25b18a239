from html.parser import HTMLParser
from types import SimpleNamespace

import pytest
from support import note, release

from relgraph.exports.html.rows import Rows

MARKUP = "\"'><img/src=x>"


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.links = set(), "", []
        self.feed(str(html))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name == "href"]

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("node_url", [None, lambda *thing: f"/node?thing={thing[0]}"])
@pytest.mark.parametrize(
    ("column", "value"),
    [
        *((name, MARKUP) for name in ("text", "value", "author", "release", "evidence", MARKUP)),
        ("text", f"Long. {MARKUP} " * 60),
        ("kinds", [MARKUP]),
        ("see", SimpleNamespace(old=MARKUP, new=MARKUP, project=MARKUP)),
        ("prs", [1]),
        ("prs", []),
    ],
)
def test_every_sort_of_cell_keeps_markup_as_text(column, value, node_url):
    others = dict.fromkeys(("evidence", "iri", "url", "project", "change"), MARKUP)
    row = SimpleNamespace(**others | {column: value})
    parsed = Parsed(Rows(node_url).of_table([row], [column]))
    assert "td" in parsed.tags and "img" not in parsed.tags
    if isinstance(value, str):
        assert MARKUP in parsed.text


def test_prs_link_to_github_or_to_the_explorer_and_the_rest_are_counted():
    start = "https://github.com/acme/tool/pull/"
    saved = Parsed(Rows(None).pr_links([1, 2, 3, 4, 5, 6], start))
    assert saved.text == "#1 #2 #3 #4 +2" and saved.links[-1] == f"{start}4"
    served = Parsed(Rows(lambda thing: f"/node?thing={thing}").pr_links([7], start))
    assert served.links == [f"/node?thing={start}7"]


def test_a_reports_list_of_changes_keeps_markup_as_text(build):
    built = build(release("v1.30.0", note(f"kubelet: fixed {MARKUP} in logs.", 70001)))
    parsed = Parsed(built.graph.report("component", "kubelet", format="html"))
    assert f"fixed {MARKUP} in logs" in parsed.text and "img" not in parsed.tags
