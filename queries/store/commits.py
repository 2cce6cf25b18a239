"""Finds a commit by its hash."""

import re
from typing import NamedTuple

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import GITHUB, Iri, number_of, project_of
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.store.changes import Change, changes_of_landings
from relgraph.queries.store.names import UnknownNameError
from relgraph.queries.store.query import Query
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import git_histories, version_of

_BY_START = Query[tuple[Iri, str, bool | None]]("commit")
_BY_HASH = Query[tuple[Iri, str, bool | None]]("whole_commit")
_TYPED = re.compile(r"(?:https://github\.com/[\w./-]+/commits?/)?([0-9a-f]{7,64})", re.ASCII)
_WHOLE = (40, 64)


class FoundCommit(NamedTuple):
    hash: str
    project: str
    # The PR that it came with or is a copy from, and the changes of that.
    pr: int | None
    changes: list[Change]
    # For a commit that is in no change.
    first_releases: list[Version]
    # No later release has it: its tag is beside the branch.
    is_aside: bool


def typed_hash(text: str) -> str | None:
    found = _TYPED.fullmatch(text.strip().lower())
    return found[1] if found else None


def find_commit(session: Session, start: str, project: str | None) -> FoundCommit:
    if not git_histories(session):
        raise RelgraphError(f"'{start}' is a commit, and this graph was built without git.")
    rows = session.run(_BY_HASH, commit=[start]) if len(start) in _WHOLE else []
    rows = rows or session.run(_BY_START, start=[start])
    rows = sorted((r for r in rows if project in (None, _project(r[0]))), key=lambda r: r[:2])
    fitting = sorted({(commit, _project(holder)) for holder, commit, _ in rows})
    if not fitting:
        raise UnknownNameError(f"No branch or tag in the graph's history has a commit {start}.")
    if fitting[1:]:
        options = ", ".join(f"{commit[:14]} of {home}" for commit, home in fitting[:5])
        raise RelgraphError(f"Several commits begin with {start}: {options}.")
    holders = [row[0] for row in rows]
    prs = [holder for holder in holders if holder.startswith(GITHUB) and "/pull/" in holder]
    changes = changes_of_landings(session, prs or holders)
    releases = [version_of(one) for one in holders if one.startswith("urn:relgraph:release:")]
    number = number_of(prs[0]) if prs else None
    return FoundCommit(*fitting[0], number, changes, releases, any(row[2] for row in rows))


def _project(holder: Iri) -> str:
    if holder.startswith(GITHUB):
        return "/".join(holder.removeprefix(GITHUB).split("/")[:2])
    return project_of(holder)
