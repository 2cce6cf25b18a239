"""Loads the known issues of a release line, with the changes that they name as their fix."""

from dataclasses import dataclass, field

from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.graph.versions import Line, Version
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.records.changes import OF_A_LANDING, Change, load_changes
from relgraph.queries.records.tags import version_of
from relgraph.queries.records.timeline import Timeline

_ISSUES = Query[tuple[Iri, Iri, str | None, str, str | None, Iri | None, str, int]](
    __file__, "known_issues"
)


@dataclass
class KnownProblem:
    release: Version
    text: str
    source: str
    fixed_in: Version | None
    prs: list[int] = field(default_factory=list)
    fixes: list[Change] = field(default_factory=list)


def load_known_issues(session: Session, timeline: Timeline, line: Line) -> list[KnownProblem]:
    rows = session.recall(_ISSUES, release=timeline.iris(timeline.lines.get(line, [])))
    prs = sorted({row[5] for row in rows if row[5]})
    changes = load_changes(session, (row[0] for row in session.run(OF_A_LANDING, node=prs)))
    issues: dict[Iri, KnownProblem] = {}
    for node, release, title, text, fixed_in, pr, file, place in sorted(
        rows, key=lambda row: (row[6], row[7], row[5] or "")
    ):
        said = f"{title}: {text}" if title else text
        issue = issues.setdefault(
            node,
            KnownProblem(
                version_of(release),
                said,
                f"{file}:{place}",
                version_of(fixed_in) if fixed_in else None,
            ),
        )
        if pr:
            issue.prs.append(int(local_name(pr)))
            issue.fixes += [change for change in changes if issue.prs[-1] in change.prs]
    return list(issues.values())
