"""The question itself: a row for each version, the worst first."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from os import PathLike, fspath
from typing import Annotated, NamedTuple

from relgraph.graph.model.versions import Version, line_name
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import excerpt
from relgraph.queries.answers.answer import ANSWERED, CANNOT_TELL, Answer, Table
from relgraph.queries.answers.declaration import question
from relgraph.queries.answers.parameters import LOCAL
from relgraph.queries.evidence.target import targets_of
from relgraph.queries.questions.status import headline
from relgraph.queries.questions.status.details import TABLES, in_brief, side_tables
from relgraph.queries.questions.status.fleet import (
    MOST_MEMBERS,
    Member,
    cluster_members,
    read_fleet,
    typed_members,
)
from relgraph.queries.questions.status.standing import NEEDS_A_PATCH, Standing
from relgraph.queries.store.filters import ProjectName
from relgraph.queries.store.ranges import first_day_of
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import Timeline
from relgraph.queries.store.typed_versions import (
    VENDORS_PATCH,
    find_project,
    one_version,
    require_version,
    timeline_for,
)

_SHOWN = "name version supported end_of_life patch next cves regressions reason"
_WORST_FIRST = (NEEDS_A_PATCH, CANNOT_TELL, ANSWERED)


@dataclass(frozen=True, kw_only=True)
class StatusRow:
    name: str | None
    version: str
    supported: bool | None = None
    end_of_life: str | None = None
    # The patch to take, which is the version itself if no later one does better.
    patch: str | None = None
    # The patch to land on in the next minor version.
    next: str | None = None
    # How many affect it, whether its line fixes them or not.
    cves: int | None = None
    regressions: int | None = None
    # The exit status of this version alone, and why the graph cannot tell, if it cannot.
    status: int = CANNOT_TELL
    reason: str | None = None
    project: str | None = None


class _Read(NamedTuple):
    timeline: Timeline
    version: Version
    is_whole_line: bool


@question(StatusRow, _SHOWN, tables=TABLES, has_brief=True)
def status(
    session: Session,
    *version: Annotated[str | Sequence[str], "A version, or NAME=VERSION for each of a fleet."],
    fleet: Annotated[
        str | PathLike[str] | None, "A CSV file with a name and a version in each row.", LOCAL
    ] = None,
    cluster: Annotated[
        bool, "Ask kubectl for the server's and the nodes' versions.", LOCAL
    ] = False,
    context: Annotated[str | None, "With --cluster, this context of the kubeconfig.", LOCAL] = None,
    since: Annotated[
        str | None, "Only the releases, CVEs and regressions from this date on."
    ] = None,
    project: ProjectName = None,
) -> Answer[StatusRow]:
    """Tell which patch a version should take, what that fixes, and what stays open.

    Exits with 1 if a later patch of its line fixes a CVE or regression that affects it, else 2 if
    the graph cannot tell, else 0. Of a fleet, the worst counts.

    >>> [(row.name, row.patch) for row in graph.status("prod=v1.29.6-eks-a1b2c3")]
    [('prod', 'v1.29.13')]
    """
    session.require_format(2, "regressions")
    members = _members(version, fleet, cluster, context)
    project = find_project(session, project)
    saved = {one.version for one in members if one.place}
    read = {
        text: _read(session, text, project, len(members) == 1, text in saved)
        for text in dict.fromkeys(one.version for one in members)
    }
    if (
        len(members) == 1
        and not fleet
        and isinstance(error := read[members[0].version], RelgraphError)
    ):
        raise error
    known = {(one.timeline, one.version) for one in read.values() if isinstance(one, _Read)}
    timelines = sorted({timeline for timeline, _ in known}, key=lambda one: one.project)
    day = first_day_of(since, timelines) if since else None
    standing = cache(
        lambda timeline, one: Standing(targets_of(session, timeline.project), one, day)
    )
    # The lowest of a line works out all its later patches too.
    standings = [standing(*key) for key in sorted(known, key=lambda key: (key[0].project, key[1]))]
    rows = [_row(one, read[one.version], standing) for one in members]
    rows.sort(key=_badness)
    tables = side_tables(standings)
    _note_limits(session, members, rows, standings)
    if len(rows) == 1 and standings:
        lines = headline.of_a_version(standings[0], rows[0].name, tables)
        if standings[0].target and (doubt := rows[0].reason or standings[0].doubt):
            lines.insert(2, f"Cannot rule out that more is needed: {doubt}.")
        brief = [in_brief(table) for name, table in tables.items() if name != "releases" or day]
    else:
        unsupported = sum(row.supported is False for row in rows)
        lines = headline.of_a_fleet([row.status for row in rows], unsupported, day)
        brief = [Table(StatusRow, rows, shown=tuple(_SHOWN.split()))]
    lines += [headline.age_of(one, len(session.projects) > 1) for one in timelines]
    return Answer(rows, "\n".join(filter(None, lines)), rows[0].status, tables, brief=brief)


def _members(
    given: Iterable[str | Sequence[str]],
    fleet: str | PathLike[str] | None,
    cluster: bool,
    context: str | None,
) -> list[Member]:
    if context is not None and not cluster:
        raise RelgraphError("--context goes with --cluster.")
    members = typed_members(
        text for one in given for text in ([one] if isinstance(one, str) else one)
    )
    members += read_fleet(fspath(fleet)) if fleet else []
    members += cluster_members(context) if cluster else []
    if not members:
        raise RelgraphError("Give a version, such as v1.29.3, or NAME=VERSION for each of a fleet.")
    if len(members) > MOST_MEMBERS:
        raise RelgraphError(f"A fleet can have up to {MOST_MEMBERS:,} versions.")
    return members


def _read(
    session: Session, text: str, project: str | None, is_alone: bool, is_saved: bool
) -> _Read | RelgraphError:
    """Of a fleet, a note for each vendor's version would bury the others."""
    try:
        if not text:
            raise RelgraphError("It has no version.")
        typed = require_version(text)
        timeline = timeline_for(session, [typed], project)
        major, minor = typed.version.line
        if is_saved and re.fullmatch(r"\d+\.[1-9]", text) and (major, minor * 10) in timeline.lines:
            raise RelgraphError(
                f"A spreadsheet saves {text}0 as {text}, so it could be either. Put a v first."
            )
        aside = session if is_alone else Session(session.backend)
        version = one_version(aside, typed, timeline)
    except RelgraphError as error:
        return error
    if not is_alone and any(VENDORS_PATCH in note for note in aside.notes):
        session.note(
            f"A vendor's version is read as the release that it is made from. {VENDORS_PATCH}"
        )
    return _Read(timeline, version, typed.is_line_of(timeline))


