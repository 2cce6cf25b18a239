"""Finds lists that have no bullets: lines, or the rows of a table, that each give their PR."""

import re

from relgraph.graph.readers.markup.outline import Block
from relgraph.graph.readers.notes.references import ends_with_references, numbers_in

_UNDER_THE_HEADER = re.compile(r"[|: -]{3,}")


def as_bullets(block: Block) -> list[Block]:
    if block.marker or block.indent or block.fenced:
        return [block]
    lines = dict(enumerate(block.lines, block.line))
    if block.lines[2:] and _UNDER_THE_HEADER.fullmatch(block.lines[1]):
        rows = list(lines.items())[2:]
        lines = {n: " ".join(cell.strip() for cell in row.strip("|").split("|")) for n, row in rows}
    credited = sum(map(ends_with_references, lines.values()))
    if 2 * credited >= len(lines) and all(map(numbers_in, lines.values())):
        return [Block(number, 0, "- ", False, [line]) for number, line in lines.items()]
    return [block]
