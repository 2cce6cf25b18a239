"""What the graph covers."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from relgraph.graph.projects import KUBERNETES, RUNNING
from relgraph.graph.rdf.vocabulary import GITHUB, Iri, project_iri, project_of
from relgraph.graph.storage.lookups import Lookups
from relgraph.graph.text import counted
from relgraph.graph.versions import line_name
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.questions.answer import Answer, Table
from relgraph.queries.questions.declaration import question
from relgraph.queries.records.filters import ProjectName
from relgraph.queries.records.tags import version_of
from relgraph.queries.records.timeline import Timeline, timeline_of
from relgraph.queries.records.typed_versions import find_project


def _note_counts(tables: Lookups, project: list[Iri]) -> list[tuple[str, int]]:
    name = project[0].removeprefix(GITHUB)
    own = {change for change in tables.nodes("change") if project_of(change) == name}
    roles = tables.changes_by("entry", "role")
    listed = own & set().union(*roles.values())

    def values(kind: str, relation: str) -> int:
        return sum(not listed.isdisjoint(of) for of in tables.changes_by(kind, relation).values())

    def having(relation: str) -> int:
        return len(own & set().union(*tables.changes_by("change", relation).values()))

    return [
        ("entries", sum(project_of(entry) == name for entry in tables.nodes("entry"))),
        ("changes", len(listed)),
        ("backported", len(listed & roles.get("backport", set()))),
        ("pull_requests", values("change", "includes")),
        ("authors", values("entry", "author")),
        ("with_sig", having("sig")),
        ("with_component", having("component")),
    ]


_COUNTS = Query[tuple[str, int]](__file__, "stats", _note_counts)
_OTHER_COUNTS = Query[tuple[str, int]](__file__, "stats_beside_notes")
_HISTORY = Query[tuple[str, str]](__file__, "project_history")
_LATEST = Query[tuple[str]](__file__, "latest_published")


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
    explain=(_COUNTS,),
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
        counts: Counter[str] = Counter()
        for query in (_COUNTS, _OTHER_COUNTS):
            counts.update(dict(session.run(query, project=[project_iri(name)])))
        history, evidence = next(
            iter(session.run(_HISTORY, project=[project_iri(name)])), (None, None)
        )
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
        _note_freshness(session, timeline, rows[-1])
    return Answer(rows, tables={"lines": Table(LineRow, lines, "The newest lines")})


def _note_freshness(session: Session, timeline: Timeline, row: StatsRow) -> None:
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
    for (latest,) in session.run(_LATEST, project=[project_iri(row.project)]):
        if version_of(latest) not in timeline.known:
            session.note(f"{row.project}: {latest} is out, but the graph ends at {row.newest}.")
    for low, high in pairwise(timeline.lines):
        if low[0] == high[0] and high[1] > low[1] + 1:
            session.note(
                f"{row.project}: no notes between lines {line_name(low)} and {line_name(high)}."
            )
