"""A fix's entries on all branches."""

from dataclasses import dataclass, replace
from typing import Annotated

from relgraph.graph.rdf.vocabulary import pr_iri
from relgraph.graph.support.text import capitalised, counted, excerpt
from relgraph.queries.answers.answer import Answer
from relgraph.queries.answers.declaration import question
from relgraph.queries.answers.revert_story import all_steps, in_words, note_old_format, story_table
from relgraph.queries.evidence.containment import Evidence
from relgraph.queries.store.changes import OF_A_PR, SURE, Change, changes_of_pr, sources
from relgraph.queries.store.delays import days_to_pick, days_to_release
from relgraph.queries.store.entries import Entry
from relgraph.queries.store.filters import MinConfidence, ProjectName, check_confidence
from relgraph.queries.store.names import find
from relgraph.queries.store.reverts import RevertLink, load_reverts
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of
from relgraph.queries.store.timeline import timeline_of

_PLAIN_EVIDENCE = {
    "origin": "the original",
    "repeat": "listed again under the same number; no backport",
    "branch-only": "listed on this branch only; no origin was found",
}


@dataclass(frozen=True, kw_only=True)
class BackportRow:
    release: str | None
    pr: int | None
    role: str
    evidence: str
    confidence: float
    first_in_line: bool
    date: str | None
    authors: list[str]
    backporter: str | None
    source: str
    prs: list[int]
    text: str
    url: str | None
    project: str
    # What reverted it in this line, and what then brought it back.
    reverted_in: str | None = None
    reverted_by: int | None = None
    relanded_in: str | None = None
    relanded_as: int | None = None
    # With git: its commit and the day of that, the days since the origin's, and those to `date`.
    commit: str | None = None
    merged: str | None = None
    days_to_pick: int | None = None
    days_to_release: int | None = None


@question(
    BackportRow,
    "release pr role confidence days_to_pick days_to_release reverted_in relanded_in source "
    "evidence",
    tables=("story",),
    explain=(OF_A_PR,),
)
def backports(
    session: Session,
    pr: Annotated[str | int, "Any PR of the family: its number or URL."],
    *,
    min_confidence: MinConfidence = 0.0,
    project: ProjectName = None,
) -> Answer[BackportRow]:
    """List a fix's whole backport family, from any of its PRs.

    With git, it gives the days from the origin's merge to each cherry-pick, and on to its release.

    >>> [row.pr for row in graph.backports(126044) if row.first_in_line]
    [125767, 126045, 126044, 126043]
    """
    check_confidence(min_confidence)
    asked = find(session, pr, ["PullRequest"], project)
    changes = changes_of_pr(session, asked)
    if len(changes) > 1:
        session.note(f"{asked.label} is a cherry-pick of {len(changes)} changes. All are here.")
    rows = [row for change in changes for row in family_rows(session, change)]
    kept = [row for row in rows if row.confidence >= min_confidence]
    if len(kept) < len(rows):
        session.note(
            f"Left out {counted(len(rows) - len(kept), 'entry', 'entries')} below that confidence."
        )
    if any(row.confidence < SURE for row in kept):
        session.note(f"Links below {SURE} are inferred. Open the PR to be sure.")
    links = load_reverts(session, changes)
    for change in changes:
        add_family_notes(session, change)
    note_old_format(session)
    steps = [step for change in changes for step in all_steps(change, links)]
    headline = "\n".join(_headline(change, kept, links) for change in changes)
    return Answer(kept, headline, tables={"story": story_table(session, changes[0].project, steps)})


def family_rows(session: Session, change: Change) -> list[BackportRow]:
    timeline = timeline_of(session, change.project)
    firsts = change.first_releases
    landed = {(one.pr, one.release): one for one in change.landings if not one.partial}
    entries = [*change.entries, *_unlisted_landings(change)]
    entries.sort(key=lambda one: (one.role != "origin", one.order))
    written = sources(session, (entry.iri for entry in entries))
    rows = [
        BackportRow(
            release=entry.release and str(entry.release),
            pr=entry.pr,
            role=entry.role,
            evidence=_evidence(entry),
            confidence=entry.confidence,
            first_in_line=entry.release in firsts,
            date=timeline.date(entry.release),
            authors=change.authors,
            backporter=entry.backporter,
            source=written[entry.iri][1],
            prs=change.prs,
            text=written[entry.iri][0],
            url=pr_iri(change.project, entry.pr) if entry.pr else None,
            project=change.project,
            commit=landing and landing.commit,
            merged=landing and landing.merged and landing.merged[:10],
            days_to_pick=landing and days_to_pick(change, landing),
            days_to_release=landing and days_to_release(timeline, landing),
        )
        for entry in entries
        for landing in [entry if entry.commit else landed.get((entry.pr, entry.release))]
    ]
    return [_with_reverts(session, change, row) for row in rows] if change.has_reverts else rows


def _unlisted_landings(change: Change) -> list[Entry]:
    """Each commit once in each line, at its final release, unless a note stands for it there."""
    listed = {(one.pr, one.release) for one in change.entries}
    last = {(one.commit, one.release and one.release.line): one for one in change.landings}
    return [
        one for one in last.values() if (one.pr, one.release) not in listed and one.role != "repeat"
    ]


def _evidence(entry: Entry) -> str:
    if not entry.commit:
        return entry.evidence or _PLAIN_EVIDENCE[entry.role]
    branch = "the main branch" if entry.role == "origin" else "this branch; no origin was found"
    said = entry.evidence or f"merged on {branch}"
    return said if entry.release else f"{said}; not released yet"


def _with_reverts(session: Session, change: Change, row: BackportRow) -> BackportRow:
    """How things stand at the end of the row's line."""
    if not row.release:
        return row
    timeline = timeline_of(session, change.project)
    lines = timeline.known_lines if change.landings else timeline.lines
    newest = lines[version_of(row.release).line][-1]
    verdict = Evidence(session, timeline.project).decide([change], newest)[change]
    if verdict.reverts:
        revert = verdict.reverts[0].entry
        row = replace(row, reverted_in=str(revert.release), reverted_by=revert.pr)
    if verdict.reland:
        reland = verdict.reland.entry
        row = replace(row, relanded_in=str(reland.release), relanded_as=reland.pr)
    return row


def add_family_notes(session: Session, change: Change) -> None:
    if change.unlisted:
        session.note("No note tells of this change. Its text is its title in git.")
    if not any(one.role == "origin" for one in (*change.entries, *change.landings)):
        session.note("No note of the main branch lists this change.")
    for final in () if change.has_reverts or change.landings else change.missing_from:
        session.note(f"A pre-release lists it, but {final} does not: it may have been reverted.")


def _headline(change: Change, rows: list[BackportRow], links: list[RevertLink]) -> str:
    shown = {row.release for row in rows if row.prs == change.prs}
    firsts = [str(release) for release in change.first_releases if str(release) in shown]
    unknown = "none yet" if change.landings else "unknown"
    return (
        f"{change.byline}: {excerpt(change.text, 140)}\n"
        f"First release in each line: {', '.join(firsts) or unknown}"
    ) + "".join(f"\n{capitalised(sentence)}." for sentence in in_words(change, links))
