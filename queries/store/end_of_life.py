"""When each line's support ends."""

import datetime

from relgraph.graph.model.versions import Line, Version, line_name, parse_line
from relgraph.graph.rdf.vocabulary import Iri, project_of
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session

_ENDS = Query[tuple[Iri, str, str]]("ends_of_life")


def ends_of_life(session: Session, project: str) -> dict[Line, str]:
    def load() -> dict[Line, str]:
        rows = session.run(_ENDS)
        return {parse_line(line): date for node, line, date in rows if project_of(node) == project}

    return session.cached((_ENDS, project), load)


def had_ended(session: Session, project: str, line: Line, day: str | None) -> bool:
    end = ends_of_life(session, project).get(line)
    return bool(end and day and end < day)


def note_support(session: Session, project: str, version: Version, kind: type[str] = str) -> None:
    if had_ended(session, project, version.line, datetime.date.today().isoformat()):
        line, end = line_name(version.line), ends_of_life(session, project)[version.line]
        session.note(kind(f"{line} is out of support: its end of life was {end}."))
