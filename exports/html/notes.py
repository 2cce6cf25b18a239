"""A note's markdown as HTML."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from markupsafe import Markup

from relgraph.exports.tabular.cells import display
from relgraph.graph.support.text import opening
from relgraph.queries.store.limits import stop_if_abandoned

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_LONGEST_UNFOLDED = 700


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class Notes(MarkdownIt):
        def validateLink(self, url: str) -> bool:
            return bool(re.match(r"https?://", url, re.I))

    # Raw HTML stays text, and an image would be a network request.
    return Notes("commonmark", {"html": False}).disable(
        ["image", "heading", "lheading", "reference"]
    )


@lru_cache(maxsize=2**14)
def note_html(text: str) -> Markup:
    stop_if_abandoned()
    return Markup(_markdown().render(text))


@lru_cache(maxsize=2**14)
def note_block(text: str) -> Markup:
    """A long note folds, so that it does not push the others off the screen."""
    if len(text) <= _LONGEST_UNFOLDED:
        return Markup(f'<div class="note">{note_html(text)}</div>')
    folded = Markup('<details class="note long"><summary>{}</summary>{}</details>')
    return folded.format(opening(display("text", text), 280), note_html(text))
