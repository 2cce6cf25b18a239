"""Decides which nested bullets are notes of their own, in lists that people wrote by hand."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from relgraph.graph.readers.markup.outline import Block, plain_title

Credited = Callable[[Block], bool]
_LABEL_WORDS = 4


class Group(NamedTuple):
    """The blocks of one note, or of one piece of prose, under the bullets that introduce it."""

    blocks: list[Block]
    context: tuple[str, ...] = ()


@dataclass(slots=True)
class _Item:
    blocks: list[Block]
    children: list["_Item"] = field(default_factory=list)

    def everything(self) -> list[Block]:
        nested = [block for child in self.children for block in child.everything()]
        return sorted(self.blocks + nested, key=lambda block: block.line)


def group_nested(
    blocks: list[Block], credited: Credited, is_sentence: Callable[[str], object] = lambda _: False
) -> Iterator[Group]:
    """Group blocks into notes. `credited` tells whether a block names its PR.

    A few words over a list are its label, unless `is_sentence` takes them for a note.
    """
    for item in _tree(blocks, credited):
        yield from _split(item, credited, is_sentence, ())


def _tree(blocks: list[Block], credited: Credited) -> list[_Item]:
    roots: list[_Item] = []
    open_items: list[_Item] = []
    leads_to_credit = _paragraphs_ending_in_credit(blocks, credited)
    awaiting_credit = False
    for block in blocks:
        if not block.marker and not block.indent and open_items:
            runs_on = block.fenced or not (block.after_blank or credited(block))
            if runs_on or (awaiting_credit and block in leads_to_credit):
                open_items[0].blocks.append(block)
                awaiting_credit &= not credited(block)
                continue
        # A single space is a slip of the hand, not a level.
        while open_items and block.indent < open_items[-1].blocks[0].indent + 1 + bool(
            block.marker
        ):
            open_items.pop()
        awaiting_credit = (awaiting_credit or not open_items) and not credited(block)
        if open_items and not block.marker:
            open_items[-1].blocks.append(block)
            continue
        item = _Item([block])
        (open_items[-1].children if open_items else roots).append(item)
        if block.marker:
            open_items.append(item)
    return roots


def _paragraphs_ending_in_credit(blocks: list[Block], credited: Credited) -> set[Block]:
    found, leads = set(), False
    for block in reversed(blocks):
        leads = not block.marker and (leads or credited(block))
        if leads:
            found.add(block)
    return found


def _split(
    item: _Item, credited: Credited, is_sentence: Callable[[str], object], context: tuple[str, ...]
) -> Iterator[Group]:
    if not item.children:
        yield Group(item.blocks, context)
        return
    everything = item.everything()
    own_notes = [child for child in item.children if any(map(credited, child.everything()))]
    title = plain_title(item.blocks[0].text)
    if any(map(credited, item.blocks)):
        details = [child for child in item.children if not any(map(credited, child.everything()))]
        yield Group(_Item(item.blocks, details).everything(), context)
        for child in own_notes:
            yield from _split(child, credited, is_sentence, context)
        return
    is_label = (
        len(title.split()) <= _LABEL_WORDS and len(item.blocks) == 1 and not is_sentence(title)
    )
    closed_at_end = [block for block in everything if credited(block)] == everything[-1:]
    if not is_label and (not own_notes or closed_at_end):
        yield Group(everything, context)
        return
    if not is_label:
        yield Group(item.blocks, context)
    for child in item.children:
        yield from _split(child, credited, is_sentence, (*context, title) if is_label else context)
