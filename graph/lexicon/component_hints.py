"""Finds the component that words or labels imply, where a note names none."""

import re
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from relgraph.graph.lexicon.search_words import parts_of
from relgraph.graph.lexicon.tables import table

# Further on, such a word is usually an aside.
_OPENING_WORDS = 16


class _Hint(NamedTuple):
    pattern: re.Pattern[str]
    # Empty for words that lead elsewhere.
    component: str
    sigs: Collection[str]
    is_weak: bool

    def suits(self, sigs: Collection[str]) -> bool:
        return not set(self.sigs).isdisjoint(sigs) or not (self.is_weak or (sigs and self.sigs))


@cache
def _by_first_letters() -> dict[str, list[_Hint]]:
    """The longest first."""
    rows = {
        **table("component_hints")["hints"],
        "": {"words": table("component_hints")["elsewhere"]},
    }
    listed = [
        (words, name, row.get("sigs", ()), key == "weak")
        for name, row in rows.items()
        for key in ("words", "weak")
        for words in row.get(key, ())
    ]
    found: dict[str, list[_Hint]] = {}
    for words, name, sigs, is_weak in sorted(listed, key=lambda one: -len(one[0])):
        pattern = re.compile(words.replace("*", r"\w*") + r"(?:s|es)?\b")
        found.setdefault(words[:3], []).append(_Hint(pattern, name, sigs, is_weak))
    return found


def _first_hint(words: list[str], sigs: Collection[str]) -> tuple[str, str] | None:
    text, start = " ".join(words), 0
    for word in words[:_OPENING_WORDS]:
        for hint in _by_first_letters().get(text[start : start + 3], ()):
            if (found := hint.pattern.match(text, start)) and hint.suits(sigs):
                return hint.component, found[0]
        start += len(word) + 1
    return None


def implied_by_name(name: str, sigs: Collection[str]) -> str | None:
    """By the words in the name of a gate, a flag or a metric."""
    found = _first_hint(list(parts_of(name)), sigs)
    return found[0] if found else None


def implied_by_text(plain: str, sigs: Collection[str]) -> tuple[str, str] | None:
    """The component, which is empty if the note is about something else, and the telling words."""
    return _first_hint(re.findall(r"[a-z0-9]+", plain[:400].lower()), sigs)


def implied_by_labels(sigs: Collection[str], areas: Collection[str]) -> tuple[str, str] | None:
    """The component, and the labels that imply it."""
    own = set(sigs) - set(table("component_hints")["everywhere"]) or set(sigs)
    if len(own) != 1:
        return None
    (sig,) = own
    given = [*(f"{sig} {area}" for area in sorted(areas)), sig]
    hints = table("component_hints")["hints"]
    fitting = (
        (name, rule) for rule in given for name in hints if rule in hints[name].get("labels", ())
    )
    return next(fitting, None)
