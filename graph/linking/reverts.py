"""Links a revert to what it names, by number or by quoting its words."""

import re
from collections import defaultdict

from relgraph.graph.lexicon.mentions import references_in
from relgraph.graph.linking.similarity import is_distinctive
from relgraph.graph.linking.units import Unit, Wording
from relgraph.graph.model import Note
from relgraph.graph.text import words

_REFERENCE = r"(?:\[[^\[\]]{1,200}\]\(\S{1,200}?/pull/\d+\)|https://\S{1,200}/pull/\d+|#\d+)"
_BY_NUMBER = re.compile(
    r"(?<![\w\[])revert(?:s|ed|ing)?:? "
    r"(?:(?:the|a|an|of|in|from|made|changes?|commit|PRs?|pull request|fix) ?){0,5}\(?"
    rf"({_REFERENCE}(?:(?:,? and |, | ){_REFERENCE}){{0,20}})",
    re.I,
)
_BY_QUOTE = re.compile(r"revert(?:s|ed)?:? (?:[a-z]{1,10} ){0,3}[\"“]([^\"”]{8,600})[\"”]", re.I)


def find_reverts(project: str, units: list[Unit]) -> dict[Note, set[int]]:
    """For each note that reverts something, the numbers of the reverted PRs."""
    worded: dict[Wording, list[Unit]] = defaultdict(list)
    for unit in units:
        for wording in unit.wordings:
            worded[wording].append(unit)
    reverts = {}
    for unit in units:
        for note in unit.notes:
            if "revert" in note.text.lower():
                numbers = _named(project, note) | _quoted(note, unit, worded)
                if numbers := numbers - set(note.prs):
                    reverts[note] = numbers
    return reverts


def _named(project: str, note: Note) -> set[int]:
    return {
        reference.number
        for names in _BY_NUMBER.findall(note.text)
        for reference in references_in(names)
        if reference.repository in (None, project)
    }


def _quoted(note: Note, unit: Unit, worded: dict[Wording, list[Unit]]) -> set[int]:
    quotes = [words(quote) for quote in _BY_QUOTE.findall(note.text)]
    # `Revert X`, unquoted, where X is the whole of another note.
    if words(note.text)[:1] == ("revert",):
        quotes.append(words(note.text)[1:])
    earlier = [
        other.number
        for quote in filter(is_distinctive, quotes)
        for other in worded.get(quote, ())
        if 0 < other.number < unit.number
    ]
    return {max(earlier)} if earlier else set()
