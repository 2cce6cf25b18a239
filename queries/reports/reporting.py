"""Makes the report that was asked for: of one subject, or a ranking of all."""

import re
from os import PathLike, fspath

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import excerpt, joined
from relgraph.queries.reports.figures import Ranking, Report
from relgraph.queries.reports.impact import impact_report
from relgraph.queries.reports.periods import find_period
from relgraph.queries.reports.ranking import rank_all, rank_teams
from relgraph.queries.reports.subject import Subject
from relgraph.queries.reports.teams import find_people, note_lacking, read_teams
from relgraph.queries.store.labels import KINDS
from relgraph.queries.store.names import Entity, UnknownNameError, find
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import find_project

_MOST_NAMED = 4


def make_report(
    session: Session,
    kind: str,
    name: str | None,
    since: str | None,
    until: str | None,
    year: int | None,
    project: str | None,
    teams_file: str | PathLike[str] | None = None,
    is_whole: bool = True,
) -> Report | Ranking:
    """Without `is_whole`, a report has only the figures that its short form shows."""
    if kind not in (*KINDS, "team"):
        raise RelgraphError(f"A report is of one of: {', '.join(KINDS)}, team.")
    if (kind == "team") != bool(teams_file):
        raise RelgraphError("A team's report goes with --teams FILE. Or name authors, as a,b,c.")
    teams = read_teams(session, fspath(teams_file)) if teams_file else {}
    label, members = _named(session, kind, name, teams, project) if name else ("", [])
    home = members[0].project if members else None
    project = home or find_project(session, project)
    period = find_period(session, since, until, year, project)
    if members:
        return impact_report(Subject(session, kind, label, members, project), period, is_whole)
    if teams:
        return rank_teams(session, teams, period, project)
    return rank_all(session, kind, period, project)


def _named(
    session: Session, kind: str, name: str, teams: dict[str, list[str]], project: str | None
) -> tuple[str, list[Entity]]:
    if teams:
        wanted = " ".join(name.split()).casefold()
        if not (team := next((one for one in teams if one.casefold() == wanted), None)):
            known = excerpt(", ".join(teams), 300)
            raise UnknownNameError(f"The file has no team '{excerpt(name)}'. It has: {known}.")
        return team, _people(session, teams[team])
    logins = list(filter(None, re.split(r"[,;\s]+", name)))
    if kind != "author" or not logins or (len(logins) == 1 and "," not in name):
        entity = find(session, name, [KINDS[kind]], project)
        return entity.label, [entity]
    people = _people(session, logins)
    names = [one.label for one in people]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} others"]
    return joined(names), people


def _people(session: Session, logins: list[str]) -> list[Entity]:
    people, lacking = find_people(session, logins)
    if not people:
        raise UnknownNameError(
            f"No note in the graph credits any of: {excerpt(', '.join(logins))}."
        )
    note_lacking(session, lacking)
    return people
