"""Finds headings, bullets and paragraphs in one pass over the lines.

Changelogs are not clean CommonMark: bullets are indented at random, and paragraphs run on from
them. For Kubernetes' large files a full parser is also sixty times slower than this scan.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from relgraph.graph.readers.markup.fences import FENCE, closing_fence
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.files import Source
from relgraph.graph.support.text import unlink

MAX_NESTING = 32

_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_BULLET = re.compile(r" *(?:[-*+–—] +|[•◦‣▪▫●○■·∙⁃\uf0b7] *|\d{1,3}[.)] +)(?=\S)")
_RULE = re.compile(r" *(?:[-*]|-{3,}|={3,}|\*{3,}|_{3,}|</?(?:details|hr|br|p) ?/?>|<summary>.*)")
_DECORATION = re.compile(
    r"</?small>|\*\*|^\*|\*$|[`\\]|:[a-z_]{2,40}:|[\u200d\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]"
)


@dataclass(slots=True, eq=False)
class Block:
    """A bullet or a paragraph, with the lines that run on from it."""

    line: int
    indent: int
    # The indent and the bullet as written; empty for a paragraph.
    marker: str
    after_blank: bool
    lines: list[str]
    fenced: bool = False

    @property
    def text(self) -> str:
        return "\n".join(self.lines)


@dataclass(slots=True)
class Section:
    """A heading and the blocks up to the next one. The first section has no heading."""

    line: int = 1
    level: int = 0
    heading: str = ""
    # The plain titles of the headings above, and of this one.
    path: tuple[str, ...] = ()
    blocks: list[Block] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.path[-1] if self.path else ""


def plain_title(heading: str) -> str:
    """A heading without its links, emphasis and emoji."""
    return " ".join(_DECORATION.sub("", unlink(heading[:600])).split()).strip(" :#")


def outline(
    source: Source,
    bare_heading: Callable[[str], int | None] | None = None,
    ends_note: Callable[[str], object] | None = None,
    fences: dict[int, int] | None = None,
) -> list[Section]:
    """Split a text into sections.

    `bare_heading` gives the level of a line that is a heading without any markup. `ends_note` knows
    a line that closes a note, so that neither a stray fence nor a following line swallows it.
    `fences` are the code blocks, where they are known already.
    """
    lines = source.text.split("\n")
    sections = [Section()]
    parents: list[Section] = []
    block: Block | None = None
    indents: list[int] = []
    fence_end = -1
    for index, line in enumerate(lines):
        if index <= fence_end and block:
            block.lines.append(line)
            continue
        if not line or (line.lstrip()[:1] in "-=*_<" and _RULE.fullmatch(line)):
            block = None
            continue
        if heading := _heading(lines, index, block is None, bare_heading):
            level, title = heading
            parents = [parent for parent in parents if parent.level < level]
            path = (*(parent.title for parent in parents), plain_title(title))
            sections.append(Section(index + 1, level, title, path))
            parents.append(sections[-1])
            block, indents = None, []
            continue
        indent = len(line) - len(line.lstrip(" "))
        bullet = _BULLET.match(line)
        if bullet or not block or (not indent and ends_note and ends_note(lines[index - 1])):
            marker = bullet[0] if bullet else ""
            block = Block(index + 1, indent, marker, block is None, [line[len(marker) :]])
            sections[-1].blocks.append(block)
            if bullet:
                indents = [*(outer for outer in indents if outer < indent), indent]
                _check_depth(indents, source, index + 1)
        else:
            block.lines.append(line)
        if fences is not None:
            fence_end = fences.get(index, -1)
        elif ("```" in line or "~~~" in line) and (fence := FENCE.fullmatch(line)):
            fence_end = closing_fence(lines, index, fence[1], ends_note)
        block.fenced |= fence_end > index
    return sections


def _check_depth(indents: list[int], source: Source, line: int) -> None:
    if len(indents) > MAX_NESTING:
        raise RelgraphError(
            f"{source.name}:{line}: lists are nested deeper than the limit of {MAX_NESTING}."
        )


def _heading(
    lines: list[str], index: int, starts_block: bool, bare: Callable[[str], int | None] | None
) -> tuple[int, str] | None:
    line = lines[index]
    if line[0] == "#" and (marked := _HEADING.fullmatch(line)):
        return len(marked[1]), marked[2]
    if line.startswith(("```", "~~~")):
        return None
    if line[0] in " -*•" and not line.startswith("**"):
        return None
    if bare and len(line) < 200 and (level := bare(plain_title(line))):
        return level, line
    underline = lines[index + 1] if starts_block and index + 1 < len(lines) else ""
    if len(underline) > 2 and len(line) < 100 and set(underline) in ({"="}, {"-"}):
        return 1 if underline[0] == "=" else 2, line
    return None


def join_blocks(blocks: list[Block], texts: list[str] | None = None) -> str:
    """The text of a note made of these blocks: no first bullet, and the rest moved to the left."""
    first, *others = texts or [block.text for block in blocks]
    pieces = [first.lstrip(" ")]
    for block, text in zip(blocks[1:], others, strict=True):
        marker = block.marker
        if marker and not marker.strip()[0].isdigit():
            marker = " " * block.indent + "- "
        pieces.append(("\n" if block.after_blank else "") + marker + text)
    head, *rest = "\n".join(pieces).split("\n")
    margin = min((len(line) - len(line.lstrip(" ")) for line in rest if line.strip()), default=0)
    return "\n".join([head.rstrip(), *(line[margin:].rstrip() for line in rest)]).strip()
