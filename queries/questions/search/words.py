"""The word index to search: a stored graph's own, or one of what an endpoint finds by scanning."""

from relgraph.graph.rdf.vocabulary import Iri, project_of
from relgraph.graph.storage.word_index import UNLISTED, Document, WordIndex, sort_of
from relgraph.graph.text import stem
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.questions.search.matches import SHORTEST_PREFIX
from relgraph.queries.questions.search.typed import pieces_of
from relgraph.queries.records.filters import Selection
from relgraph.queries.records.tags import git_histories

WITH_WORDS = Query[tuple[Iri, str, str, str]](__file__, "search")
_TITLED = Query[tuple[Iri, str]](__file__, "unlisted_titles")
_BUGS = Query[tuple[Iri]](__file__, "bugs")
_BACKPORTED = Query[tuple[Iri]](__file__, "backported")
_COUNT = Query[tuple[int]](__file__, "change_count")
# Each is a scan of the whole store.
_MOST_SCANS = 30


def unlisted_titles(session: Session, selection: Selection, letters: str = "") -> dict[Iri, str]:
    """The PRs with no note whose title has these letters."""
    starts = [letters] if git_histories(session) else []
    return dict(session.run(_TITLED, selection.sparql_for_unlisted, start=starts))


def word_index(session: Session, words: list[str], selection: Selection) -> WordIndex:
    roots = sorted((stem(max(pieces_of(one), key=len)) for one in words), key=len)[-_MOST_SCANS:]
    needles: list[object] = [
        f" {root}" if len(root) >= SHORTEST_PREFIX and root.isalpha() else f" {root} "
        for root in roots
    ]
    session.stands_for(WITH_WORDS, selection.sparql, word=needles)
    if database := session.backend.database:
        return WordIndex(database)
    session.note(
        "An endpoint has no word index: a change is found only by a word of its own notes, and a "
        "phrase only in its main wording."
    )
    notes: dict[Iri, list[str]] = {}
    titles: dict[Iri, str] = {}
    # One by one, so that no reply runs into the store's limit on rows.
    for root, needle in zip(roots, needles, strict=True):
        for change, _, stems, summary in session.run(WITH_WORDS, selection.sparql, word=[needle]):
            notes[change] = [summary, *stems.split()]
        # Stemming turns "policies" into "policy".
        titles |= unlisted_titles(session, selection, root.removesuffix("y"))
    backported = {change for (change,) in session.run(_BACKPORTED, change=notes)}
    bugs = {change for (change,) in session.run(_BUGS, change=notes)}
    documents = [Document(pr, project_of(pr), UNLISTED, [title]) for pr, title in titles.items()]
    for change, texts in notes.items():
        sort = sort_of(texts[0], change in bugs, change in backported)
        documents.append(Document(change, project_of(change), sort, texts))
    return WordIndex.in_memory(documents, session.run(_COUNT)[0][0])
