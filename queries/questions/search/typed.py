"""Reads what was typed or pasted into words and quoted phrases. Any text is a query."""

import re
from functools import cache
from typing import NamedTuple

from relgraph.graph.lexicon.tables import table
from relgraph.graph.search_words import parts_of, plain_words
from relgraph.graph.text import clean, stem

MOST_WORDS, MOST_CHARACTERS = 120, 20_000
_SENTENCE = 3

_QUOTED = re.compile(r'["“”]([^"“”]*)["“”]')
# Outside quotes, these show a program's output, whose quotes ask for nothing.
_OUTPUT = re.compile(r"[\n=\[\]{}\\]|:(?:\s|$)")
# Log headers, times, addresses, ids and line numbers match notes only by accident.
_NOISE = re.compile(
    r"\b[IWEF]\d{4} [\d:.]+ +\d+ [\w.-]+:\d+\]"
    r"|\b(?:[IWEF]\d{4}|0x[\da-f]+|(?=[a-f-]{0,40}\d)[\da-f-]{8,}|\d+(?:\.\d+){3}|[\dT:-]+:\d\d[\d.]*Z?)\b"
    r"|(?<=:)\d+"
)


class Typed(NamedTuple):
    # Every word in order, and then, once each, those that are searched for.
    sequence: list[str]
    words: list[str]
    # For a word in CamelCase, its parts.
    parts: dict[str, tuple[str, ...]]
    phrases: list[list[str]]
    # Whether there is a sentence around the phrases, as in a report that quotes an error.
    is_sentence: bool
    notes: list[str]


@cache
def stop_stems() -> set[str]:
    return set(map(stem, table("wording")["stop"]))


def read_typed(text: str) -> Typed:
    is_cut, notes = len(text) > MOST_CHARACTERS, []
    text = clean(text[:MOST_CHARACTERS]).strip()
    phrases = list(filter(None, map(plain_words, _QUOTED.findall(text))))
    if _OUTPUT.search(_QUOTED.sub(" ", text)):
        if phrases:
            notes.append("This reads as a program's output, so its quotes do not mark phrases.")
        quiet = _NOISE.sub(" ", text)
        text, phrases = quiet if plain_words(quiet) else text, []
    sequence = plain_words(text)
    telling = [word for word in sequence if stem(word) not in stop_stems()] or sequence
    by_stem: dict[str, str] = {}
    for word in telling:
        by_stem.setdefault(stem(word), word)
    words = list(by_stem.values())[:MOST_WORDS]
    if is_cut or len(words) < len(by_stem):
        notes.append(f"The text is long, so only its first {len(words)} different words are used.")
    split = {word.lower(): parts_of(word) for word in re.findall(r"[A-Za-z\d]{4,80}", text)}
    parts = {word: own for word in words if len(own := split.get(word, ())) > 1}
    unquoted = set(map(stem, plain_words(_QUOTED.sub(" ", text)))) - stop_stems()
    return Typed(sequence, words, parts, phrases[:MOST_WORDS], len(unquoted) >= _SENTENCE, notes)
