"""Fixes that were backported, and not to an older line that was still supported."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from relgraph.graph.model.versions import Line, Version, line_name
from relgraph.graph.support.text import counted
from relgraph.queries.evidence.applicability import Applicability
from relgraph.queries.evidence.containment import Evidence, Verdict
from relgraph.queries.evidence.losses import git_shows_missing
from relgraph.queries.store.changes import Change, ChangeRow
from relgraph.queries.store.end_of_life import had_ended
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline

_NAMED = 10


@dataclass(frozen=True, kw_only=True)
class DownwardRow(ChangeRow):
    # The older line that does not list it.
    line: str
    evidence: str
    # With git, whether it shows that the line lacks the fix.
    certain: bool | None
    unlisted: bool


def downward_gaps(
    session: Session, timeline: Timeline, changes: list[Change], wanted: Line | None
) -> list[DownwardRow]:
    """Newest line first, and in each those that came closest to it."""
    evidence = Evidence(session, timeline.project)
    due: dict[Version, dict[Change, Version]] = defaultdict(dict)
    for change in changes:
        # Each line has its own version of a dependency, and so its own bumps.
        if change.project == timeline.project and not change.bump and not change.reverted_by:
            for newest, patch in _skipped(session, timeline, change, wanted):
                due[newest][change] = patch
    applicability = Applicability(evidence, [one for own in due.values() for one in own])
    rows, never_had = [], {}
    for newest in sorted(due, reverse=True):
        patches = due[newest]
        verdicts = evidence.decide(list(patches), newest)
        latest_first = list(patches)[::-1]
        for change in sorted(latest_first, key=lambda one: patches[one].line):
            if verdicts[change].entry:
                continue
            if reason := applicability.why_not(change, newest):
                never_had[change] = reason
            else:
                rows.append(_row(timeline, change, verdicts[change], newest, patches[change]))
    _note_left_out(session, never_had, wanted)
    return rows


def _skipped(
    session: Session, timeline: Timeline, change: Change, wanted: Line | None
) -> Iterator[tuple[Version, Version]]:
    """The newest release of each line that could have taken it too, with its oldest backport."""
    patch = min(change.first_releases, default=None)
    if not patch or patch.on_main or (change.unlisted and not change.backported_to):
        return
    lines = timeline.known_lines if change.landings else timeline.lines
    for line in [wanted] if wanted else lines:
        if line not in lines or line >= patch.line:
            continue
        newest = timeline.newest(line) if change.landings else lines[line][-1]
        is_shown = (timeline.date(patch) and timeline.date(newest)) or change.prs
        if (
            is_shown
            and timeline.came_by(patch, newest, min(change.prs, default=0))
            and not had_ended(session, timeline.project, line, timeline.date(patch))
        ):
            yield newest, patch


def _row(
    timeline: Timeline, change: Change, verdict: Verdict, newest: Version, patch: Version
) -> DownwardRow:
    certain = git_shows_missing(change, verdict, newest)
    lack = f"the tag of {newest} lacks it" if certain else f"it is not listed up to {newest}"
    when = f" on {day}" if (day := timeline.date(patch)) else ""
    why = f"released in {patch}{when}, while {line_name(newest.line)} still had patches, but {lack}"
    return DownwardRow(
        **change.columns(),
        line=line_name(newest.line),
        evidence="; ".join(filter(None, [why, verdict.uncovered])),
        certain=certain if timeline.tags else None,
        unlisted=change.unlisted,
    )


def _note_left_out(session: Session, reasons: dict[Change, str], wanted: Line | None) -> None:
    if not reasons:
        return
    line = line_name(wanted) if wanted else "the older line"
    named = "; ".join(f"{one.label} ({why})" for one, why in list(reasons.items())[:_NAMED])
    more = "; and more" * (len(reasons) > _NAMED)
    told = f": {named}{more}" if wanted else ""
    session.note(f"Left out {counted(len(reasons), 'change')} for what {line} never had{told}.")
