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
from relgraph.queries.records.changes import Change, ChangeRow, load_changes
from relgraph.queries.records.filters import Filters, Selection, Unlisted, note_unlisted, select
from relgraph.queries.records.matching import CHANGES, matching
from relgraph.queries.records.tags import git_histories

_SHORTEST_PREFIX = 4
_MOST_WORDS = 30
_TYPICAL_LENGTH = 20


_WITH_WORDS = Query[tuple[Iri, str, str]](__file__, "search")
_TITLED = Query[tuple[Iri, str]](__file__, "unlisted_titles")


@dataclass(frozen=True, kw_only=True)
class SearchRow(ChangeRow):
    score: float | None
    # True for a PR with no note.
    unlisted: bool


@question(SearchRow, "prs releases text", preview=25, explain=(_WITH_WORDS, CHANGES))
def search(
    session: Session,
    words: Annotated[
        str | None, "Words that the note must have, in any order and form.", JOINED
    ] = None,
    *,
    unlisted: Unlisted = False,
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
        others = _titles(session, selection, "")
        note_unlisted(session, len(others) * (not unlisted))
        nodes = [*matching(session, selection.sparql), *(others if unlisted else ())]
        changes = load_changes(session, nodes)
        rows = [_row(change, None) for change in reversed(changes)]
        return Answer(rows, f"{text.counted(len(rows), 'change')}{selection.aside}.")
    phrase = text.words(words or "")
    scores = _scores(session, phrase, selection, unlisted)
    rows = []
    for change in reversed(load_changes(session, scores)):
        # The words side by side, as typed, beat the same words scattered.
        bonus = 1.5 if " ".join(phrase) in " ".join(text.words(change.text)) else 1
        rows.append(_row(change, round(scores[change.iri] * bonus, 3)))
    rows.sort(key=lambda row: -(row.score or 0))
    return Answer(
        rows, f"{text.counted(len(rows), 'change')} with all of these words{selection.aside}."
    )


def _row(change: Change, score: float | None) -> SearchRow:
    return SearchRow(**change.columns(), score=score, unlisted=change.unlisted)


def _titles(session: Session, selection: Selection, start: str) -> dict[Iri, str]:
    """The PRs with no note whose title has these letters."""
    starts = [start] if git_histories(session) else []
    return {
        row[0]: row[1] for row in session.run(_TITLED, selection.sparql_for_unlisted, start=starts)
    }


def _scores(
    session: Session, phrase: tuple[str, ...], selection: Selection, unlisted: bool
) -> dict[Iri, float]:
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
    for change, needle, all_words in session.run(_WITH_WORDS, selection.sparql, word=needles):
        hits[needle][change] = all_words
    # Stemming turns "policies" into "policy".
    titles = _titles(session, selection, terms[-1].removesuffix("y"))
    worded = {change: f" {' '.join(text.words(title))} " for change, title in titles.items()}
    worded = {k: v for k, v in worded.items() if all(needle in v for needle in needles)}
    note_unlisted(session, len(worded) * (not unlisted))
    for needle in needles if unlisted else ():
        hits[needle] |= worded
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
