"""The question itself: what was asked about, and the headline."""

import re
from typing import Annotated, NamedTuple

from relgraph.graph.projects import repository_in
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.versions import Version
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.evidence.decision import Evidence, Verdict
from relgraph.queries.evidence.vulnerabilities import AFFECTED, FIXED, exposure, first_fixed
from relgraph.queries.questions.answer import ANSWERED, CANNOT_TELL, NOT_LISTED, Answer
from relgraph.queries.questions.contains.rows import (
    NO,
    UNLISTED,
    UNSURE,
    YES,
    ContainsRow,
    change_row,
    loose_commit_row,
)
from relgraph.queries.questions.declaration import question
from relgraph.queries.questions.story import Step, note_old_format, steps_in, story_table
from relgraph.queries.records.advisories import CVES, load_cves
from relgraph.queries.records.changes import Change, changes_of_pr
from relgraph.queries.records.commits import FoundCommit, find_commit, typed_hash
from relgraph.queries.records.filters import MinConfidence, ProjectName, check_confidence
from relgraph.queries.records.names import VULNERABILITY, Entity, UnknownNameError, find, find_prs
from relgraph.queries.records.support import note_support
from relgraph.queries.records.tags import git_histories
from relgraph.queries.records.timeline import Timeline
from relgraph.queries.records.turns import load_turns
from relgraph.queries.records.typed_versions import (
    TypedVersion,
    find_project,
    one_version,
    require_version,
    timeline_for,
)

_LISTED = Query[tuple[Iri, str | None, int, str, int]](__file__, "contains")
# From the best to the worst.
_STATUS = {YES: ANSWERED, UNSURE: CANNOT_TELL, UNLISTED: NOT_LISTED, NO: NOT_LISTED}


@question(
    ContainsRow, "answer release pr nearest source text", tables=("story",), explain=(_LISTED, CVES)
)
def contains(
    session: Session,
    version: Annotated[str, "The version, as `kubectl version` reports it or as 1.29.7."],
    pr: Annotated[str | int, "Any PR of the fix, a CVE or, with git, a commit."],
    *,
    min_confidence: MinConfidence = 0.0,
    project: ProjectName = None,
) -> Answer[ContainsRow]:
    """Tell whether a version has a fix.

    Exits with 0 for yes, 1 for no or "not listed", and 2 when the sources cannot tell. Only a graph
    with git says no.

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
        asked = _find(session, str(pr), typed, project)
        timeline, subject = asked.timeline, asked.label
        wanted, evidence = one_version(session, typed, timeline), Evidence(session, timeline)
        verdicts = evidence.decide(asked.changes, wanted)
        rows = [
            change_row(session, evidence, change, verdict, asked.pr, wanted, min_confidence)
            for change, verdict in verdicts.items()
        ]
        if asked.commit and not rows:
            rows = [loose_commit_row(asked.commit, wanted, timeline)]
        steps = [step for verdict in verdicts.values() for step in steps_in(verdict)]
        _note_other_reverts(session, verdicts)
        note_old_format(session)
    note_support(session, timeline.project, typed.version)
    # A pick of several changes is there only if all of them are.
    worst = max(rows, key=lambda row: list(_STATUS).index(row.answer))
    tables = {"story": story_table(session, timeline.project, steps)}
    return Answer(rows, _headline(worst, subject), _STATUS[worst.answer], tables)


class _Asked(NamedTuple):
    label: str
    timeline: Timeline
    pr: int | None
    changes: list[Change]
    commit: FoundCommit | None = None


def _find(session: Session, text: str, version: TypedVersion, project: str | None) -> _Asked:
    start = typed_hash(text)
    if not start or (start.isdecimal() and len(start) < 10):
        try:
            return _find_pr(session, text, version, project)
        except UnknownNameError:
            # A short hash can be all digits.
            if not (start and git_histories(session)):
                raise
    commit = find_commit(session, start, find_project(session, project))
    label = f"commit {commit.hash[:12]}" + (f", of #{commit.pr}" if commit.pr else "")
    timeline = timeline_for(session, [version], commit.project)
    return _Asked(label, timeline, commit.pr, commit.changes, commit)


def _find_pr(session: Session, text: str, version: TypedVersion, project: str | None) -> _Asked:
    options = {thing.project or "": thing for thing in find_prs(session, text, project)}
    series = [name for name in session.projects if repository_in(name) in options]
    timeline = timeline_for(session, [version], project if series[1:] else None, among=series)
    pr = options[repository_in(timeline.project)]
    return _Asked(pr.label, timeline, int(pr.name), _own_changes(session, pr, timeline.project))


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
        else f"No later release {'has' if row.answer == NO else 'lists'} it"
    )
    if row.answer == NO:
        return f"No: {row.version} does not have {subject}: {row.evidence}. {nearest}."
    return f"Not listed: {row.version} does not list {subject}: {row.evidence}. {nearest}."


def _cve_row(session: Session, name: str, version: Version, timeline: Timeline) -> ContainsRow:
    thing = find(session, name, ["Vulnerability"])
    cves = load_cves(session, timeline.project, just=thing.iri)
    if not cves:
        raise UnknownNameError(f"No source names {thing.name} for {timeline.project}.")
    (cve,) = cves
    sources_say = Evidence(session, timeline)
    status, evidence, _ = exposure(sources_say, cve, version)
    answer = {FIXED: YES, AFFECTED: UNLISTED}.get(status, UNSURE)
    by_git = version in timeline.tags and cve.fixes and all(one.landings for one in cve.fixes)
    if not by_git and (reason := timeline.why_unknown(version)):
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
