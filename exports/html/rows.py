"""The rows of tables, as HTML. A template's macros are too slow for thousands of cells.

Nothing here is escaped by the template, so every value passes through `_text`.
"""

from collections.abc import Callable, Iterable, Sequence
from html import escape
from typing import Any
from weakref import WeakKeyDictionary

from markupsafe import Markup

from relgraph.exports.html.notes import note_block
from relgraph.exports.tabular.cells import display, heading
from relgraph.exports.tabular.sheets import pr_url
from relgraph.graph.support.text import opening
from relgraph.queries.store.changes import Change

_MOST_PRS = 4
_LONGEST_SHORT_CELL = 24
_NAMES = ("value", "name", "module")
_RELEASES = ("release", "nearest", "back_in")

# These last as long as a server keeps the change.
_described: WeakKeyDictionary[Change, str] = WeakKeyDictionary()


def _text(value: object) -> str:
    return escape(str(value))


def link(address: str | None, label: str) -> str:
    return f'<a href="{_text(address)}">{_text(label)}</a>' if address else _text(label)


class Rows:
    def __init__(
        self,
        node_url: Callable[..., str | None] | None,
        plan_url: Callable[[str, str, str], str | None] | None = None,
    ) -> None:
        """They give the page of a thing and of an upgrade. A page that is a file has neither."""
        self._node_url, self._plan_url = node_url, plan_url

    def pr_links(self, numbers: Sequence[int], url: str | None) -> Markup:
        return Markup(self._prs(numbers, url))

    def of_table(self, rows: Iterable[Any], names: Sequence[str]) -> Markup:
        labels = {name: _text(heading(name)) for name in names}
        lines = ("".join([self._cell(row, name, labels) for name in names]) for row in rows)
        return Markup("".join(f"<tr>{cells}</tr>\n" for cells in lines))

    def of_changes(self, changes: Iterable[Change], shown: Iterable[Change]) -> Markup:
        """A report's table. report.js shows the other rows when a number leads to them."""
        visible = set(shown)
        lines = (
            f'<tr{" hidden" * (one not in visible)}><td class="prs">'
            f"{self._prs(one.prs, pr_url(one))}</td>{_described.get(one) or _describe(one)}</tr>\n"
            for one in changes
        )
        return Markup("".join(lines))

    def _prs(self, numbers: Sequence[int], url: str | None) -> str:
        address = self._node_url or str
        links = [link(url and address(f"{url}{n:d}"), f"#{n:d}") for n in numbers[:_MOST_PRS]]
        if len(numbers) > _MOST_PRS:
            links.append(f'<span class="muted">+{len(numbers) - _MOST_PRS}</span>')
        return " ".join(links)

    def _cell(self, row: Any, name: str, labels: dict[str, str]) -> str:
        value = getattr(row, name)
        if name == "text":
            evidence = "evidence" not in labels and getattr(row, "evidence", None)
            aside = f'<p class="evidence">{_text(evidence)}</p>' if evidence else ""
            return f'<td class="note">{note_block(value)}{aside}</td>'
        style, content = self._content(row, name, value)
        return f'<td class="{style}" data-label="{labels[name]}">{content}</td>'

    def _content(self, row: Any, name: str, value: Any) -> tuple[str, str]:
        node_url = self._node_url
        if name == "prs" and not value and node_url and getattr(row, "change", None):
            return "prs", link(node_url(row.change), "No PR")
        if name == "prs" or (name == "pr" and value):
            return "prs", self._prs(value if name == "prs" else [value], pr_url(row))
        if name == "see" and value:
            old, new, project = value.old, value.new, value.project
            if address := self._plan_url and self._plan_url(project, old, new):
                return "words", link(address, "Its own changes")
            return "words", _text(f"{project}, {old} to {new}")
        shown = display(name, value)
        iri, url = getattr(row, "iri", None), getattr(row, "url", None)
        if node_url and (name in ("author", "id") or (name in _NAMES and iri)):
            return "words", link(node_url(iri or url or value), shown)
        project = name in _RELEASES and value and getattr(row, "project", None)
        if node_url and project and not getattr(row, "fixed_in", None):
            return "short", link(node_url(value, project), shown)
        if name in ("value", "name", "author") and url:
            return "words", link(url, shown)
        is_long = name == "evidence" or len(shown) > _LONGEST_SHORT_CELL
        style = "number" if isinstance(value, int | float) else "words" if is_long else "short"
        return style, _text(shown)


def _describe(change: Change) -> str:
    kinds = ["no note"] if change.unlisted else change.kinds
    lists = map(", ".join, (map(str, change.first_releases), kinds, change.authors))
    cells = '<td>{}</td><td>{}</td><td>{}</td><td class="note">{}</td>'.format(
        *map(_text, (*lists, opening(display("text", change.text), 300)))
    )
    _described[change] = cells
    return cells
