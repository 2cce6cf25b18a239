"""The question itself: which results are given, and what is said about them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Unpack

from relgraph.graph.errors import RelgraphError
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.storage.word_index import UNLISTED, WARNING, Found
from relgraph.graph.text import counted
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Session
from relgraph.queries.questions.answer import Answer, Table
from relgraph.queries.questions.declaration import question
from relgraph.queries.questions.parameters import JOINED
from relgraph.queries.questions.search.matches import Matcher
from relgraph.queries.questions.search.ranking import PARTIAL, Hit, matched_words, rank
from relgraph.queries.questions.search.rows import SearchRow, WarningRow, change_rows
from relgraph.queries.questions.search.typed import read_typed
from relgraph.queries.questions.search.words import WITH_WORDS, unlisted_titles, word_index
from relgraph.queries.records.changes import load_changes
from relgraph.queries.records.filters import (
    Filters,
    Selection,
    Unlisted,
    by_label,
    note_unlisted,
    select,
)
from relgraph.queries.records.matching import CHANGES, matching
from relgraph.queries.records.names import find_prs
from relgraph.queries.records.typed_versions import one_version, require_version, timeline_for

_MOST_PARTIAL = 30
# A CVE or known issue with only some of the words is shown if it ranks this high.
_TOP = 10


@question(
    SearchRow,
    "prs releases held nearest reverted matched text",
    preview=25,
    tables=("warnings",),
    explain=(WITH_WORDS, CHANGES),
)
def search(
    session: Session,
    words: Annotated[
        str | None, 'A symptom, a log line or any words. A "quoted phrase" must occur.', JOINED
    ] = None,
    *,
    version: Annotated[str | None, "Tell for each result whether this version has it."] = None,
    unlisted: Unlisted = False,
    **filters: Unpack[Filters],
) -> Answer[SearchRow]:
    """Find a change by its symptom or its words. With filters only, list changes, newest first.

    Changes that have every word come first, and then the best of those that have some.

    >>> row = graph.search("endpoints get truncated", version="v1.29.7")[0]
    >>> row.prs, row.matched, row.held, row.nearest
    ([127417], ['endpoints', 'truncated'], 'not listed', 'v1.29.10')
    """
    release = None
    if version:
        typed = require_version(version)
        timeline = timeline_for(session, [typed], filters.get("project"))
        release, filters["project"] = one_version(session, typed, timeline), timeline.project
        if reason := timeline.why_unknown(release):
            session.note(f"The notes cannot speak for that version: {reason}.")
    selection = select(session, filters)
    if words and words.strip():
        is_narrowed = by_label(filters) or selection.releases is not None
        return _by_words(session, words, selection, is_narrowed, release, unlisted)
    if not selection.sparql and not selection.project:
        raise RelgraphError("Give some words to search for, or a filter such as --sig.")
    others = unlisted_titles(session, selection)
    note_unlisted(session, len(others) * (not unlisted))
    nodes = [*matching(session, selection.sparql), *(others if unlisted else ())]
    rows = list(_newest_first(session, nodes, release).values())
    return Answer(rows, f"{counted(len(rows), 'change')}{selection.aside}.", tables=_tables([]))


def _by_words(
    session: Session,
    text: str,
    selection: Selection,
    is_narrowed: bool,
    version: Version | None,
    unlisted: bool,
) -> Answer[SearchRow]:
    typed = read_typed(text)
    for note in typed.notes:
        session.note(note)
    if not typed.words:
        return Answer([], "0 changes: there is no word in that.", tables=_tables([]))
    matcher = Matcher(word_index(session, typed.words, selection), typed)
    hits = rank(matcher, selection.project, _filter(session, selection, is_narrowed))
    if not unlisted:
        note_unlisted(session, sum(hit.sort == UNLISTED and hit.tier < PARTIAL for hit in hits))
        hits = [hit for hit in hits if hit.sort != UNLISTED]
    warnings = {
        (hit.node, hit.project): matched_words(matcher, hit.number)
        for place, hit in enumerate(hits)
        if hit.sort == WARNING and (hit.tier < PARTIAL or place < _TOP)
    }
    hits = [hit for hit in hits if hit.sort != WARNING]
    whole = sum(hit.tier < PARTIAL for hit in hits)
    rows = _rows(session, matcher, hits[: whole + _MOST_PARTIAL], version)
    _note_absent(session, matcher)
    headline = f"{counted(whole, 'change')} with all of these words{selection.aside}."
    if some := len(rows) - whole:
        best = "the best " if len(hits) > len(rows) else ""
        headline += f" {'Then' if whole else 'Below:'} {best}{some} with some of them."
    if not whole and any(len(words) == len(typed.words) for words in warnings.values()):
        headline = f"A CVE or known issue matches. {headline}"
    _note_pr(session, text, selection.project)
    tables = _tables(_warning_rows(session, warnings, version))
    return Answer(rows, headline, tables=tables)


def _filter(session: Session, selection: Selection, is_narrowed: bool) -> Callable[[Found], bool]:
    if not is_narrowed:
        return lambda _: True
    fitting = {*matching(session, selection.sparql), *unlisted_titles(session, selection)}
    return lambda found: found.node in fitting


def _rows(
    session: Session, matcher: Matcher, hits: list[Hit], version: Version | None
) -> list[SearchRow]:
    by_node = {hit.node: hit for hit in hits}
    plain = _newest_first(session, by_node, version)
    return [
        replace(
            plain[hit.node],
            score=hit.score,
            matched=matched_words(matcher, hit.number),
            all_words=hit.tier < PARTIAL,
        )
        for hit in sorted(map(by_node.__getitem__, plain), key=lambda hit: (hit.tier, -hit.score))
    ]


def _newest_first(
    session: Session, nodes: Iterable[Iri], version: Version | None
) -> dict[Iri, SearchRow]:
    changes = load_changes(session, nodes)[::-1]
    rows = change_rows(session, changes)
    if not (version and changes):
        return rows
    # Imported late, as for warnings: a plain search needs none of the rules of evidence.
    from relgraph.queries.questions.search.held import with_verdicts

    return with_verdicts(session, changes, rows, version)


def _warning_rows(
    session: Session, found: dict[tuple[Iri, str], list[str]], version: Version | None
) -> list[WarningRow]:
    if not found:
        return []
    from relgraph.queries.questions.search.warnings import warning_rows

    return warning_rows(session, found, version)


def _tables(warnings: list[WarningRow]) -> dict[str, Table]:
    shown = ("name", "status", "nearest", "matched", "text")
    return {"warnings": Table(WarningRow, warnings, "CVEs and known issues", shown, leads=True)}


def _note_pr(session: Session, text: str, project: str | None) -> None:
    """A PR's number is no word of its note."""
    with suppress(RelgraphError):
        number = find_prs(session, text, project)[0].name
        session.note(f"#{number} is also a PR in the graph. `relgraph show {number}` gives it.")


def _note_absent(session: Session, matcher: Matcher) -> None:
    for words, documents in matcher.quoted.items():
        if not documents:
            outcome = (
                "Its words count one by one" if matcher.typed.is_sentence else "Try it unquoted"
            )
            session.note(f'No note has the phrase "{words}". {outcome}.')
    absent = [one.word for one in matcher.matches.values() if not one.present]
    if absent:
        more = f" and {len(absent) - _TOP} more" if absent[_TOP:] else ""
        session.note(f"No note here has a word like: {', '.join(absent[:_TOP])}{more}.")
    for word, spelling in matcher.spellings.items():
        session.note(f"For '{word}', did you mean '{spelling}'?")
