"""Decides which nested bullets are notes of their own, in lists that people wrote by hand."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from relgraph.graph.readers.markup.headings import says_breaking
from relgraph.graph.readers.markup.outline import Block, plain_title

Credited = Callable[[Block], bool]
_LABEL_WORDS, _LEAD_WORDS = 4, 12
_TAKES_AWAY = re.compile(
    r"(?i)(?:remov|drop|delet|deprecat|renam)(?:e|e?[sd]|ped|als?)?\b"
    r"|.*\b(?:removed|dropped|deprecated|renamed|no longer)\b"
)
_OTHER_VERB = re.compile(r"(?i)(?:add|fix|chang|updat|revert)(?:e|e?[sd])?")


class Group(NamedTuple):
    """The blocks of one note, or of one piece of prose, under the bullets that introduce it."""

    blocks: list[Block]
    context: tuple[str, ...] = ()
    # The words of a parent without which it would not say what happened, such as "Remove".
    lead: str = ""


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
        yield from _split(item, credited, is_sentence, Group([]))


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
    item: _Item, credited: Credited, is_sentence: Callable[[str], object], above: Group
) -> Iterator[Group]:
    if not item.children:
        yield above._replace(blocks=item.blocks)
        return
    everything = item.everything()
    own_notes = [child for child in item.children if any(map(credited, child.everything()))]
    written = item.blocks[0].text
    title = plain_title(written)
    if any(map(credited, item.blocks)):
        details = [child for child in item.children if not any(map(credited, child.everything()))]
        yield above._replace(blocks=_Item(item.blocks, details).everything())
        for child in own_notes:
            yield from _split(child, credited, is_sentence, above)
        return
    words = len(title.split()) if len(item.blocks) == 1 else _LEAD_WORDS + 1
    is_label = words <= _LABEL_WORDS and not is_sentence(title)
    closed_at_end = [block for block in everything if credited(block)] == everything[-1:]
    introduces = words <= _LEAD_WORDS and written.rstrip("*_ ").endswith(":")
    # Long sentences under "Removed the boiler:" tell what to do about it.
    are_items = own_notes or all(len(one.text.split()) <= _LEAD_WORDS for one in everything[1:])
    is_lead = bool(_OTHER_VERB.fullmatch(title)) or bool(
        _TAKES_AWAY.match(title)
        and (introduces or words == 1)
        and (is_label or (are_items and not (closed_at_end and item.children[1:])))
    )
    if not (is_label or is_lead) and (not own_notes or closed_at_end):
        yield above._replace(blocks=everything)
        return
    if is_label or is_lead:
        lead = f"{above.lead}{title.replace('*:', ':')}: " if is_lead or above.lead else ""
        above = Group([], (*above.context, title), lead)
    else:
        yield above._replace(blocks=item.blocks)
    above = above._replace(context=(*above.context, *["Breaking"] * says_breaking(written)))
    for child in item.children:
        yield from _split(child, credited, is_sentence, above)
