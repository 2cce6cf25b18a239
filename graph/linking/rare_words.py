"""Matches what a revert says of its target with the notes that could be that target."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.lexicon.tables import table
from relgraph.graph.linking.units import Unit
from relgraph.graph.model.versions import Version, parse_version
from relgraph.graph.support.text import stem, words

_MOST_WORDS = 30
# As if there were this many more notes, so that a small input does not call every word common.
_PRIOR_NOTES = 500
# From this length on, a word is also found where the other note spells it as two.
_JOINABLE = 8
# A word weighs 1 if only one note has it, and about this much if a dozen notes in 2,000 do.
_TELLING = 0.45
# A word that no note has says that the target may have no note.
_UNKNOWN_WORD = 0.6
# How much of what the revert says a match must have.
_LEAST_SHARE = 0.45
# With more equally good matches than this, the words tell nothing.
_MOST_RIVALS = 2
# The confidence of a match among the notes of a release that the revert names.
IN_A_NAMED_RELEASE = 0.85
_VERSION = re.compile(r"(?<![\w.])v?(\d{1,5}\.\d{1,4}\.\d{1,5}(?:-[a-z]{2,5}\.\d{1,3})?)")
IGNORED = frozenset(map(stem, [*table("wording")["stop"], *table("wording")["of_undoing"]]))


class Target(NamedTuple):
    unit: Unit
    method: str
    confidence: float
    evidence: str
    # The gate, or the thing with a version, that was moved back.
    topic: str | None = None


class Candidate:
    """A text of a unit, with its words worked out once however many reverts look at it."""

    def __init__(self, unit: Unit, text: str) -> None:
        self.unit, self.text = unit, text
        self.number, self.is_revert = unit.number, unit.is_revert
        self.words = frozenset(words(text))
        self.letters = text.lower().encode().translate(None, b" -_/.").decode()
        # Letters have no spaces, so a word with one on each side is found only among the words.
        # As bytes, since one wide character in a string slows the search of all of it.
        self.searched = f" {' '.join(self.words)} \n{self.letters}\n".encode()

    @cached_property
    def releases(self) -> set[Version]:
        return {note.release for note in self.unit.notes if note.release}


class _Haystack:
    """Candidates as one text, which is searched sooner than each in turn."""

    def __init__(self, candidates: list[Candidate]) -> None:
        self.candidates = candidates
        texts = [one.searched for one in candidates]
        self._text, self._ends = b"".join(texts), [*accumulate(map(len, texts))]

    def having(self, term: str) -> list[Candidate]:
        joinable, found = len(term) >= _JOINABLE, []
        sought, end = (term if joinable else f" {term} ").encode(), 0
        while (start := self._text.find(sought, end)) >= 0:
            place = bisect_right(self._ends, start)
            one, end = self.candidates[place], self._ends[place]
            if term in one.words or term in one.letters:
                found.append(one)
        return found


class _Matches:
    """For each candidate, the weight with which it has each word of a text."""

    def __init__(self, text: str, candidates: _Haystack) -> None:
        self._candidates = candidates
        self.found: dict[Candidate, dict[str, float]] = defaultdict(dict)
        self.whole = 0.0
        # Those that have one of its rare words.
        self.anchored: set[Candidate] = set()
        tokens = re.findall(r"[^\W_]+", re.sub(r"=\w+", "", _VERSION.sub(" ", text)))[:_MOST_WORDS]
        kept = [token for token in tokens if _term(token) not in IGNORED and not token.isdecimal()]
        for token in dict.fromkeys(kept):
            self.whole += self._add(_term(token), [token]) or _UNKNOWN_WORD
            parts = re.findall(r"[A-Z][a-z]{2,}", token)
            for part in parts if len(parts) > 1 else ():
                self._add(_term(part), [token], 1 / len(parts))
        for pair in pairwise(tokens):
            if pair[0] in kept and pair[1] in kept:
                self._add(_term("".join(pair)), pair)

    def _add(self, term: str, tokens: Sequence[str], share: float = 1.0) -> float:
        having = self._candidates.having(term)
        if not having:
            return 0.0
        weight = (1 - math.log(len(having), len(self._candidates.candidates) + _PRIOR_NOTES)) ** 2
        for candidate in having:
            if weight * share >= _TELLING and (len(tokens) == 1 or term in candidate.words):
                self.anchored.add(candidate)
            own = self.found[candidate]
            for token in tokens:
                own[token] = max(own.get(token, 0), weight * share / len(tokens))
        return weight


def _term(token: str) -> str:
    return re.sub(r"(?<=.{5})(?:ation|ion)$", "", stem(token.lower()))


def by_rare_words(
    subject: str, plain: str, candidates: list[Candidate], release: Version, least_words: int = 1
) -> list[Target]:
    """`subject` is what the note `plain` reverts."""
    named = set(filter(None, map(parse_version, _VERSION.findall(subject)))) - {release}
    dated = {one for one in candidates if not named.isdisjoint(one.releases)} if named else set()
    haystack = _Haystack(candidates)
    said, aside = _Matches(subject, haystack), _Matches(" ".join(clauses(plain)[1:]), haystack)
    of_a_fix = bool(re.search(r"(?i)\bfix\b", subject))
    scores = {}
    for candidate, found in said.found.items():
        # A note that also says "no longer" goes the same way as the revert.
        if (dated and candidate not in dated) or (
            "no longer" in subject and "no longer" in candidate.text
        ):
            continue
        weight = sum(found.values())
        # Among the notes of one named release, a rare word is enough.
        covers = dated or weight >= _LEAST_SHARE * said.whole
        telling = candidate in said.anchored or (len(found) > 2 and weight >= 0.8 * said.whole)
        if covers and telling and len(found) >= least_words:
            more = sum(
                w for token, w in aside.found.get(candidate, {}).items() if token not in found
            )
            fits = 0.6 if of_a_fix and not candidate.unit.is_fix else 1.0
            scores[candidate] = (weight + more / 2) * fits * _recency(candidate, release)
    best = max(scores, key=lambda candidate: scores[candidate], default=None)
    if not best or scores[best] < _TELLING:
        return []
    # Of notes with one wording, only the newest is still there to revert.
    rivals = [
        one
        for one in scores
        if scores[one] > 0.9 * scores[best] and (one is best or one.words != best.words)
    ]
    return [
        Target(
            one.unit,
            "words",
            0.5 if len(rivals) > 1 else IN_A_NAMED_RELEASE if dated else 0.8,
            _shared(said.found[one]),
        )
        for one in (rivals if len(rivals) <= _MOST_RIVALS else ())
    ]


def _recency(candidate: Candidate, release: Version) -> float:
    """Reverts come soon: a patch most likely reverts what another patch of its line brought."""
    own = [one for one in candidate.releases if one.line == release.line]
    if own:
        return 1.0 if release.on_main or any(not one.on_main for one in own) else 0.85
    age = min(
        abs(release.minor - one.minor) + 9 * abs(release.major - one.major)
        for one in candidate.releases
    )
    return 0.85 * 0.7 ** (age - release.on_main)


def _shared(found: dict[str, float]) -> str:
    rarest = sorted(found, key=lambda token: -found[token])[:3]
    return f"both notes speak of {', '.join(rarest)}"
