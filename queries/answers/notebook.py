"""Shows a table of rows in a notebook."""

from collections.abc import Sequence
from html import escape
from typing import Any

_MOST_ROWS, _LONGEST_CELL = 50, 300


def table_html(said: Sequence[str], columns: Sequence[str], rows: Sequence[Any]) -> str:
    """`said` stands over the table. Columns that are empty throughout are left out."""
    shown = rows[:_MOST_ROWS]
    names = [n for n in columns if any(getattr(row, n) not in (None, "", []) for row in shown)]
    head = "".join(f"<th>{name}</th>" for name in names)
    body = "".join(f"<tr>{''.join(_cell(getattr(row, n)) for n in names)}</tr>" for row in shown)
    more = [f"The first {len(shown)} of {len(rows):,} rows."] * (len(shown) < len(rows))
    lines = "".join(
        f"<p>{escape(line)}</p>" for text in (*said, *more) for line in text.splitlines()
    )
    # The classes keep MathJax from reading a note's dollar signs.
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>" * bool(shown)
    return f'<div class="tex2jax_ignore mathjax_ignore">{lines}{table}</div>'


def _cell(value: object) -> str:
    text = (
        ", ".join(map(str, value)) if isinstance(value, list) else str(value) * (value is not None)
    )
    cut = text[:_LONGEST_CELL] + "…" * (len(text) > _LONGEST_CELL)
    return f'<td style="text-align: left">{escape(cut)}</td>'
