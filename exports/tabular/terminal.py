"""Lays rows out in columns: fitted to a terminal by rich, or plain and whole for a pipe."""

import io
import re
from collections.abc import Callable
from functools import partial
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from rich.text import Text

MANY_ROWS = 30
_GAP, _NARROWEST = 2, 24


class Line(NamedTuple):
    cells: list[str]
    group: str | None = None
    # Where its PR numbers lead, for terminals that show links.
    pr_url: str | None = None


def columns(header: list[str], lines: list[Line], width: int | None, cut: str | None = None) -> str:
    """In a terminal of this width long cells wrap, and those of the column `cut` are cut short."""
    titles = Line([name.upper() for name in header])
    lay_out: Callable[[list[Line]], str]
    if width:
        sizes = [
            list(map(_cell_width, [name, *(line.cells[i] for line in lines)]))
            for i, name in enumerate(header)
        ]
        shares = [3 if name == cut else 1 for name in header]
        widths = _fitted([max(column) for column in sizes], shares, width)
        depth = 1 if len(lines) > MANY_ROWS else 3
        lay_out = partial(
            _with_rich, widths, [depth if name == cut else None for name in header], titles
        )
    else:
        lay_out = _plain
    output = [lay_out([titles])]
    for group, members in groupby(lines, attrgetter("group")):
        own = list(members)
        output += ["", f"== {group} ({len(own):,})"] if group else []
        output.append(lay_out(own))
    return "\n".join(output)


def _cell_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _plain(lines: list[Line]) -> str:
    """No cell has two spaces in a row or is empty, so those part the columns."""
    return "\n".join((" " * _GAP).join(cell or "-" for cell in line.cells) for line in lines)


def _fitted(widths: list[int], shares: list[int], limit: int) -> list[int]:
    """Shared by all groups, so that their columns line up under one header."""
    while (excess := sum(widths) + _GAP * (len(widths) - 1) - limit) > 0:
        wide = [index for index, width in enumerate(widths) if width > _NARROWEST]
        if not wide:
            break
        widest = max(wide, key=lambda index: widths[index] / shares[index])
        widths[widest] = max(widths[widest] - max(excess // 4, 1), _NARROWEST)
    return widths


def _with_rich(widths: list[int], depths: list[int | None], titles: Line, lines: list[Line]) -> str:
    from rich.console import Console
    from rich.table import Column, Table

    grid = Table.grid(
        *(Column(width=width, overflow="fold") for width in widths), padding=(0, _GAP)
    )
    for line in lines:
        cells = zip(line.cells, widths, depths, titles.cells, strict=True)
        grid.add_row(
            *(
                _cell(cell, depth and width * depth, line.pr_url if name in ("PR", "PRS") else None)
                for cell, width, depth, name in cells
            )
        )
    output = io.StringIO()
    limit = sum(widths) + _GAP * len(widths)
    Console(file=output, force_terminal=True, width=limit, height=1).print(grid)
    return "\n".join(row.rstrip() for row in output.getvalue().splitlines())


def _cell(content: str, limit: int | None, pr_url: str | None) -> "Text":
    """A Text, so that rich finds no markup in it."""
    from rich.style import Style
    from rich.text import Text

    text = Text(content)
    if limit:
        text.truncate(limit, overflow="ellipsis")
    for found in re.finditer(r"#(\d+)", text.plain) if pr_url else ():
        text.stylize(Style(link=f"{pr_url}{found[1]}"), *found.span())
    return text
