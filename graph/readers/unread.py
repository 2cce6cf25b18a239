"""Accounts for text that became no note, so that nothing is dropped in silence."""

import re

from relgraph.graph.model import Document
from relgraph.graph.readers.outline import Block
from relgraph.graph.text import counted, excerpt

_PR_URL = re.compile(r"/pull/(\d{1,9})")
# Contents lists, link definitions and comments are a page's furniture.
_FURNITURE = re.compile(
    r"\[.{1,300}\]\([^\s()#]{0,40}#[^\s()]{0,300}\)|\[(?:Documentation|CHANGELOG\S{0,20})\]\(\S*\)"
    r"(?: & \[Examples\]\S*)?|\[[^\[\]]{1,100}\]: +(?:https?:|[./#])\S*|<!--.*-->"
)


def is_furniture(block: Block) -> bool:
    return all(
        line.lstrip().startswith(("[", "<")) and _FURNITURE.fullmatch(line.strip())
        for line in block.lines
    )


def report_unread(document: Document, blocks: list[Block], what: str = "text") -> None:
    lines = [pair for block in blocks for pair in enumerate(block.lines, block.line)]
    extent = counted(len(lines), "line")
    message = f"{extent} of {what} outside any note: {excerpt(blocks[0].text, 60)}"
    document.report(blocks[0].line, "unread", message)
    for number, line in lines:
        for pr in dict.fromkeys(_PR_URL.findall(line)):
            document.report(number, "stray-pr", f"#{pr} is linked outside any note")
