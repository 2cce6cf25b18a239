"""The words that search sees in a text, with the other ways to write its identifiers."""

import re
from functools import lru_cache
from itertools import chain

from relgraph.graph.support.text import WORD, prose

# `port-forward`, `max_pods`, `OutOfMemory`, but not each plain word.
_IDENTIFIER = re.compile(
    r"\b(?:[^\W_]+[-_][\w-]+|[A-Za-z][a-z\d]*[A-Z][A-Za-z\d]*[a-z][A-Za-z\d]*|[a-z]+[A-Z]+\b)"
)
_PART = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+v\d+|[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+")
_LONGEST_TOKEN = 200


def plain_words(text: str) -> list[str]:
    """In lower case and in order, not stemmed. A version is one word, and loses its `v`."""
    return list(chain.from_iterable(map(_words_of, prose(text).split())))


@lru_cache(maxsize=2**16)
def _words_of(token: str) -> list[str]:
    found = WORD.findall(token.lower())
    return [word[1:] if word[0] == "v" and "." in word else word for word in found]


def parts_of(identifier: str) -> tuple[str, ...]:
    """`OOMKilled` is oom, killed."""
    return tuple(part.lower() for part in _PART.findall(identifier))


def other_spellings(text: str) -> list[str]:
    """Each identifier split into words, if it is written as one, or else joined."""
    return list(chain.from_iterable(map(_respelt, prose(text).split())))


@lru_cache(maxsize=2**16)
def _respelt(token: str) -> list[str]:
    found = []
    for identifier in _IDENTIFIER.findall(token) if len(token) <= _LONGEST_TOKEN else ():
        pieces = re.split("[-_]+", identifier.strip("-_"))
        if len(pieces) > 1:
            found.append("".join(pieces).lower())
        if len(parts := parts_of(identifier)) > len(pieces):
            found.append(" ".join(parts))
    return found
