"""Is that fix in my version?"""

from dataclasses import dataclass, replace
from typing import Annotated

from relgraph.graph.rdf.vocabulary import Iri, pr_iri
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.evidence.decision import Evidence, Holding
from relgraph.queries.evidence.vulnerabilities import AFFECTED, FIXED, exposure, first_fixed
from relgraph.queries.questions.answer import ANSWERED, CANNOT_TELL, NOT_LISTED, Answer
from relgraph.queries.questions.declaration import question
from relgraph.queries.records.advisories import CVES, load_cves
from relgraph.queries.records.changes import SURE, Change, Listing, changes_of_pr, sources
from relgraph.queries.records.filters import MinConfidence, ProjectName, check_confidence
from relgraph.queries.records.names import UnknownNameError, find, find_prs
from relgraph.queries.records.timeline import Timeline
from relgraph.queries.records.typed_versions import one_version, require_version, timeline_for

_LISTED = Query[tuple[Iri, str | None, int, str, int]](__file__, "contains")
YES, NO, UNSURE = Holding.YES.value, Holding.NO.value, Holding.UNKNOWN.value
_STATUS = {YES: ANSWERED, NO: NOT_LISTED, UNSURE: CANNOT_TELL}


@dataclass(frozen=True, kw_only=True)
class ContainsRow:
    answer: str
    version: str
    # The release whose listing proves a "yes".
    release: str | None = None
    pr: int | None = None
    # The nearest release that has it, when this version does not.
    nearest: str | None = None
    evidence: str
    confidence: float | None = None
    source: str | None = None
    prs: list[int]
    text: str
    url: str | None = None
    project: str


@question(ContainsRow, "answer release pr nearest source text", explain=(_LISTED, CVES))
def contains(
    session: Session,
    version: Annotated[str, "The version, as `kubectl version` reports it or as 1.29.7."],
    pr: Annotated[str | int, "Any PR of the fix, or a CVE."],
    *,
    min_confidence: MinConfidence = 0.0,
    project: ProjectName = None,
) -> Answer[ContainsRow]:
    """Tell whether a version has a fix.

    Exits with 0 for yes, 1 for "not listed" and 2 when the notes cannot tell.

    >>> answer = graph.contains("v1.29.6", 125767)
    >>> answer[0].answer, answer[0].nearest
    ('not listed', 'v1.29.7')
    """
    check_confidence(min_confidence)
    typed = require_version(version)
    if str(pr).strip().lower().startswith("cve"):
        timeline = timeline_for(session, [typed], project)
        rows = [_cve_row(session, str(pr), one_version(session, typed, timeline), timeline)]
        subject = f"a fix for {str(pr).strip().upper()}"
    else:
        options = {thing.project or "": thing for thing in find_prs(session, str(pr), project)}
        timeline = timeline_for(session, [typed], None, among=list(options))
        asked, wanted = options[timeline.project], one_version(session, typed, timeline)
        rows = [
            _change_row(session, change, int(asked.name), wanted, timeline, min_confidence)
            for change in changes_of_pr(session, asked, _LISTED)
        ]
        subject = asked.label
    # A pick of several changes is there only if all of them are.
    worst = max(rows, key=lambda row: (YES, UNSURE, NO).index(row.answer))
    return Answer(rows, _headline(worst, subject), _STATUS[worst.answer])


def _headline(row: ContainsRow, subject: str) -> str:
    if row.answer == YES:
        return f"Yes: {row.version} has {subject}: {row.evidence}."
    if row.answer == UNSURE:
        return f"Cannot tell whether {row.version} has {subject}: {row.evidence}."
    nearest = (
        f"The nearest release that has it is {row.nearest}"
        if row.nearest
        else "No later release lists it"
    )
    return f"Not listed: {row.version} does not list {subject}: {row.evidence}. {nearest}."


