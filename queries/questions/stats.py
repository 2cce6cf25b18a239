"""What the graph covers."""

from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from relgraph.graph.model.projects import KUBERNETES, RUNNING
from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.support.text import counted
from relgraph.queries.answers.answer import Answer, Table
from relgraph.queries.answers.declaration import question
from relgraph.queries.store.counts import COUNTS, project_facts
from relgraph.queries.store.filters import ProjectName
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline, timeline_of
from relgraph.queries.store.typed_versions import find_project


@dataclass(frozen=True, kw_only=True)
class StatsRow:
    project: str
    releases: int
    oldest: str | None
    newest: str | None
    latest_date: str | None
    entries: int
    changes: int
    backported: int
    pull_requests: int
    authors: int
    with_sig: int
    with_component: int
    dependency_changes: int
    cves: int
    diagnostics: int
    # running or branches. None for a graph of format 1.
    history: str | None
    history_evidence: str | None
    # Those whose text was not understood, wholly or in part.
    unread_releases: int
    # With git: its merged PRs, and the changes among them that have no note.
    merged_prs: int | None
    unlisted: int | None


@dataclass(frozen=True, kw_only=True)
class LineRow:
    project: str
    line: str
    releases: int
    newest: str
    date: str | None


@question(
    StatsRow,
    "project releases oldest newest latest_date history entries changes backported authors cves "
    "merged_prs unlisted",
    tables=("lines",),
    explain=(COUNTS,),
)
def stats(session: Session, *, project: ProjectName = None) -> Answer[StatsRow]:
    """Tell what the graph covers, and how fresh it is.

    >>> graph.stats()[0].newest
    'v1.32.1'
    """
    chosen = find_project(session, project)
    rows, lines = [], []
    for name in [chosen] if chosen else session.projects:
        timeline = timeline_of(session, name)
        counts, history, evidence, latest = project_facts(session, name)
        dates = list(filter(None, map(timeline.date, timeline.known)))
        rows.append(
            StatsRow(
                project=name,
                releases=len(timeline.known),
                oldest=str(min(timeline.known)) if timeline.known else None,
                newest=str(max(timeline.known)) if timeline.known else None,
                latest_date=max(dates, default=None),
                **{measure: counts[measure] for measure in list(StatsRow.__annotations__)[5:-5]},
                history=history,
                history_evidence=evidence,
                unread_releases=len(timeline.unread),
                merged_prs=counts["merged_prs"] if timeline.tags else None,
                unlisted=counts["unlisted"] if timeline.tags else None,
            )
        )
        lines += [
            LineRow(
                project=name,
                line=line_name(line),
                releases=len(own),
                newest=str(own[-1]),
                date=timeline.date(own[-1]),
            )
            for line, own in list(timeline.known_lines.items())[-4:]
        ]
        _note_freshness(session, timeline, rows[-1], latest)
    return Answer(rows, tables={"lines": Table(LineRow, lines, "The newest lines")})


def _note_freshness(
    session: Session, timeline: Timeline, row: StatsRow, latest: Version | None
) -> None:
    if row.history and row.project != KUBERNETES:
        taken = "one running history" if row.history == RUNNING else "release branches"
        session.note(f"{row.project}: read as {taken} ({row.history_evidence}).")
    if timeline.tags.is_shallow:
        session.note(f"{row.project}: its history is from a shallow clone, so it never says no.")
    if timeline.tags.unlisted:
        tags = counted(len(timeline.tags.unlisted), "release")
        session.note(f"{row.project}: for {tags}, there is a tag but no notes.")
    if row.unread_releases:
        session.note(
            f"{row.project}: {counted(row.unread_releases, 'release')} could not be read in full."
        )
    if row.latest_date:
        age = (date.today() - date.fromisoformat(row.latest_date)).days
        session.note(f"{row.project}: the latest dated release is {age:,} days old.")
    else:
        session.note(f"{row.project}: no release dates were given, so its age is unknown.")
    if latest and latest not in timeline.known:
        session.note(f"{row.project}: {latest} is out, but the graph ends at {row.newest}.")
    for low, high in pairwise(timeline.lines):
        if low[0] == high[0] and high[1] > low[1] + 1:
            session.note(
                f"{row.project}: no notes between lines {line_name(low)} and {line_name(high)}."
            )
