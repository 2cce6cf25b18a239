"""Lays rows out in columns for a terminal."""

import re
import textwrap
from typing import NamedTuple

_GAP = "  "
_NARROWEST = 24
_PR = re.compile(r"#(\d+)")


class Line(NamedTuple):
    cells: list[str]
    group: str | None = None
    # Where its PR numbers lead, for terminals that show links.
    pr_url: str | None = None


def columns(header: list[str], lines: list[Line], width: int, cut: str | None = None) -> str:
    """Long cells wrap. Those of the column `cut` are cut short, to one line if rows are many."""
    widths = [
        max(len(cells[i]) for cells in [header, *(line.cells for line in lines)])
        for i in range(len(header))
    ]
    while sum(widths) + len(_GAP) * (len(widths) - 1) > width and max(widths) > _NARROWEST:
        excess = sum(widths) + len(_GAP) * (len(widths) - 1) - width
        widest = widths.index(max(widths))
        widths[widest] = max(widths[widest] - max(excess // 4, 1), _NARROWEST)
    depths = [(1 if len(lines) > 30 else 3) if name == cut else None for name in header]
    sizes: dict[str | None, int] = {}
    for line in lines:
        sizes[line.group] = sizes.get(line.group, 0) + 1
    output = _row([name.upper() for name in header], widths, depths)
    group = None
    for line in lines:
        if line.group != group:
            group = line.group
            output += ["", f"== {group} ({sizes[group]:,})"]
        rows = _row(line.cells, widths, depths)
        if line.pr_url:
            own = {
                n
                for name, cell in zip(header, line.cells, strict=True)
                if name.startswith("PR")
                for n in _PR.findall(cell)
            }
            rows = [_link(row, own, line.pr_url) for row in rows]
        output += rows
    return "\n".join(output)


def _link(row: str, numbers: set[str], url: str) -> str:
    def hyperlink(found: re.Match[str]) -> str:
        return (
            f"\x1b]8;;{url}{found[1]}\x1b\\{found[0]}\x1b]8;;\x1b\\"
            if found[1] in numbers
            else found[0]
        )

    return _PR.sub(hyperlink, row)


def _row(cells: list[str], widths: list[int], depths: list[int | None]) -> list[str]:
    wrapped = [
        _wrap(cell, width, depth) for cell, width, depth in zip(cells, widths, depths, strict=True)
    ]
    return [
        _GAP.join(
            (parts[index] if index < len(parts) else "").ljust(width)
            for parts, width in zip(wrapped, widths, strict=True)
        ).rstrip()
        for index in range(max(map(len, wrapped), default=0))
    ]


def _wrap(cell: str, width: int, depth: int | None) -> list[str]:
    if len(cell) <= width:
        return [cell]
    if depth == 1:
        return [cell[: width - 1].rstrip() + "…"]
    return textwrap.wrap(cell, width, max_lines=depth, placeholder="…", break_on_hyphens=False)
