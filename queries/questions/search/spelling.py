"""The word that was probably meant by one that no note has."""

import difflib
import math

from relgraph.graph.storage.word_index import WordIndex

_SHORTEST = 3


def nearest_word(index: WordIndex, word: str) -> str | None:
    """Of equally near words, the commonest is taken."""
    if not word.isalpha() or len(word) < _SHORTEST:
        return None
    known = index.words_like(word)
    close = difflib.get_close_matches(word, known, n=5, cutoff=0.8) if word[_SHORTEST:] else []
    # In a short word, two swapped letters leave too little alike for that.
    swaps = (
        word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :] for at in range(1, len(word))
    )
    close += filter(known.__contains__, swaps) if known else ()

    def merit(other: str) -> float:
        return difflib.SequenceMatcher(None, word, other).ratio() + math.log(known[other]) / 50

    return max(close, key=merit, default=None)
