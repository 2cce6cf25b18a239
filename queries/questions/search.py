"""Changes by their words."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, Unpack

from relgraph.graph import text
from relgraph.graph.errors import RelgraphError
from relgraph.graph.lexicon.tables import table
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.questions.answer import Answer
from relgraph.queries.questions.declaration import question
from relgraph.queries.questions.parameters import JOINED
from relgraph.queries.records.changes import ChangeRow, load_changes
from relgraph.queries.records.filters import Filters, select
from relgraph.queries.records.matching import CHANGES, matching

_SHORTEST_PREFIX = 4
_MOST_WORDS = 30
_TYPICAL_LENGTH = 20


_WITH_WORDS = Query[tuple[Iri, str, str]](__file__, "search")


@dataclass(frozen=True, kw_only=True)
class SearchRow(ChangeRow):
    score: float | None


@question(SearchRow, "prs releases text", preview=25, explain=(_WITH_WORDS, CHANGES))
def search(
    session: Session,
    words: Annotated[
        str | None, "Words that the note must have, in any order and form.", JOINED
    ] = None,
    **filters: Unpack[Filters],
) -> Answer[SearchRow]:
    """Search the notes, best match first. With filters only, list the changes, newest first.

    >>> graph.search("truncating endpoints")[0].prs
    [127417]
    """
    selection = select(session, filters)
    if not (words or "").strip():
        if not selection.sparql and not selection.project:
            raise RelgraphError("Give some words to search for, or a filter such as --sig.")
        changes = load_changes(session, matching(session, selection.sparql))
        rows = [SearchRow(**change.columns(), score=None) for change in reversed(changes)]
        return Answer(rows, f"{text.counted(len(rows), 'change')}{selection.aside}.")
    phrase = text.words(words or "")
    scores = _scores(session, phrase, selection.sparql)
    rows = []
    for change in reversed(load_changes(session, scores)):
        # The words side by side, as typed, beat the same words scattered.
        bonus = 1.5 if " ".join(phrase) in " ".join(text.words(change.text)) else 1
        rows.append(SearchRow(**change.columns(), score=round(scores[change.iri] * bonus, 3)))
    rows.sort(key=lambda row: -(row.score or 0))
    return Answer(
        rows, f"{text.counted(len(rows), 'change')} with all of these words{selection.aside}."
    )


def _scores(session: Session, phrase: tuple[str, ...], filters: str) -> dict[Iri, float]:
    """BM25 without term frequency: a note is too short for a repeated word to mean much."""
    stop = set(map(text.stem, table("wording")["stop"]))
    terms = list(dict.fromkeys([word for word in phrase if word not in stop] or phrase))
    terms = sorted(terms, key=len)[-_MOST_WORDS:]
    if not terms:
        raise RelgraphError("There is no word to search for in that.")
    needles = [
        f" {term}" if len(term) >= _SHORTEST_PREFIX and term.isalpha() else f" {term} "
        for term in terms
    ]
    hits: dict[str, dict[Iri, str]] = defaultdict(dict)
    for change, needle, all_words in session.run(_WITH_WORDS, filters, word=needles):
        hits[needle][change] = all_words
    if absent := [term for term, needle in zip(terms, needles, strict=True) if not hits[needle]]:
        session.note(f"No note here has a word like: {', '.join(absent)}.")
    most = max(map(len, hits.values()))
    scores = {}
    for change, all_words in hits[needles[0]].items():
        if all(change in hits[needle] for needle in needles):
            weight = sum(
                math.log(1 + 10 * most / len(hits[needle]))
                * (1 if f"{needle.rstrip()} " in all_words else 0.5)
                for needle in needles
            )
            scores[change] = weight / (0.6 + 0.4 * all_words.count(" ") / _TYPICAL_LENGTH)
    return scores
