"""The word that was probably meant by one that no note has."""

import difflib
import math

from relgraph.queries.store.word_index import WordIndex

_SHORTEST = 3


def nearest_word(index: WordIndex, word: str) -> str | None:
    """Of equally near words, the commonest is taken."""
    known = index.words_like(word) if word.isalpha() and len(word) >= _SHORTEST else {}
    if not known:
        return None
    close = difflib.get_close_matches(word, known, n=5, cutoff=0.8) if len(word) > _SHORTEST else []
    # In a short word, two swapped letters leave too little alike for that.
    swaps = (
        word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :] for at in range(1, len(word))
    )
    close += filter(known.__contains__, swaps)

    def merit(other: str) -> float:
        return difflib.SequenceMatcher(None, word, other).ratio() + math.log(known[other]) / 50

    return max(close, key=merit, default=None)
