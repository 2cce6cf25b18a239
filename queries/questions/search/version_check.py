"""Marks each result with whether a version contains it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.whole_line import depends_on_patch
from relgraph.queries.questions.contains.answer import NO, UNLISTED, UNSURE, YES
from relgraph.queries.questions.contains.rows import change_row
from relgraph.queries.questions.search.rows import SearchRow, name_of
from relgraph.queries.store.changes import load_changes, sources
from relgraph.queries.store.session import Session

# A terminal has no room for each row's evidence, so that of the first doubtful ones is noted.
_EXPLAINED = 10
_ONLY_IN_OLDER_LINES = (
    "only older lines list it, and fixes usually land on the main branch first, so this version "
    "may have it under another number or with no note"
)


def with_verdicts(
    session: Session, plain: Sequence[SearchRow], version: Version, line: list[Version]
) -> list[SearchRow]:
    rows = {row.change: row for row in plain}
    changes = load_changes(session, map(Iri, rows))
    evidence = Evidence(session, changes[0].project)
    # The caveats of each single answer would bury those of the search.
    aside = Session(session.backend)
    doubts: dict[str, str] = {}
    each = {patch: evidence.decide(changes, patch) for patch in line}
    verdicts = evidence.decide(changes, version)
    # In one query, and not one for each row.
    sources(session, (one.iri for own in verdicts.values() for one in (own.entry, own.note) if one))
    for change, verdict in verdicts.items():
        asked = next(iter(change.prs), None)
        said = change_row(aside, evidence, change, verdict, asked, version, 0)
        answers = {patch: own[change].answer.value for patch, own in each.items()}
        if line and (
            difference := depends_on_patch(answers, verdict.entry and verdict.entry.release)
        ):
            first = next((str(one) for one in line if answers[one] == YES), said.nearest)
            said = replace(said, answer=UNSURE, evidence=difference, nearest=first)
        if said.answer == UNSURE:
            doubts[change.iri] = said.evidence
        elif said.answer == UNLISTED and change.only_in_older_lines(version):
            doubts[change.iri] = _ONLY_IN_OLDER_LINES
            said = replace(said, evidence=f"{said.evidence}; {_ONLY_IN_OLDER_LINES}")
        rows[change.iri] = replace(
            rows[change.iri], held=said.answer, evidence=said.evidence, nearest=said.nearest
        )
    if not evidence.timeline.why_unknown(version):
        _note_doubts(session, plain[:_EXPLAINED], doubts)
    if {row.held for row in rows.values()} & {UNLISTED, NO}:
        session.note(
            f"A fix that {version} does not list may be there with no note, or not be needed "
            "there. `contains` gives the whole answer for one."
        )
    return list(rows.values())


def _note_doubts(session: Session, rows: Sequence[SearchRow], doubts: dict[str, str]) -> None:
    names = defaultdict(list)
    for row in rows:
        if row.change in doubts:
            names[doubts[row.change]].append(name_of(row))
    for doubt, own in names.items():
        session.note(f"{', '.join(own)}: {doubt}.")
