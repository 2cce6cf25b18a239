"""The question itself: by a text or by filters alone, with or without a version."""

from dataclasses import replace
from typing import Annotated, Unpack

from relgraph.graph.model.versions import Version
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import counted
from relgraph.queries.answers.answer import Answer
from relgraph.queries.answers.declaration import question
from relgraph.queries.answers.parameters import JOINED
from relgraph.queries.questions.search.results import TextSearch
from relgraph.queries.questions.search.rows import SearchRow, newest_first, side_tables
from relgraph.queries.store.filters import (
    Filters,
    Selection,
    Unlisted,
    by_label,
    note_unlisted,
    select,
)
from relgraph.queries.store.matching import CHANGES, matching
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import find_release
from relgraph.queries.store.word_index import WITH_WORDS, unlisted_titles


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
        timeline, release = find_release(session, version, filters.get("project"))
        filters["project"] = timeline.project
        if reason := timeline.why_unknown(release):
            session.note(f"The notes cannot speak for that version: {reason}.")
    selection = select(session, filters)
    if words and words.strip():
        is_narrowed = by_label(filters) or selection.releases is not None
        answer = TextSearch(session, selection, is_narrowed, unlisted).answer(words, release)
    else:
        answer = _by_filters(session, selection, unlisted)
    return _checked(session, answer, release) if release else answer


def _checked(session: Session, answer: Answer[SearchRow], version: Version) -> Answer[SearchRow]:
    if answer.rows:
        # Imported late, as for warnings: a plain search needs none of the rules of evidence.
        from relgraph.queries.questions.search.version_check import with_verdicts

        answer = replace(answer, rows=with_verdicts(session, answer.rows, version))
    if answer.rows or answer.tables["warnings"].rows:
        answer = replace(answer, headline=f"{answer.headline} Checked against {version}.")
    return answer


def _by_filters(session: Session, selection: Selection, unlisted: bool) -> Answer[SearchRow]:
    if not selection.restricts and not selection.project:
        raise RelgraphError("Give some words to search for, or a filter such as --sig.")
    others = unlisted_titles(session, selection)
    note_unlisted(session, len(others) * (not unlisted))
    nodes = [*matching(session, selection), *(others if unlisted else ())]
    rows = list(newest_first(session, nodes).values())
    return Answer(rows, f"{counted(len(rows), 'change')}{selection.aside}.", tables=side_tables([]))
