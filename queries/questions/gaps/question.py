"""The question itself, in both directions."""

from dataclasses import dataclass
from typing import Annotated, Unpack

from relgraph.graph.model.versions import line_name
from relgraph.graph.support.text import counted, says_nothing
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, Answer, Table
from relgraph.queries.answers.declaration import question
from relgraph.queries.questions.gaps.downward import DownwardRow, downward_gaps
from relgraph.queries.questions.gaps.upward import upward_gaps
from relgraph.queries.store.changes import ChangeRow, load_changes
from relgraph.queries.store.filters import Filters, Unlisted, note_unlisted, select
from relgraph.queries.store.matching import CHERRY_PICKED, LISTED_IN_PATCHES, changes_in
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of
from relgraph.queries.store.typed_versions import require_version, timeline_for


@dataclass(frozen=True, kw_only=True)
class GapRow(ChangeRow):
    # The line that does not list it.
    line: str
    evidence: str
    # With git, whether it shows that the line lacks a fix that the main branch has.
    certain: bool | None
    # True for a PR with no note.
    unlisted: bool


@question(
    GapRow,
    "line prs releases certain text",
    preview=40,
    tables=("downward",),
    explain=(LISTED_IN_PATCHES,),
)
def gaps(
    session: Session,
    line: Annotated[str | None, "The line that may lack fixes, such as 1.29. Default: all."] = None,
    *,
    unlisted: Unlisted = False,
    **filters: Unpack[Filters],
) -> Answer[GapRow]:
    """Find fixes that skipped a line while it was maintained.

    The rows are those that an older line lists. Those that only newer lines got are in the side
    table `downward`.

    >>> graph.gaps("1.29").headline
    '0 possible gaps.'
    """
    typed = require_version(line) if line else None
    project = timeline_for(session, [typed], filters.get("project")).project if typed else None
    selection = select(session, filters, project)
    timelines = [
        timeline_of(session, name) for name in session.projects if selection.project in (None, name)
    ]
    wanted = typed.version.line if typed else None
    patches = [
        node
        for timeline in timelines
        for node in timeline.iris([v for v in timeline.known if not v.on_main and v.line != wanted])
    ]
    listed = changes_in(session, patches, selection, LISTED_IN_PATCHES)
    tagged = patches if any(timeline.tags for timeline in timelines) else []
    picked = changes_in(session, tagged, selection, CHERRY_PICKED)
    changes = load_changes(session, listed | picked)
    if wanted and wanted not in timelines[0].known_lines:
        unknown = f"Cannot tell: the graph has no notes for line {line_name(wanted)}."
        return Answer([], unknown, CANNOT_TELL, _side_tables([]))
    telling = [change for change in changes if not says_nothing(change.text)]
    found = [
        gap for timeline in timelines for gap in upward_gaps(session, timeline, telling, wanted)
    ]
    # Newest first, and those that the main branch has before those that may never have applied.
    found.sort(key=lambda gap: (gap[1].project, [-part for part in gap[0]], not gap[1].main_line))
    found.sort(key=lambda gap: not gap[3])
    below = [row for one in timelines for row in downward_gaps(session, one, telling, wanted)]
    no_note: set[str] = {gap[1].iri for gap in found if gap[1].unlisted}
    no_note.update(row.change for row in below if row.unlisted)
    note_unlisted(session, 0 if unlisted else len(no_note))
    below = [row for row in below if unlisted or not row.unlisted]
    rows = [
        GapRow(
            **change.columns(),
            line=line_name(lacking),
            evidence=why,
            certain=certain if tagged else None,
            unlisted=change.unlisted,
        )
        for lacking, change, why, certain in found
        if unlisted or not change.unlisted
    ]
    certain = sum(bool(row.certain) for row in rows)
    if certain:
        session.note("A line that git shows to lack a fix may never have had the bug.")
    if certain < len(rows) or not tagged:
        session.note(
            f"{'The others' if certain else 'These'} are candidates, not verdicts: the line "
            "may never have had the bug, or may have the fix with no note."
        )
    possible = counted(len(rows) - certain, "possible gap")
    headline = f"{counted(certain, 'gap')} that git shows, and {possible}" if tagged else possible
    headline += "."
    if below:
        older = line_name(wanted) if wanted else "an older line"
        fixes = counted(len({row.change for row in below}), "change")
        headline += f" {fixes} went to newer lines, and not to {older} while it was supported."
    return Answer(rows, headline, ANSWERED, _side_tables(below))


def _side_tables(rows: list[DownwardRow]) -> dict[str, Table]:
    shown = ("line", "prs", "releases", "certain", "text")
    return {
        "downward": Table(
            DownwardRow, rows, "Backported only to newer lines", shown, is_limited=True
        )
    }
