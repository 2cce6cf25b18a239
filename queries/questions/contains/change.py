"""Whether a version has a PR or a commit."""

from collections.abc import Sequence
from typing import NamedTuple

from relgraph.graph.model.projects import repository_in
from relgraph.graph.model.versions import Version
from relgraph.queries.answers.answer import NOT_LISTED, Answer
from relgraph.queries.answers.revert_story import note_old_format, steps_in
from relgraph.queries.evidence.containment import Evidence, Verdict
from relgraph.queries.evidence.cves.claim import AFFECTED
from relgraph.queries.evidence.regressions import regression_status
from relgraph.queries.questions.contains.answer import ContainsRow, contains_answer, for_all_patches
from relgraph.queries.questions.contains.rows import change_row, loose_commit_row
from relgraph.queries.store.changes import ENTRIES_OF_A_PR, Change, changes_of_pr
from relgraph.queries.store.commits import FoundCommit, find_commit, typed_hash
from relgraph.queries.store.filters import among
from relgraph.queries.store.names import Entity, UnknownNameError, find_prs
from relgraph.queries.store.regressions import RegressionFix, load_regressions
from relgraph.queries.store.reverts import load_reverts
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import git_histories
from relgraph.queries.store.timeline import Timeline
from relgraph.queries.store.typed_versions import (
    TypedVersion,
    find_project,
    patches_meant,
    timeline_for,
)


class Asked(NamedTuple):
    label: str
    timeline: Timeline
    pr: int | None
    changes: list[Change]
    commit: FoundCommit | None = None
    # Those of the changes that fix a regression.
    fixes: Sequence[RegressionFix] = ()


def answer_for_change(
    session: Session, text: str, typed: TypedVersion, project: str | None, min_confidence: float
) -> Answer[ContainsRow]:
    asked = _find(session, text, typed, project)
    if own := [one.iri for one in asked.changes if one.fixes_regression]:
        asked = asked._replace(fixes=load_regressions(session, asked.timeline.project, among(own)))
    return change_answer(session, asked, typed, min_confidence)


def affected_since(
    evidence: Evidence, fix: RegressionFix, verdict: Verdict, version: Version
) -> Version | None:
    """The release that brought the regression, if `regressions` says that the version has it."""
    found = None if verdict.in_effect else regression_status(evidence, fix, verdict, version)
    return found.origin.version if found and found.status == AFFECTED else None


def change_answer(
    session: Session, asked: Asked, typed: TypedVersion, min_confidence: float = 0.0
) -> Answer[ContainsRow]:
    *earlier, version = patches = patches_meant(session, typed, asked.timeline)
    evidence = Evidence(session, asked.timeline.project)
    verdicts = evidence.decide(asked.changes, version)
    rows = _rows(session, evidence, asked, version, min_confidence)
    if typed.is_line_of(asked.timeline):
        # The caveats of the newest patch stand for them all.
        aside = Session(session.backend)
        each = [*(_rows(aside, evidence, asked, one, min_confidence) for one in earlier), rows]
        rows = [
            for_all_patches(dict(zip(patches, own, strict=True))) for own in zip(*each, strict=True)
        ]
    _note_other_reverts(session, verdicts)
    note_old_format(session)
    steps = [step for verdict in verdicts.values() for step in steps_in(verdict)]
    answer = contains_answer(session, rows, asked.label, typed.version, steps)
    for fix in asked.fixes if answer.status == NOT_LISTED else ():
        if since := affected_since(evidence, fix, verdicts[fix.change], version):
            session.note(f"It fixes a regression from {since}, which affects this version.")
    return answer


def _rows(
    session: Session, evidence: Evidence, asked: Asked, version: Version, min_confidence: float
) -> list[ContainsRow]:
    if asked.commit and not asked.changes:
        return [loose_commit_row(asked.commit, version, asked.timeline)]
    return [
        change_row(session, evidence, change, verdict, asked.pr, version, min_confidence)
        for change, verdict in evidence.decide(asked.changes, version).items()
    ]


def _find(session: Session, text: str, version: TypedVersion, project: str | None) -> Asked:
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
    return Asked(label, timeline, commit.pr, commit.changes, commit)


def _find_pr(session: Session, text: str, version: TypedVersion, project: str | None) -> Asked:
    options = {thing.project or "": thing for thing in find_prs(session, text, project)}
    series = [name for name in session.projects if repository_in(name) in options]
    timeline = timeline_for(session, [version], project if series[1:] else None, among=series)
    pr = options[repository_in(timeline.project)]
    return Asked(pr.label, timeline, int(pr.name), _own_changes(session, pr, timeline.project))


def _own_changes(session: Session, pr: Entity, project: str) -> list[Change]:
    changes = changes_of_pr(session, pr, ENTRIES_OF_A_PR)
    if own := [change for change in changes if change.project == project]:
        return own
    raise UnknownNameError(
        f"Only {changes[0].project} lists {pr.label}, and its versions are not those of {project}."
    )


def _note_other_reverts(session: Session, verdicts: dict[Change, Verdict]) -> None:
    """Someone about to rely on a fix wants to know that it did not last."""
    reverted = [change for change in verdicts if change.has_reverts]
    shown = {one.link.entries[0].iri for verdict in verdicts.values() for one in verdict.reverts}
    for link in load_reverts(session, reverted):
        if link.is_revert and link.target in verdicts and link.entries[0].iri not in shown:
            session.note(f"Outside this version, it is {link}.")
