"""Learns a project's components from the labels that open its notes: `**Kafka Scaler**: …`."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from relgraph.graph.lexicon.components import Definition
from relgraph.graph.lexicon.kinds import kind_of
from relgraph.graph.model.records import Note
from relgraph.graph.readers.markup.headings import is_breaking
from relgraph.graph.support.text import name_key, slug

_NAME = r"[^\W\d_][\w .,&/+`-]{0,60}?"
_MARKED = re.compile(
    rf"(?P<mark>\*\*|__|\*|`)(?P<name>{_NAME})(?::(?P=mark)|(?P=mark):|(?P=mark) [-–—]) "
)
_BOLD = re.compile(rf"(\*\*|__)(?P<name>{_NAME})\1 (?=[A-Z])")
_PLAIN = re.compile(rf"(?P<name>{_NAME}): +(?=\S)")
_BREAKING_MARK = re.compile(r"(?i)\A\W{0,3}breaking(?: :warning:)?[*:\] ]{1,5}")
_NO_COMPONENT = re.compile(
    r"(?i)general\b.*|all|misc\w*|others?|various|notes?|todo|experimental|breaking.*|cves?\b.*|ghsa-.*|go-\d.*"
    r"|(?:remov|drop|delet|deprecat|renam|add|fix|chang|updat|revert|bump|upgrad)(?:e|e?[sd]|ped)?"
    r"(?: .*)?"
)
_MOST_WORDS, _MOST_PLAIN_WORDS = 6, 3
# Where this share of the notes has a label, it is the project's habit, and a rare one counts too.
_HABIT, _MANY = 0.3, 4


def learn_components(notes: Sequence[Note]) -> dict[str, Definition]:
    """Gives each labelled note its scopes. A name of several words is then known in any text."""
    unscoped = [note for note in notes if not note.scopes]
    labels = {note: own for note in unscoped if (own := _labels_of(note.text))}
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for name, _ in (one for own in labels.values() for one in own):
        spellings[name_key(name)][name] += 1
    is_habit = len(labels) >= max(_HABIT * len(unscoped), 2)
    learned = {}
    for note, own in labels.items():
        for name, is_marked in own:
            uses = spellings[name_key(name)]
            needed = _MANY if not is_habit else 1 if is_marked else 2
            if uses.total() >= needed and not _is_no_component(name):
                usual = min(uses, key=lambda one: (-uses[one], one))
                note.scopes.add(usual)
                learned[slug(usual)] = Definition(
                    usual, prefixes=(slug(usual),) * (" " not in usual)
                )
    return learned


def _labels_of(text: str) -> list[tuple[str, bool]]:
    """Each with whether it is in bold, or marked in another way."""
    text = _BREAKING_MARK.sub("", text[:200])
    marked = _MARKED.match(text) or _BOLD.match(text)
    if not (found := marked or _PLAIN.match(text)):
        return []
    names = [one.strip(" `.") for one in re.split(r", ?| & ", found["name"])]
    most = _MOST_WORDS if marked else _MOST_PLAIN_WORDS
    is_label = all(0 < len(name.split()) <= most and slug(name) for name in names)
    return [(name, bool(marked)) for name in names] if is_label else []


def _is_no_component(name: str) -> bool:
    return bool(_NO_COMPONENT.fullmatch(name) or kind_of(name) or is_breaking(name))
