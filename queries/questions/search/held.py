"""Marks each result as held or not by a version."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Session
from relgraph.queries.evidence.decision import Evidence
from relgraph.queries.questions.contains.rows import NO, UNLISTED, change_row
from relgraph.queries.questions.search.rows import SearchRow
from relgraph.queries.records.changes import Change
from relgraph.queries.records.timeline import timeline_of


def with_verdicts(
    session: Session, changes: Sequence[Change], plain: Mapping[Iri, SearchRow], version: Version
) -> dict[Iri, SearchRow]:
    rows = dict(plain)
    evidence = Evidence(session, timeline_of(session, changes[0].project))
    # The caveats of each single answer would bury those of the search.
    aside = Session(session.backend)
    for change, verdict in evidence.decide(changes, version).items():
        asked = next(iter(change.prs), None)
        said = change_row(aside, evidence, change, verdict, asked, version, 0)
        rows[change.iri] = replace(
            rows[change.iri], held=said.answer, evidence=said.evidence, nearest=said.nearest
        )
    if {row.held for row in rows.values()} & {UNLISTED, NO}:
        session.note(
            f"A fix that {version} does not list may be there with no note, or not be needed "
            "there. `contains` gives the whole answer for one."
        )
    return rows
