"""Whether a version has the fix for a CVE."""

from relgraph.queries.answers.answer import Answer
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.evidence.cves import AFFECTED, FIXED, cve_status, first_fixed
from relgraph.queries.questions.contains.answer import (
    UNLISTED,
    UNSURE,
    YES,
    ContainsRow,
    contains_answer,
)
from relgraph.queries.store.advisories import load_cves
from relgraph.queries.store.names import UnknownNameError, find
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import TypedVersion, one_version, timeline_for


def answer_for_cve(
    session: Session, name: str, typed: TypedVersion, project: str | None
) -> Answer[ContainsRow]:
    timeline = timeline_for(session, [typed], project)
    version = one_version(session, typed, timeline)
    thing = find(session, name, ["Vulnerability"])
    cves = load_cves(session, timeline.project, just=thing.iri)
    if not cves:
        raise UnknownNameError(f"No source names {thing.name} for {timeline.project}.")
    (cve,) = cves
    sources_say = Evidence(session, timeline.project)
    status, evidence, _ = cve_status(sources_say, cve, version)
    answer = {FIXED: YES, AFFECTED: UNLISTED}.get(status, UNSURE)
    by_git = version in timeline.tags and cve.fixes and all(one.landings for one in cve.fixes)
    if not by_git and (reason := timeline.why_unknown(version)):
        answer, evidence = UNSURE, f"{reason}; by what is known: {evidence}"
    nearest = None if answer == YES else first_fixed(sources_say, cve, version)
    row = ContainsRow(
        answer=answer,
        version=str(version),
        nearest=nearest and str(nearest),
        evidence=evidence,
        source=cve.source,
        prs=cve.prs,
        text=cve.text,
        project=timeline.project,
    )
    return contains_answer(session, [row], f"a fix for {name.strip().upper()}", typed.version)
