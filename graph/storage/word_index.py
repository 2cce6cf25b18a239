"""The inverted index of search: SQLite's FTS5, with one document for each change, and for each
CVE or known issue that has words of its own.
"""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from relgraph.graph.lexicon.search_words import other_spellings, plain_words
from relgraph.graph.rdf.vocabulary import project_of
from relgraph.graph.storage.nodes import Node

# The columns: the document's own wordings; the other texts about it; identifiers respelt.
NOTES, RELATED, SPELLINGS = "notes", "related", "spellings"
# What a document is.
BACKPORTED_FIX, FIX, CHANGE, UNLISTED, WARNING = range(5)
# Old notes have no kind.
_SAYS_FIX = re.compile(r"(?i)\b(?:fix|resolve[sd]|bug|regression)")

# It stands between two texts, so that no phrase runs from one into the next.
_BREAK = " ‖ "
_TOKENIZER = "unicode61 remove_diacritics 2 tokenchars '.-‖'"
_SCHEMA = f"""
CREATE TABLE documents
    (id INTEGER PRIMARY KEY, node TEXT, project TEXT, sort INTEGER, size INTEGER);
CREATE TABLE projects (name TEXT, first INTEGER, last INTEGER);
CREATE TABLE wordings (id INTEGER PRIMARY KEY, texts TEXT);
CREATE VIRTUAL TABLE texts USING fts5
    ({NOTES}, {RELATED}, {SPELLINGS}, content='', columnsize=0, tokenize="{_TOKENIZER}");
CREATE VIRTUAL TABLE vocabulary USING fts5vocab(texts, row);
CREATE VIRTUAL TABLE families USING fts5(word, columnsize=0, tokenize="porter {_TOKENIZER}");
"""


class Document(NamedTuple):
    node: str
    project: str
    sort: int
    notes: Sequence[str]
    related: Sequence[str] = ()


def sort_of(summary: str, is_bug: bool, is_backported: bool) -> int:
    if is_bug or _SAYS_FIX.search(summary):
        return BACKPORTED_FIX if is_backported else FIX
    return CHANGE


class DocumentCollector:
    """Gathers each change's texts from the nodes that have them, in whatever order they come."""

    def __init__(self) -> None:
        # Each one's summary, and whether it is of the kind bug, and whether it has no note.
        self._changes: dict[str, tuple[str, bool, bool]] = {}
        self._backported: set[str] = set()
        # Dicts serve as ordered sets.
        self._wordings: dict[str, dict[str, None]] = defaultdict(dict)
        self._shared: dict[str, dict[str, None]] = defaultdict(dict)
        self._ties: dict[str, list[str]] = defaultdict(list)
        self._titles: dict[str, list[str]] = defaultdict(list)
        self._warnings: dict[tuple[str, str], None] = {}

    def add(self, node: Node) -> None:
        links, values = node.links, node.values
        if node.kind == "change":
            is_bug = "bug" in values.get("kind", ())
            self._changes[node.iri] = values["summary"][0], is_bug, "unlisted" in values
            for relation in ("includes", "landing", "component", "addresses"):
                self._ties[node.iri] += links.get(relation, ())
        elif node.kind == "entry":
            changes = links.get("change", ())
            if values["role"] == ["backport"]:
                self._backported.update(changes)
            for change in changes:
                (self._shared if changes[1:] else self._wordings)[change][values["text"][0]] = None
        elif node.kind == "advisory":
            self._warnings[links["vulnerability"][0], project_of(node.iri)] = None
        elif node.kind == "known-issue":
            texts = self._titles[node.iri] = [*values.get("title", ()), *values["description"]]
            self._warnings[node.iri, project_of(node.iri)] = None
            for pr in links.get("fixedBy", ()):
                self._titles[pr] += texts
        elif node.kind == "component":
            self._titles[node.iri] = [*values["name"], *values.get("label", ())]
        elif node.kind in ("github", "landing", "cve") and "title" in values:
            self._titles[node.iri] += values["title"]

    def documents(self) -> Iterator[Document]:
        told = set()
        for change, (summary, is_bug, is_unlisted) in self._changes.items():
            own, shared = self._wordings.get(change), list(self._shared.get(change, ()))
            notes = list(own or shared) or [summary]
            titles = [text for tie in self._ties[change] for text in self._titles.get(tie, ())]
            told.update(notes)
            sort = UNLISTED if is_unlisted else sort_of(summary, is_bug, change in self._backported)
            yield Document(
                change, project_of(change), sort, notes, titles + (shared if own else [])
            )
        for node, project in self._warnings:
            texts = self._titles.get(node)
            # Most known issues are listed as notes too, and are found as those.
            if texts and told.isdisjoint(texts):
                name = [node.rpartition(":")[2]] if node.startswith("urn:relgraph:cve:") else []
                yield Document(node, project, WARNING, [*texts, *name])


def write_words(connection: sqlite3.Connection, documents: Iterable[Document]) -> None:
    connection.executescript(_SCHEMA)
    # Each project has one run of numbers, so that a search in it need not read the others.
    for number, document in enumerate(sorted(documents, key=lambda one: one.project)):
        notes, related = (
            [plain_words(text) for text in dict.fromkeys(texts)]
            for texts in (document.notes, document.related)
        )
        spellings = (
            one for text in (*document.notes, *document.related) for one in other_spellings(text)
        )
        connection.execute(
            "INSERT INTO documents VALUES (?, ?, ?, ?, ?)",
            (number, *document[:3], len(set().union(*notes))),
        )
        if len(every := [*dict.fromkeys((*document.notes, *document.related))]) > 1:
            connection.execute("INSERT INTO wordings VALUES (?, ?)", (number, json.dumps(every)))
        connection.execute(
            f"INSERT INTO texts (rowid, {NOTES}, {RELATED}, {SPELLINGS}) VALUES (?, ?, ?, ?)",
            (
                number,
                *(_BREAK.join(map(" ".join, texts)) for texts in (notes, related)),
                _BREAK.join(dict.fromkeys(spellings)),
            ),
        )
    connection.execute(
        "INSERT INTO projects SELECT project, min(id), max(id) FROM documents GROUP BY project"
    )
    connection.execute("INSERT INTO families SELECT term FROM vocabulary")
    connection.execute("INSERT INTO texts (texts) VALUES ('optimize')")
