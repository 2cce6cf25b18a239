"""Groups blocks into notes where the attribution, not the indent, says where a note ends.

That holds for the generator's output, and for pasted fragments, which may be cut anywhere and
have source code between them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from relgraph.graph.readers.markup.outline import Block
from relgraph.graph.readers.notes.attribution import Attribution, find_attributions

_CODE = re.compile(
    r"^ *(?://|/\*|\*/|@[A-Z]\w{1,60}(?:\(|$)|#include|(?:func|fun|def|class) [\w(][^\n(]{0,80}[(:]"
    r"|(?:import|package) [\w.\"(]{1,80}$|[\w.]{1,80}\([^\n()]{0,200}\)$|[\w.]{1,80} :?= )"
    r"|(?:[{}]|[\w)\]];)$",
    re.M,
)


class Attributions(dict[Block, list[Attribution]]):
    """Each block's attributions, found once."""

    def __missing__(self, block: Block) -> list[Attribution]:
        found = self[block] = find_attributions(block.text)
        return found

    def credited(self, block: Block) -> bool:
        return bool(self[block])

    def closes(self, block: Block) -> bool:
        return any(found.certain for found in self[block])

    def is_code(self, block: Block) -> bool:
        if block.fenced or self[block] or (block.marker and not block.indent):
            return False
        return bool(_CODE.search(block.text))


@dataclass(slots=True)
class Run:
    """Blocks that belong together: a note, or stray text."""

    blocks: list[Block] = field(default_factory=list)
    closed: bool = False
    code: bool = False


def group_runs(blocks: list[Block], attributions: Attributions, stitched: bool) -> Iterator[Run]:
    """Group blocks into runs. In `stitched` text, what is next to a note may be unrelated."""
    previous: Run | None = None
    for run in _until_attribution(blocks, attributions, stitched):
        first = run.blocks[0]
        if previous and previous.closed and not run.closed and not run.code:
            nested = first.indent > previous.blocks[0].indent + 1
            if nested and not (stitched and first.after_blank):
                previous.blocks += run.blocks
                continue
        if previous:
            yield previous
        previous = run
    if previous:
        yield previous


def _until_attribution(
    blocks: list[Block], attributions: Attributions, stitched: bool
) -> Iterator[Run]:
    run = Run()
    for block in blocks:
        code = (stitched or not run.blocks or run.code) and attributions.is_code(block)
        # A doc comment's lines look like bullets.
        code |= run.code and not block.after_blank and block.indent > 0 and not attributions[block]
        if run.blocks and (code != run.code or _starts_anew(run, block, attributions, stitched)):
            yield from _unclosed(run)
            run = Run()
        run.blocks.append(block)
        run.code = code
        if attributions.closes(block):
            run.closed = True
            yield run
            run = Run()
    if run.blocks:
        yield from _unclosed(run)


def _starts_anew(run: Run, block: Block, attributions: Attributions, stitched: bool) -> bool:
    first = run.blocks[0]
    if block.marker:
        return not block.indent or not (first.marker or first.indent or stitched)
    if block.indent or not block.after_blank or block.fenced:
        return False
    if stitched:
        only_attribution = any(found.start == 0 for found in attributions[block])
        return not only_attribution
    return not first.marker


def _unclosed(run: Run) -> Iterator[Run]:
    """With no attribution to claim them, paragraphs at the margin are not part of the note."""
    if not run.code:
        for index, block in enumerate(run.blocks):
            if index and block.after_blank and not (block.indent or block.marker or block.fenced):
                yield Run(run.blocks[:index])
                yield Run(run.blocks[index:])
                return
    yield run