def _change_row(
    session: Session,
    change: Change,
    asked: int,
    version: Version,
    timeline: Timeline,
    threshold: float,
) -> ContainsRow:
    row = ContainsRow(
        answer=UNSURE,
        version=str(version),
        evidence="",
        prs=change.prs,
        text=change.text,
        url=change.url,
        project=change.project,
    )
    sources_say = Evidence(session, timeline)
    found = sources_say.decide([change], version)[change]
    if not found.listing:
        in_graph = version in timeline.releases
        nearest = sources_say.first_release_with(change, version) if in_graph else None
        row = replace(row, nearest=nearest and str(nearest))
        return (
            replace(row, evidence=found.blind)
            if found.blind
            else _absent(session, row, change, version)
        )
    if found.blind:
        hint = f"it is listed in {found.listing}, which that version should hold"
        return replace(row, evidence=f"{found.blind}; {hint}")
    own = (
        one for one in change.listings if (one.pr, one.release) == (asked, found.listing.release)
    )
    listing = next(own, found.listing)
    text, source = sources(session, [listing.entry])[listing.entry]
    weakest = _weakest_link(change, listing, asked)
    row = replace(
        row,
        release=str(listing.release),
        pr=listing.pr,
        confidence=weakest.confidence if weakest else 1.0,
        source=source,
        text=text,
        url=pr_iri(change.project, listing.pr) if listing.pr else None,
    )
    if found.doubt:
        return replace(row, evidence=found.doubt)
    evidence = f"listed in {listing}"
    if weakest:
        evidence += (
            f"; #{weakest.pr}: {weakest.evidence}"
            if weakest.pr != listing.pr
            else f", {weakest.evidence}"
        )
    if weakest and weakest.confidence < threshold:
        return replace(row, evidence=f"{evidence}; that link has confidence {weakest.confidence}")
    if weakest and weakest.confidence < SURE:
        session.note(
            f"The link is inferred (confidence {weakest.confidence}). Open #{weakest.pr} to be "
            "sure."
        )
    if listing.release and not listing.release.on_main and listing.release.line != version.line:
        session.note(
            f"This takes the changelog for one running history, in which {version} follows "
            f"{listing.release}."
        )
    if source.partition(":")[0].endswith(".json"):
        session.note("The listing is from JSON alone, and some JSON files cover the wrong range.")
    return replace(row, answer=YES, evidence=evidence)


def _weakest_link(change: Change, listing: Listing, asked: int) -> Listing | None:
    """The least certain step from the PR that was asked for to the one that is listed."""
    if listing.pr == asked:
        return None
    steps = [one for one in change.listings if one is listing or one.pr == asked]
    links = [step for step in steps if step.role == "backport" and step.pr not in change.origins]
    return min(links, key=lambda step: step.confidence, default=None)


def _absent(session: Session, row: ContainsRow, change: Change, version: Version) -> ContainsRow:
    if change.left_behind(version):
        session.note(
            "No main-branch listing of it is known. Fixes usually land there first, so this "
            "version may have it under another number or with no note."
        )
    session.note(
        "Not listed does not mean not fixed: notes go missing, those of picks most of all."
    )
    return replace(
        row, answer=NO, evidence=f"it is listed in {', '.join(map(str, change.first_releases))}"
    )


def _cve_row(session: Session, name: str, version: Version, timeline: Timeline) -> ContainsRow:
    thing = find(session, name, ["Vulnerability"])
    cves = load_cves(session, timeline.project, just=thing.iri)
    if not cves:
        raise UnknownNameError(f"The notes of {timeline.project} do not name {thing.name}.")
    (cve,) = cves
    sources_say = Evidence(session, timeline)
    status, evidence = exposure(sources_say, cve, version)
    answer = {FIXED: YES, AFFECTED: NO}.get(status, UNSURE)
    if reason := timeline.why_unknown(version):
        answer, evidence = UNSURE, f"{reason}; by what is known: {evidence}"
    nearest = None if answer == YES else first_fixed(sources_say, cve, version)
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
