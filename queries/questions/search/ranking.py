"""Orders the documents that match: those with every word first, then by score.

The score is BM25 without term frequency, as a note is too short for a repeated word to mean much.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.storage.word_index import BACKPORTED_FIX, FIX
from relgraph.queries.questions.search.matches import Matcher

_TYPICAL_SIZE, _SIZE_MATTERS = 20, 0.3
_SIDE_BY_SIDE = 0.15
# Someone who describes a symptom is after a fix, and the fixes that matter most are backported.
_LIKELIHOOD = {FIX: 1.25, BACKPORTED_FIX: 1.5}
# Of the partial matches, those with the best words are ranked in full.
_CANDIDATES = 2000

# Every word as its notes have it; every word in some spelling; some of the words.
WRITTEN, PRESENT, PARTIAL = range(3)


class Hit(NamedTuple):
    node: Iri
    project: str
    sort: int
    tier: int
    score: float
    number: int


def rank(matcher: Matcher, is_wanted: Callable[[Iri], bool]) -> list[Hit]:
    each = list(matcher.matches.values())
    written = set.intersection(*(matches.written for matches in each))
    present = set.intersection(*(matches.present for matches in each))
    scores: dict[int, float] = defaultdict(float)
    for matches in each:
        for number, score in matches.scores.items():
            scores[number] += score
    for documents in matcher.side_by_side():
        bonus = _SIDE_BY_SIDE * matcher.rarity(documents)
        for number in documents & scores.keys():
            scores[number] += bonus
    numbers = sorted(set(scores).intersection(*matcher.required))
    numbers.sort(key=lambda number: (number not in present, -scores[number]))
    hits: list[Hit] = []
    for start in range(0, len(numbers), _CANDIDATES):
        if len(hits) >= _CANDIDATES // 2 and numbers[start] not in present:
            break
        batch = numbers[start : start + _CANDIDATES]
        for number, found in matcher.index.describe(batch).items():
            if is_wanted(found.node):
                tier = WRITTEN if number in written else PRESENT if number in present else PARTIAL
                size = 1 - _SIZE_MATTERS + _SIZE_MATTERS * (found.size / _TYPICAL_SIZE) ** 0.5
                score = scores[number] / size * _LIKELIHOOD.get(found.sort, 1)
                hits.append(Hit(*found[:3], tier, round(score, 3), number))
    return sorted(hits, key=lambda hit: (hit.tier, -hit.score, hit.node))


def matched_words(matcher: Matcher, number: int) -> list[str]:
    """The query's words that a document has. One that it has only as another is `typed~other`."""
    return [
        matches.word if number in matches.present else f"{matches.word}~{matches.stand_ins[number]}"
        for matches in matcher.matches.values()
        if number in matches.scores
    ]
