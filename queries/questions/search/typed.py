"""Reads what was typed or pasted into words and quoted phrases. Any text is a query."""

import re
from functools import cache
from typing import NamedTuple

from relgraph.graph.lexicon.search_words import parts_of, plain_words
from relgraph.graph.lexicon.tables import table
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import clean, excerpt, stem, unlink
from relgraph.queries.questions.search.logs import lines_in, telling_lines

MOST_WORDS, MOST_CHARACTERS = 120, 1_000_000
# A longer text is cut down to the lines that tell most, and those to `_MOST_READ` characters.
_READ_WHOLE, _MOST_READ = 2_000, 20_000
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
# Each is one word, though the index has its pieces: a CVE's year alone tells nothing.
_COMPOUND = re.compile(r"(?i)\b(CVE[-‑– ]\d{4}[-‑–]\d{4,7}|[a-z]{1,9}n['’]t)\b")


class Typed(NamedTuple):
    # Every word in order, and then, once each, those that are searched for.
    sequence: list[str]
    words: list[str]
    # For a word in CamelCase, its parts.
    parts: dict[str, tuple[str, ...]]
    # Each as it was typed, with its words.
    phrases: dict[str, list[str]]
    # Whether there is a sentence around the phrases, as in a report that quotes an error.
    is_sentence: bool
    notes: list[str]


@cache
def stop_stems() -> set[str]:
    return set(map(stem, table("wording")["stop"]))


def pieces_of(word: str) -> list[str]:
    """A word as the index has it."""
    return plain_words(word) if _COMPOUND.fullmatch(word) else [word]


def _words_in(text: str, is_output: bool = False) -> list[str]:
    words = []
    for place, part in enumerate(_COMPOUND.split(unlink(text))):
        if place % 2:
            words.append(("-" if part[-1].isdigit() else "'").join(plain_words(part)))
        else:
            words += plain_words(_NOISE.sub(" ", part) if is_output else part)
    return words


def read_typed(text: str) -> Typed:
    if len(text) > MOST_CHARACTERS:
        raise RelgraphError(
            f"A search takes up to {MOST_CHARACTERS:,} characters. Give the lines around the error."
        )
    text, notes = clean(text).strip(), []
    lines = lines_in(text)
    if len(text) > _READ_WHOLE and (chosen := telling_lines(lines)) != lines:
        notes.append(
            f"The text is long, so only the lines that tell most are used: {len(chosen):,} of "
            f"{len(lines):,}. The first is: {excerpt(chosen[0], 160)}"
        )
        text = "\n".join(chosen) + "\n"
    text = text[:_MOST_READ]
    quoted = _QUOTED.findall(text)[:MOST_WORDS]
    phrases = {one: words for one in quoted if (words := plain_words(one))}
    around = _QUOTED.sub(" ", text)
    if is_output := bool(_OUTPUT.search(around)):
        if phrases:
            notes.append("This reads as a program's output, so its quotes do not mark phrases.")
        phrases = {}
    sequence = _words_in(text, is_output) or _words_in(text)
    telling = [word for word in sequence if stem(word) not in stop_stems()] or sequence
    by_stem: dict[str, str] = {}
    for word in telling:
        by_stem.setdefault(stem(word), word)
    words = list(by_stem.values())[:MOST_WORDS]
    if len(words) < len(by_stem):
        notes.append(f"The text is long, so only its first {MOST_WORDS} different words are used.")
    split = {word.lower(): parts_of(word) for word in re.findall(r"[A-Za-z\d]{4,80}", text)}
    parts = {word: own for word in words if len(own := split.get(word, ())) > 1}
    unquoted = set(map(stem, _words_in(around))) - stop_stems()
    return Typed(sequence, words, parts, phrases, len(unquoted) >= _SENTENCE, notes)