def _row(
    member: Member,
    read: _Read | RelgraphError,
    standing_of: Callable[[Timeline, Version], Standing],
) -> StatusRow:
    if isinstance(read, RelgraphError):
        reason = member.problem or str(read).rstrip(".")
        return StatusRow(name=member.name, version=member.version, reason=reason)
    standing = standing_of(read.timeline, read.version)
    target, problems = standing.target, standing.problems
    row = StatusRow(
        name=member.name,
        version=str(read.version),
        supported=standing.supported,
        end_of_life=standing.end_of_life,
        patch=str(target.release) if target else None,
        next=str(standing.next_release) if standing.next_release else None,
        cves=len(problems.cves) if target else None,
        regressions=len(problems.regressions) if target else None,
        status=standing.status,
        reason=standing.doubt if standing.status == CANNOT_TELL else None,
        project=read.timeline.project,
    )
    patches = standing.targets.patches_of(read.version.line) if read.is_whole_line else []
    if row.status == ANSWERED and any(
        standing_of(read.timeline, one).status == NEEDS_A_PATCH for one in patches
    ):
        reason = f"it depends on which patch of {line_name(read.version.line)} it is"
        return replace(row, status=CANNOT_TELL, reason=reason)
    return row


def _badness(row: StatusRow) -> tuple[object, ...]:
    counts = -(row.cves or 0), -(row.regressions or 0)
    return _WORST_FIRST.index(row.status), *counts, row.supported is not False


def _note_limits(
    session: Session, members: list[Member], rows: list[StatusRow], standings: list[Standing]
) -> None:
    unread = {(row.name, row.version): row.reason for row in rows if not row.project}
    for member in members:
        if reason := unread.get((member.name, member.version)):
            names = ", ".join(map(excerpt, filter(None, (member.name, member.place))))
            session.note(f"Not read{f' ({names})' * bool(names)}: {reason}.")
    if undated := sorted({cve.id for one in standings for cve in one.undated}):
        session.note(f"Left out, as they have no fix to date them by: {', '.join(undated)}.")
    if len(standings) == 1 and (count := len(standings[0].problems.doubts)):
        session.note(f"The sources cannot tell whether {count} more affect it; `cves` has those.")
    session.note(
        "No source names every CVE, and a regression is known only once its fix has a note."
    )
