"""The word index to search: a stored graph's own, or one of what an endpoint finds by scanning."""

import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import Iri, project_of
from relgraph.graph.storage.database import Database
from relgraph.graph.storage.word_index import UNLISTED, Document, sort_of, write_words
from relgraph.queries.store.filters import Selection
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import git_histories

WITH_WORDS = Query[tuple[Iri, str, str, str]]("search")
_TITLED = Query[tuple[Iri, str]]("unlisted_titles")
_BUGS = Query[tuple[Iri]]("bugs")
_BACKPORTED = Query[tuple[Iri]]("backported_among")
_COUNT = Query[tuple[int]]("change_count")
# A shorter word is not taken for the start of a longer one.
SHORTEST_PREFIX = 4
# Each is a scan of the whole store.
_MOST_SCANS = 30


class Found(NamedTuple):
    node: Iri
    project: str
    sort: int
    # How many different words its notes have.
    size: int


def phrase(*words: str) -> str:
    """In FTS5's syntax. A word that ends in `*` is the start of one."""
    quoted = (word.rstrip("*").replace('"', '""') for word in words)
    return " + ".join(
        f'"{text}"' + "*" * word.endswith("*") for text, word in zip(quoted, words, strict=True)
    )


class WordIndex:
    def __init__(self, database: Database, project: str | None, size: int | None = None) -> None:
        """`size` is the number of documents in the graph, if this has only some."""
        self._database, self.is_partial = database, size is not None
        source = "projects WHERE name = ifnull(?, name)"
        runs = database.gather("json_array(first, last)", source, project) or [[0, -1]]
        self._first, self._last = min(runs)[0], max(runs)[1]
        self.size: int = size or self._last - self._first + 1

    @classmethod
    def in_memory(
        cls, documents: Iterable[Document], project: str | None, size: int
    ) -> "WordIndex":
        database = Database(sqlite3.connect(":memory:"))
        write_words(database.connection, documents)
        return cls(database, project, size)

    def having(self, phrases: Collection[str], *columns: str) -> set[int]:
        """The documents that have any of these phrases, in these columns or else in any."""
        if not phrases:
            return set()
        expression = f"{{{' '.join(columns)}}}: " * bool(columns) + f"({' OR '.join(phrases)})"
        source = "texts WHERE texts MATCH ? AND rowid BETWEEN ? AND ?"
        return set(self._database.gather("rowid", source, expression, self._first, self._last))

    def family(self, word: str) -> list[str]:
        """The words here that have the same root, by Porter's rules."""
        source = "families WHERE families MATCH ?"
        return self._database.gather("json_quote(word)", source, phrase(word))

    def words_like(self, word: str) -> dict[str, int]:
        """Those with its first letter and about its length, and how many documents have each."""
        source = "vocabulary WHERE term >= ? AND term < ? AND length(term) BETWEEN ? AND ?"
        span = word[0], chr(ord(word[0]) + 1), len(word) - 2, len(word) + 2
        return dict(self._database.gather("json_array(term, doc)", source, *span))

    def texts(self, number: int) -> list[str]:
        """Those of a document that has more than one."""
        found = self._database.gather("texts", "wordings WHERE id = ?", number)
        return found[0] if found else []

    def describe(self, numbers: Iterable[int]) -> dict[int, Found]:
        source = "documents WHERE id IN (SELECT value FROM json_each(?))"
        rows = self._database.gather(
            "json_array(id, node, project, sort, size)", source, [*numbers]
        )
        return {number: Found(Iri(node), *rest) for number, node, *rest in rows}


def unlisted_titles(session: Session, selection: Selection, letters: str = "") -> dict[Iri, str]:
    """The PRs with no note whose title has these letters."""
    starts = [letters] if git_histories(session) else []
    return dict(session.run(_TITLED, selection.sparql_for_unlisted, start=starts))


def word_index(session: Session, roots: Iterable[str], selection: Selection) -> WordIndex:
    roots = sorted(roots, key=len)[-_MOST_SCANS:]
    needles: list[object] = [
        f" {root}" if len(root) >= SHORTEST_PREFIX and root.isalpha() else f" {root} "
        for root in roots
    ]
    session.explain_by(WITH_WORDS, selection.sparql, word=needles)
    if database := session.backend.database:
        return WordIndex(database, selection.project)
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
    return WordIndex.in_memory(documents, selection.project, session.run(_COUNT)[0][0])
