"""Whether a version has the fix for a CVE."""

from relgraph.graph.model.versions import Version
from relgraph.queries.answers.advice import MAY_NOT_CALL
from relgraph.queries.answers.answer import Answer
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves.claim import AFFECTED, FIXED, NOT_AFFECTED
from relgraph.queries.evidence.cves.status import CveHistory
from relgraph.queries.questions.contains.answer import (
    A_FIX_FOR,
    UNLISTED,
    UNSURE,
    YES,
    ContainsRow,
    contains_answer,
    for_all_patches,
)
from relgraph.queries.store.advisories import load_cves
from relgraph.queries.store.names import UnknownNameError, find
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import TypedVersion, patches_meant, timeline_for


def answer_for_cve(
    session: Session, name: str, typed: TypedVersion, project: str | None
) -> Answer[ContainsRow]:
    timeline = timeline_for(session, [typed], project)
    thing = find(session, name, ["Vulnerability"])
    cves = load_cves(session, timeline.project, just=thing.iri)
    if not cves:
        raise UnknownNameError(f"No source names {thing.name} for {timeline.project}.")
    return cve_answer(session, CveHistory(Evidence(session, timeline.project), cves[0]), typed)


def cve_answer(session: Session, history: CveHistory, typed: TypedVersion) -> Answer[ContainsRow]:
    cve, timeline = history.cve, history.evidence.timeline
    patches = patches_meant(session, typed, timeline)
    rows = {version: cve_row(history, version) for version in patches}
    row = for_all_patches(rows) if typed.is_line_of(timeline) else rows[patches[0]]
    if row.answer == UNLISTED and cve.is_only_of_a_dependency:
        session.note(MAY_NOT_CALL)
    return contains_answer(session, [row], A_FIX_FOR + cve.id, patches[-1])


def cve_row(history: CveHistory, version: Version) -> ContainsRow:
    cve, timeline = history.cve, history.evidence.timeline
    status, evidence, *_ = found = history.status(version)
    answer = {FIXED: YES, AFFECTED: UNLISTED, NOT_AFFECTED: NOT_AFFECTED}.get(status, UNSURE)
    by_git = version in timeline.tags and cve.fixes and all(one.landings for one in cve.fixes)
    if not by_git and (reason := timeline.why_unknown(version)):
        answer, evidence = UNSURE, f"{reason}; by what is known: {evidence}"
    nearest = None if found.is_clear else history.first_fixed(version)
    return ContainsRow(
        answer=answer,
        version=str(version),
        nearest=nearest and str(nearest),
        evidence=evidence,
        source=cve.source,
        prs=cve.prs,
        text=cve.text,
        project=timeline.project,
    )
