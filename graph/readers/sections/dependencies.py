"""Reads the generator's dependency bullets: `module: v1 → v2` under Added, Changed or Removed."""

import re
from collections.abc import Iterable

from relgraph.graph.model.records import DependencyChange, Document
from relgraph.graph.model.versions import Version
from relgraph.graph.readers.markup.outline import Block

ACTIONS = ("added", "changed", "removed")

_VERSION = r"(?:v\d[\w.+-]{0,80}|[0-9a-f]{7,40})"
# Saving as Windows-1252 turns the arrow into a question mark.
_LINE = re.compile(
    rf"(?P<module>[\w-]{{1,60}}\.[\w.~/-]{{1,200}}): {{1,9}}\[?(?P<first>{_VERSION}?)"
    rf"(?: ?(?:→|⟶|-{{1,2}}>|=>|-&gt;|\?) ?(?P<second>{_VERSION}))?(?:\]\(\S{{0,500}}\))?",
    re.ASCII,
)


def take_dependencies(
    document: Document, blocks: list[Block], title: str, release: Version | None
) -> list[Block]:
    """Add the dependency changes among the blocks to the document, and return the other blocks."""
    others = []
    for block in blocks:
        found = [_LINE.fullmatch(line.strip()) for line in block.lines]
        if not all(found) and (wrapped := _LINE.fullmatch("".join(map(str.strip, block.lines)))):
            found = [wrapped]
        if not all(found):
            if block.text.strip("_*. ").lower() != "nothing has changed":
                others.append(block)
            continue
        for number, line in enumerate(filter(None, found), block.line):
            action = "changed" if line["second"] else title.lower()
            if action not in ACTIONS or not line["first"]:
                message = f"cannot tell what happened to {line['module']}"
                document.report(number, "unread", message)
                continue
            old = line["first"] if line["second"] or action == "removed" else None
            new = None if action == "removed" else line["second"] or line["first"]
            document.dependencies.append(
                DependencyChange(
                    release, line["module"], action, old, new, document.source.name, number
                )
            )
    return others


def modules_in(lines: Iterable[str]) -> set[str]:
    """Those that a changelog's dependency bullets name, without reading the rest of it."""
    found = (_LINE.fullmatch(line.strip().lstrip("-* ")) for line in lines)
    return {one["module"] for one in found if one}
