"""Loads the known issues of a release line, with the changes that they name as their fix."""

from dataclasses import dataclass, field
from typing import NamedTuple

from relgraph.graph.model.versions import Line, Version
from relgraph.graph.rdf.vocabulary import Iri, number_of
from relgraph.queries.store.changes import Change, changes_of_landings
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of
from relgraph.queries.store.timeline import Timeline

_ISSUES = Query[tuple[Iri, Iri, str | None, str, str | None, Iri | None, str, int]]("known_issues")
_ISSUE = Query[tuple[Iri | None, str, str]]("known_issue")


class IssueText(NamedTuple):
    release: Version | None
    text: str
    source: str


@dataclass
class KnownIssue:
    release: Version
    text: str
    source: str
    fixed_in: Version | None
    prs: list[int] = field(default_factory=list)
    fixes: list[Change] = field(default_factory=list)


def load_known_issues(session: Session, timeline: Timeline, line: Line) -> list[KnownIssue]:
    rows = session.run_cached(_ISSUES, release=timeline.iris(timeline.lines.get(line, [])))
    prs = sorted({row[5] for row in rows if row[5]})
    changes = changes_of_landings(session, prs)
    issues: dict[Iri, KnownIssue] = {}
    for node, release, title, text, fixed_in, pr, file, place in sorted(
        rows, key=lambda row: (row[6], row[7], row[5] or "")
    ):
        said = f"{title}: {text}" if title else text
        issue = issues.setdefault(
            node,
            KnownIssue(
                version_of(release),
                said,
                f"{file}:{place}",
                version_of(fixed_in) if fixed_in else None,
            ),
        )
        if pr:
            issue.prs.append(number_of(pr))
            issue.fixes += [change for change in changes if issue.prs[-1] in change.prs]
    return list(issues.values())


def issue_text(session: Session, node: Iri) -> IssueText:
    release, text, source = session.run(_ISSUE, issue=[node])[0]
    return IssueText(version_of(release) if release else None, text, source)
