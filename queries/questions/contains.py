"""Is that fix in my version?"""

import re
from dataclasses import dataclass, replace
from typing import Annotated

from relgraph.graph.model import KUBERNETES, repository_in
from relgraph.graph.rdf.vocabulary import Iri, pr_iri
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.evidence.decision import Evidence, Holding, Verdict
from relgraph.queries.evidence.vulnerabilities import AFFECTED, FIXED, exposure, first_fixed
from relgraph.queries.questions.answer import ANSWERED, CANNOT_TELL, NOT_LISTED, Answer
from relgraph.queries.questions.declaration import question
from relgraph.queries.questions.story import Step, note_old_format, steps_in, story_table
from relgraph.queries.records.advisories import CVES, load_cves
from relgraph.queries.records.changes import SURE, Change, Listing, changes_of_pr, sources
from relgraph.queries.records.filters import MinConfidence, ProjectName, check_confidence
from relgraph.queries.records.names import VULNERABILITY, Entity, UnknownNameError, find, find_prs
from relgraph.queries.records.timeline import Timeline
from relgraph.queries.records.turns import load_turns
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
    # The revert that the version holds, and what brought the change back.
    reverted_by: int | None = None
    relanded_as: int | None = None


@question(
    ContainsRow, "answer release pr nearest source text", tables=("story",), explain=(_LISTED, CVES)
)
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
    steps: list[Step] = []
    if re.match(f"cve|{VULNERABILITY}", str(pr).strip(), re.I):
        timeline = timeline_for(session, [typed], project)
        rows = [_cve_row(session, str(pr), one_version(session, typed, timeline), timeline)]
        subject = f"a fix for {str(pr).strip().upper()}"
    else:
        options = {thing.project or "": thing for thing in find_prs(session, str(pr), project)}
        series = [name for name in session.projects if repository_in(name) in options]
        timeline = timeline_for(session, [typed], project if series[1:] else None, among=series)
        asked = options[repository_in(timeline.project)]
        wanted, evidence = one_version(session, typed, timeline), Evidence(session, timeline)
        verdicts = evidence.decide(_own_changes(session, asked, timeline.project), wanted)
        rows = [
            _change_row(session, evidence, change, verdict, int(asked.name), wanted, min_confidence)
            for change, verdict in verdicts.items()
        ]
        steps = [step for verdict in verdicts.values() for step in steps_in(verdict)]
        _note_other_reverts(session, verdicts)
        note_old_format(session)
        subject = asked.label
    # A pick of several changes is there only if all of them are.
    worst = max(rows, key=lambda row: (YES, UNSURE, NO).index(row.answer))
    tables = {"story": story_table(session, timeline.project, steps)}
    return Answer(rows, _headline(worst, subject), _STATUS[worst.answer], tables)


def _own_changes(session: Session, pr: Entity, project: str) -> list[Change]:
    changes = changes_of_pr(session, pr, _LISTED)
    if own := [change for change in changes if change.project == project]:
        return own
    raise UnknownNameError(
        f"Only {changes[0].project} lists {pr.label}, and its versions are not those of {project}."
    )


def _note_other_reverts(session: Session, verdicts: dict[Change, Verdict]) -> None:
    """Someone about to rely on a fix wants to know that it did not last."""
    turned = [change for change in verdicts if change.has_turns]
    shown = {one.turn.listings[0].entry for verdict in verdicts.values() for one in verdict.reverts}
    for turn in load_turns(session, turned):
        if turn.is_revert and turn.target in verdicts and turn.listings[0].entry not in shown:
            session.note(f"Outside this version, it is {turn}.")


def _headline(row: ContainsRow, subject: str) -> str:
    if row.answer == YES:
        return f"Yes: {row.version} has {subject}: {row.evidence}."
    if row.answer == UNSURE:
        back = (
            f" The nearest release that has it is {row.nearest}."
            if row.nearest and (row.release or not row.url)
            else ""
        )
        return f"Cannot tell whether {row.version} has {subject}: {row.evidence}.{back}"
    nearest = (
        f"The nearest release that has it is {row.nearest}"
        if row.nearest
        else "No later release lists it"
    )
    return f"Not listed: {row.version} does not list {subject}: {row.evidence}. {nearest}."


def _change_row(
    session: Session,
    sources_say: Evidence,
    change: Change,
    found: Verdict,
    asked: int,
    version: Version,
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
    if not found.listing:
        in_graph = version in sources_say.timeline.releases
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
    listing = found.reland.listing if found.reland else next(own, found.listing)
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
    if found.reverts or found.reland:
        return _with_story(
            session,
            replace(row, nearest=_back_in(sources_say, change, found, version)),
            found,
            threshold,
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
    if change.project == KUBERNETES and source.partition(":")[0].endswith(".json"):
        session.note("The listing is from JSON alone, and some JSON files cover the wrong range.")
    return replace(row, answer=YES, evidence=evidence)


def _back_in(evidence: Evidence, change: Change, found: Verdict, version: Version) -> str | None:
    release = evidence.first_release_with(change, version) if found.revert else None
    return release and str(release)


def _with_story(
    session: Session, row: ContainsRow, found: Verdict, threshold: float
) -> ContainsRow:
    row = replace(
        row,
        evidence=found.doubt or found.story,
        reverted_by=found.reverts[0].listing.pr if found.reverts else None,
    )
    if not found.reland or found.doubt:
        return row
    listing, turn = found.reland
    confidence = min(row.confidence or 1.0, listing.confidence, turn.confidence if turn else 1.0)
    row = replace(row, relanded_as=listing.pr, confidence=confidence)
    if confidence < threshold:
        return replace(row, evidence=f"{row.evidence}; that link has confidence {confidence}")
    if confidence < SURE:
        session.note(
            f"The re-land is inferred (confidence {confidence}). Open #{listing.pr} to be sure."
        )
    return replace(row, answer=YES)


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
    picks = ", those of picks most of all" if change.project == KUBERNETES else ""
    session.note(f"Not listed does not mean not fixed: notes go missing{picks}.")
    return replace(
        row, answer=NO, evidence=f"it is listed in {', '.join(map(str, change.first_releases))}"
    )


def _cve_row(session: Session, name: str, version: Version, timeline: Timeline) -> ContainsRow:
    thing = find(session, name, ["Vulnerability"])
    cves = load_cves(session, timeline.project, just=thing.iri)
    if not cves:
        raise UnknownNameError(f"No source names {thing.name} for {timeline.project}.")
    (cve,) = cves
    sources_say = Evidence(session, timeline)
    status, evidence, _ = exposure(sources_say, cve, version)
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
