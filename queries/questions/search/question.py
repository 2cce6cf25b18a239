"""The question itself: by a text or by filters alone, with or without a version."""

from dataclasses import replace
from typing import Annotated, Unpack

from relgraph.graph.model.versions import Version, line_name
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
    note_unlisted,
    select,
)
from relgraph.queries.store.matching import CHANGES, matching
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import patches_meant, require_version, timeline_for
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
    release, line = None, []
    if version:
        typed = require_version(version)
        timeline = timeline_for(session, [typed], filters.get("project"))
        patches = patches_meant(session, typed, timeline)
        release, line = patches[-1], patches if typed.is_line_of(timeline) else []
        filters["project"] = timeline.project
        if reason := timeline.why_unknown(release):
            session.note(f"The notes cannot speak for that version: {reason}.")
    selection = select(session, filters)
    if words and words.strip():
        is_narrowed = selection.restricts and not selection.is_one_project
        answer = TextSearch(session, selection, is_narrowed, unlisted).answer(
            words, line or [*filter(None, [release])]
        )
    else:
        answer = _by_filters(session, selection, unlisted)
    return _checked(session, answer, release, line) if release else answer


def _checked(
    session: Session, answer: Answer[SearchRow], version: Version, line: list[Version]
) -> Answer[SearchRow]:
    """`line` has all the patches, if a bare line was given."""
    if answer.rows:
        # Imported late, as for warnings: a plain search needs none of the rules of evidence.
        from relgraph.queries.questions.search.version_check import with_verdicts

        answer = replace(answer, rows=with_verdicts(session, answer.rows, version, line))
    if answer.rows or answer.tables["warnings"].rows:
        name = line_name(version.line) if line[1:] else version
        answer = replace(answer, headline=f"{answer.headline} Checked against {name}.")
    return answer


def _by_filters(session: Session, selection: Selection, unlisted: bool) -> Answer[SearchRow]:
    if not selection.restricts and not selection.project:
        raise RelgraphError("Give some words to search for, or a filter such as --sig.")
    others = unlisted_titles(session, selection)
    note_unlisted(session, len(others) * (not unlisted))
    nodes = [*matching(session, selection), *(others if unlisted else ())]
    rows = list(newest_first(session, nodes).values())
    return Answer(rows, f"{counted(len(rows), 'change')}{selection.aside}.", tables=side_tables([]))
