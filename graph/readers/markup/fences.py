"""Finds the code blocks of a text."""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

FENCE = re.compile(r" *(?:[-*] +)?(```|~~~)[^`]*")
_RELEASE_HEADING = re.compile(r"#{1,3} \[?v?\d+\.\d")


def fenced_lines(lines: list[str]) -> dict[int, int]:
    """The index of each closing fence, by that of its opening one.

    CommonMark decides where the file is clean. It would let one stray fence swallow all that
    follows, so in such a file a block ends at the next release, at the latest.
    """
    if not any("```" in line or "~~~" in line for line in lines):
        return {}
    tokens = _block_parser().parse("\n".join(lines))
    blocks = [(t.map[0], t.map[1], t.markup) for t in tokens if t.type == "fence" and t.map]
    if all(_is_closed(lines[start:end], mark) for start, end, mark in blocks):
        return {start: end - 1 for start, end, _ in blocks}
    fences, index = {}, 0
    while index < len(lines):
        if fence := FENCE.fullmatch(lines[index]):
            fences[index] = index = closing_fence(lines, index, fence[1], _RELEASE_HEADING.match)
        index += 1
    return {start: end for start, end in fences.items() if end > start}


@cache
def _block_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # People indent bullets and fences at will, so indentation alone makes no code.
    return MarkdownIt("commonmark", {"html": False}).disable(["inline", "code", "reference"])


def _is_closed(block: list[str], mark: str) -> bool:
    opens_again = any(re.fullmatch(rf" *{mark}\w+", line) for line in block[1:])
    return len(block) > 1 and block[-1].lstrip(" >").startswith(mark) and not opens_again


def closing_fence(
    lines: list[str], opening: int, mark: str, gives_up: Callable[[str], object] | None
) -> int:
    """The index of the line that closes a fence, or of the opening line if none does."""
    for index in range(opening + 1, len(lines)):
        if mark in lines[index]:
            return index
        if gives_up and gives_up(lines[index]):
            break
    return opening
