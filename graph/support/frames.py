"""Rows as a DataFrame, and as a table in a notebook."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from relgraph.graph.support.errors import RelgraphError

if TYPE_CHECKING:
    import pandas

_MOST_ROWS, _LONGEST_CELL = 50, 300


def data_frame(rows: list[dict[str, Any]], columns: list[str] | None) -> "pandas.DataFrame":
    try:
        import pandas
    except ImportError:
        raise RelgraphError("This needs pandas: pip install pandas") from None
    return pandas.DataFrame(rows, columns=columns)


def table_html(
    said: Sequence[str], columns: Sequence[str], rows: Sequence[Mapping[str, Any]]
) -> str:
    """`said` stands over the table. Columns that are empty throughout are left out."""
    shown = rows[:_MOST_ROWS]
    names = [n for n in columns if any(row.get(n) not in (None, "", []) for row in shown)]
    head = "".join(f"<th>{escape(name)}</th>" for name in names)
    body = "".join(f"<tr>{''.join(_cell(row.get(n)) for n in names)}</tr>" for row in shown)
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
