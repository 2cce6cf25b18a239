"""Finds the documents that have each word of a query, in any of the ways it can be written."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from relgraph.graph.lexicon.tables import table
from relgraph.graph.storage.word_index import NOTES, RELATED
from relgraph.graph.support.text import stem
from relgraph.queries.questions.search.typed import MOST_WORDS, Typed, pieces_of, stop_stems
from relgraph.queries.store.word_index import SHORTEST_PREFIX, WordIndex, phrase

_SHORTEST_HALF, _LONGEST_JOINED = 3, 30
# How much of a word's weight each way of having it earns.
_SAME, _RESPELT, _SAME_ROOT, _SYNONYM, _LONGER, _PART = 1.0, 0.9, 0.85, 0.6, 0.45, 0.35
_FILLER, _NUMBER = 0.3, 0.6
_LONGEST_SYNONYM, _MOST_SPELLINGS = 3, 5


@dataclass
class Matches:
    """The documents that match one word."""

    word: str
    # Those whose own notes have it, inflected or as the start of a longer word.
    written: set[int] = field(default_factory=set)
    # Those, and the ones that have it in another spelling or in a related text.
    present: set[int] = field(default_factory=set)
    # For those that have only a synonym or a part of it, which one.
    stand_ins: dict[int, str] = field(default_factory=dict)
    scores: dict[int, float] = field(default_factory=dict)

    def credit(self, documents: set[int], score: float) -> None:
        scores = self.scores
        scores.update((one, score) for one in documents if scores.get(one, 0) < score)


@cache
def _synonyms() -> dict[tuple[str, ...], list[list[str]]]:
    """For each name, also written as one word, the others in each of its groups."""
    found: dict[tuple[str, ...], list[list[str]]] = defaultdict(list)
    for group in table("search")["synonyms"]:
        for name in group:
            for words in dict.fromkeys((name, name.replace(" ", ""))):
                others = [other for other in group if other not in (name, words)]
                found[tuple(map(stem, words.split()))].append(others)
    return found


@cache
def _filler() -> set[str]:
    return {*map(stem, table("search")["filler"]), *stop_stems()}


def is_filler(word: str) -> bool:
    return stem(word) in _filler() or word.endswith("n't")


def _inflected(*words: str) -> str:
    """A phrase with any ending on each word."""
    pieces = (piece for word in words for piece in pieces_of(word))
    return phrase(*(f"{root}*" if len(root := stem(p)) >= SHORTEST_PREFIX else p for p in pieces))


class Matcher:
    def __init__(self, index: WordIndex, typed: Typed) -> None:
        self.index, self.typed = index, typed
        self.matches = {stem(word): Matches(word) for word in typed.words}
        self._sequence = typed.sequence[: 4 * MOST_WORDS]
        for matches in self.matches.values():
            self._find(matches)
        self._find_joined()
        self._find_stand_ins()
        # For each word that no document has in any way, the nearest that one does.
        self.spellings: dict[str, str] = {}
        for matches in [one for one in self.matches.values() if not one.scores][:_MOST_SPELLINGS]:
            self._find_misspelt(matches)
        # The documents that have each quoted phrase, word for word.
        self.quoted = {
            text: index.having([phrase(*words)], NOTES, RELATED)
            for text, words in typed.phrases.items()
        }
        self.required = [own for own in self.quoted.values() if own or not typed.is_sentence]

    def rarity(self, documents: set[int]) -> float:
        return math.log(1 + (self.index.size + 1) / (len(documents) + 1))

    def _weight(self, word: str, documents: set[int]) -> float:
        share = _FILLER if is_filler(word) else 1 if word[0].isalpha() else _NUMBER
        return share * self.rarity(documents)

    def _forms(self, word: str) -> tuple[list[str], list[str]]:
        """Its inflections, and all the words of its root."""
        if (pieces := pieces_of(word))[1:]:
            return [phrase(*pieces)], [phrase(*pieces)]
        root = stem(word)
        family = self.index.family(word)
        regular = (root + ending for ending in ("", "e", "s", "es", "ed", "ing"))
        same = {one for one in (word, *family, *regular) if stem(one) == root}
        return [*map(phrase, same)], [*map(phrase, {*same, *family})]

    def _find(self, matches: Matches) -> None:
        word, having = matches.word, self.index.having
        root = stem(word)
        inflections, family = self._forms(word)
        starts = [phrase(f"{root}*")] if len(root) >= SHORTEST_PREFIX and root.isalpha() else []
        same, related = having(inflections, NOTES, RELATED), having(family)
        split = having([_inflected(*parts) for parts in self._splits(word)])
        matches.written = having(inflections + starts, NOTES)
        matches.present = matches.written | related | split
        weight = self._weight(word, related | split or matches.present)
        matches.credit(matches.written, _LONGER * self._weight(word, matches.present))
        matches.credit(related, _SAME_ROOT * weight)
        matches.credit(split, _RESPELT * weight)
        matches.credit(same, _SAME * weight)

    def _splits(self, word: str) -> Iterator[Sequence[str]]:
        """`portforward` may be written as two words."""
        if word in self.typed.parts:
            yield self.typed.parts[word]
        if word.isalpha() and len(word) <= _LONGEST_JOINED:
            for at in range(_SHORTEST_HALF, len(word) - _SHORTEST_HALF + 1):
                if _filler().isdisjoint(map(stem, halves := (word[:at], word[at:]))):
                    yield halves

    def _runs(self, length: int) -> Iterator[tuple[tuple[str, ...], list[Matches]]]:
        """Each run of words in the query, with the matches of those that are searched for."""
        shifted = (self._sequence[start:] for start in range(length))
        for words in dict.fromkeys(zip(*shifted, strict=False)):
            if own := [self.matches[root] for root in map(stem, words) if root in self.matches]:
                yield words, own

    def _find_joined(self) -> None:
        """`port forward` may be written as one word."""
        for words, own in (*self._runs(2), *self._runs(3)):
            if stop_stems().isdisjoint((stem(words[0]), stem(words[-1]))):
                joined = self.index.having([*map(phrase, self.index.family("".join(words)))])
                for matches in own if joined else ():
                    matches.present |= joined
                    matches.credit(joined, self._weight(matches.word, matches.present))

    def _find_stand_ins(self) -> None:
        for length in range(1, _LONGEST_SYNONYM + 1):
            for words, own in self._runs(length):
                for group in _synonyms().get(tuple(map(stem, words)), ()):
                    self._find_synonyms(group, own, is_phrase=length > 1)
        for word, parts in self.typed.parts.items():
            found = {part: self._with(part) for part in parts if stem(part) not in _filler()}
            for part in sorted(found, key=lambda part: len(found[part])):
                score = _PART * self.rarity(found[part])
                self._stand_in(self.matches[stem(word)], part, found[part], score)

    def _find_synonyms(self, group: list[str], own: list[Matches], is_phrase: bool) -> None:
        found = {other: self._with(other) for other in group}
        having = set().union(*found.values())
        for matches in own:
            weight = self._weight(matches.word, matches.present | having)
            score = _SYNONYM * weight
            if is_phrase:
                # "Out of memory" has one sense, and tells more than its common words do.
                score = _RESPELT * max(weight, self.rarity(having) / len(own))
            for other, documents in found.items():
                self._stand_in(matches, other, documents, score)

    def _with(self, name: str) -> set[int]:
        words = name.split()
        return self.index.having([_inflected(*words)] if words[1:] else self._forms(name)[1])

    @staticmethod
    def _stand_in(matches: Matches, name: str, documents: set[int], score: float) -> None:
        matches.stand_ins = dict.fromkeys(documents - matches.present, name) | matches.stand_ins
        matches.credit(documents, score)

    def side_by_side(self) -> Iterator[set[int]]:
        """For each two words that follow one another, the documents that have them so."""
        for words, _ in self._runs(2):
            if _filler().isdisjoint(map(stem, words)):
                yield self.index.having([_inflected(*words)])

    def _find_misspelt(self, matches: Matches) -> None:
        from relgraph.queries.questions.search.spelling import nearest_word

        if meant := nearest_word(self.index, matches.word):
            self.spellings[matches.word] = meant
            documents = self._with(meant)
            self._stand_in(matches, meant, documents, _SYNONYM * self._weight(meant, documents))
