"""Reads who is in which team, and finds those people in the graph."""

import re
from collections.abc import Iterable

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import clean, excerpt, slug
from relgraph.queries.store.names import Entity, entities_of_kinds
from relgraph.queries.store.session import Session

_LOGIN_TITLES = ("login", "github", "handle", "username", "user", "author", "member")
_TEAM_TITLES = ("team", "group", "squad", "company")
_PROFILE = re.compile(r"(?i)\A(?:(?:https?://)?github\.com/|@)|/\Z")
_LOGIN = re.compile(r"[\w.\[\]-]{1,60}")


def login_in(text: str) -> str:
    return _PROFILE.sub("", clean(text).strip())


def find_people(session: Session, logins: Iterable[str]) -> tuple[list[Entity], list[str]]:
    """Each once, and the logins that the graph lacks."""
    known = session.cached(
        find_people,
        lambda: {one.name.lower(): one for one in entities_of_kinds(session, ["Author"], None)},
    )
    asked = {login.lower(): login for login in map(login_in, logins) if login}
    lacking = [login for key, login in asked.items() if key not in known]
    return [known[key] for key in asked if key in known], lacking


def note_lacking(session: Session, logins: list[str]) -> None:
    if logins:
        names = ", ".join(f"@{excerpt(login, 60)}" for login in dict.fromkeys(logins))
        session.note(f"No note in the graph credits {names}.")


def read_teams(session: Session, path: str) -> dict[str, list[str]]:
    """Each team's logins. A team goes by the first spelling of its name."""
    from relgraph.graph.sources.spreadsheets import cell, readings_of

    shown, tables = readings_of(path)
    rows = max(tables, key=lambda own: sum(len(row) > 1 for _, row in own))
    start, logins, names = _columns(session, [row for _, row in rows], shown)
    teams: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    for line, row in rows[start:]:
        login, team = login_in(cell(row, logins)), cell(row, names)
        if team and _LOGIN.fullmatch(login):
            teams.setdefault(spellings.setdefault(team.casefold(), team), []).append(login)
        else:
            lack = "login" if team else "team"
            session.note(f"Not read, as it has no {lack}: {shown}:{line}.")
    if not teams:
        raise RelgraphError(f"{shown}: no row has both a login and a team.")
    return teams


def _columns(session: Session, rows: list[list[str]], shown: str) -> tuple[int, int, int]:
    """The first row of data, and the places of the login and the team. A title may be on top."""
    wide = [(n, row) for n, row in enumerate(rows) if sum(map(bool, row)) > 1]
    for start, row in wide[:3]:
        logins, teams = _titled(row, _LOGIN_TITLES), _titled(row, _TEAM_TITLES)
        if logins is not None and teams is not None and logins != teams:
            return start + 1, logins, teams
    if wide and all(not any(row[2:]) for _, row in wide):
        found = [len(find_people(session, (row[n] for _, row in wide))[0]) for n in (0, 1)]
        if found[0] != found[1]:
            place = found.index(max(found))
            return wide[0][0], place, 1 - place
    raise RelgraphError(f"{shown}: give it a header with the columns 'login' and 'team'.")


def _titled(row: list[str], titles: tuple[str, ...]) -> int | None:
    """Such as "Login" or "GitHub handle", and not a value such as "Storage team"."""
    words = [set(slug(one).split("-")) for one in row]
    allowed = {*titles, "name", "id", "account"}
    places = (
        n for title in titles for n, own in enumerate(words) if title in own and own <= allowed
    )
    return next(places, None)
