"""Finds and compares notes that may describe one fix, without comparing all pairs."""

import math
import sys
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple

from relgraph.graph.lexicon.tables import table
from relgraph.graph.linking.units import Unit, Wording
from relgraph.graph.support.text import stem

_RAREST_WORDS = 8
_NEIGHBOURS_BELOW, _NEIGHBOURS_ABOVE = 8, 3
_MOST_WORDINGS, _MOST_TWINS = 6, 50
_ANY_NUMBER = range(sys.maxsize)
_GENERIC_WEIGHT = 0.3
# As if there were this many more notes, so that a small input does not call every word common.
_PRIOR_NOTES = 500

_STOP_WORDS = frozenset(map(stem, table("wording")["stop"]))
_GENERIC_WORDS = frozenset(map(stem, table("wording")["generic"]))


class Overlap(NamedTuple):
    """How much of each note's weight lies in the words that both have."""

    of_pick: float
    of_origin: float
    weight: float
    shared: frozenset[str]
    identical: bool

    @property
    def score(self) -> float:
        return math.sqrt(self.of_pick * self.of_origin)


NO_OVERLAP = Overlap(0.0, 0.0, 0.0, frozenset(), False)


def specific_words(wording: Iterable[str]) -> set[str]:
    return set(wording) - _STOP_WORDS - _GENERIC_WORDS


def is_distinctive(wording: Wording) -> bool:
    """Whether a text could identify a fix. "Update dependencies" and "Fix flaky test" cannot."""
    specific = specific_words(wording)
    return len(specific) >= 3 or (len(specific) == 2 and len(wording) > 3) or _has_version(specific)


def _has_version(specific: set[str]) -> bool:
    return len(specific) > 1 and any("." in word for word in specific)


class WordIndex:
    """Units by word, wording and author, each list in order of PR number."""

    def __init__(self, units: list[Unit]) -> None:
        self._terms = {
            unit: [frozenset(wording) - _STOP_WORDS for wording in unit.wordings[:_MOST_WORDINGS]]
            for unit in units
        }
        # A posting has places in this list, as numbers are quick to search, gather and sort.
        self._units = sorted(units, key=attrgetter("number", "key"))
        self._numbers = [unit.number for unit in self._units]
        self._postings: dict[object, list[int]] = defaultdict(list)
        frequency: Counter[str] = Counter()
        for place, unit in enumerate(self._units):
            terms = frozenset().union(*self._terms[unit])
            frequency.update(terms)
            for key in (*terms, *unit.wordings, *(f"@{login}" for login in unit.authors)):
                self._postings[key].append(place)
        self._weights = {
            word: math.log((len(units) + _PRIOR_NOTES) / count)
            * (_GENERIC_WEIGHT if word in _GENERIC_WORDS or word[0].isdigit() else 1)
            for word, count in frequency.items()
        }
        self._totals: dict[frozenset[str], float] = {}
        shared = (word for word, count in frequency.items() if count > 1)
        rarest_first = sorted(shared, key=lambda word: (-self._weights[word], word))
        self._rarity = {word: place for place, word in enumerate(rarest_first)}

    def weight(self, terms: frozenset[str]) -> float:
        # fsum does not depend on the order of a set, which differs from run to run.
        return math.fsum(map(self._weights.__getitem__, terms))

    def worded(self, wording: Wording) -> list[Unit]:
        """The first of them, which are enough to judge a common text by."""
        return [self._units[place] for place in self._postings.get(wording, [])[:_MOST_TWINS]]

    def candidates(
        self, unit: Unit, numbers: range = _ANY_NUMBER, later: bool = False
    ) -> list[Unit]:
        """The units nearest in number that share a rare word, a wording or an author with it."""
        shared = filter(self._rarity.__contains__, frozenset().union(*self._terms[unit]))
        rarest = sorted(shared, key=self._rarity.__getitem__)[:_RAREST_WORDS]
        own = bisect_left(self._numbers, unit.number)
        found: set[int] = set()
        below, above = (0, _NEIGHBOURS_BELOW) if later else (_NEIGHBOURS_BELOW, _NEIGHBOURS_ABOVE)
        for key in (*rarest, *unit.wordings, *(f"@{login}" for login in unit.authors)):
            posting = self._postings[key]
            middle = bisect_left(posting, own)
            found.update(posting[max(middle - below, 0) : middle + above + 1])
        places = range(*(bisect_left(self._numbers, end) for end in (numbers.start, numbers.stop)))
        units = map(self._units.__getitem__, sorted(filter(places.__contains__, found)))
        return [one for one in units if one is not unit]

    def overlap(self, pick: Unit, origin: Unit) -> Overlap:
        """The best match between any wording of the one and any of the other."""
        best = NO_OVERLAP
        for ours, our_wording in zip(self._terms[pick], pick.wordings, strict=False):
            for theirs, their_wording in zip(self._terms[origin], origin.wordings, strict=False):
                shared = ours & theirs
                if not shared:
                    continue
                weight = self.weight(shared)
                found = Overlap(
                    weight / self._total(ours),
                    weight / self._total(theirs),
                    weight,
                    shared,
                    our_wording == their_wording,
                )
                if (found.identical, found.score) > (best.identical, best.score):
                    best = found
        return best

    def _total(self, terms: frozenset[str]) -> float:
        if terms not in self._totals:
            self._totals[terms] = self.weight(terms)
        return self._totals[terms]
