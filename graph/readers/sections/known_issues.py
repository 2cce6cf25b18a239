"""Reads a "Known Issues" section: a list, one paragraph, or a subsection for each issue."""

import re

from relgraph.graph.lexicon.kinds import KNOWN_ISSUE, kind_of
from relgraph.graph.model.records import Document, KnownIssue
from relgraph.graph.model.versions import Version
from relgraph.graph.readers.markup.outline import Block, Section, join_blocks
from relgraph.graph.readers.notes.nesting import group_nested

_NONE = re.compile(r"(?i)\W{0,3}(?:none|n/a|(?:there are )?no (?:\w+ ){0,2}issues\b.{0,40})\W{0,3}")


def take_known_issues(
    document: Document, section: Section, blocks: list[Block], release: Version | None
) -> list[Block]:
    """Add the section's known issues to the document. Returns the blocks that may be notes too."""
    if not blocks or KNOWN_ISSUE not in map(kind_of, section.path):
        return blocks
    has_own_heading = kind_of(section.title) != KNOWN_ISSUE
    groups = list(group_nested(blocks, lambda _: False))
    bullets = [group.blocks for group in groups if group.blocks[0].marker]
    name = document.source.name
    if bullets and (blocks[0].marker or not has_own_heading):
        found = [KnownIssue(join_blocks(own), name, own[0].line, release) for own in bullets]
        left = blocks
    else:
        title = section.title if has_own_heading else None
        found = [KnownIssue(join_blocks(blocks), name, blocks[0].line, release, title)]
        left = [block for own in bullets for block in own]
    document.known_issues += [issue for issue in found if not _NONE.fullmatch(issue.text)]
    return left
