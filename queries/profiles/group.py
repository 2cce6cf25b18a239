"""A component, SIG, author or project: a few figures, its activity, and its company."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from relgraph.graph.model.versions import Line, line_name
from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.queries.profiles.lists import ChangeList, ListFilter, change_list
from relgraph.queries.store.changes import RECENT_LINES, Change, load_changes, recent_changes
from relgraph.queries.store.labels import ancestors, bots, most_specific
from relgraph.queries.store.matching import changes_about
from relgraph.queries.store.names import Entity, describe
from relgraph.queries.store.session import Session
from relgraph.queries.store.timeline import timeline_of

_TOP = 8


class Partner(NamedTuple):
    """Another thing, and the changes that it shares: in the last lines, and in all."""

    entity: Entity
    recent: int
    changes: int


class GroupProfile(NamedTuple):
    figures: dict[str, int]
    # For each project and line, oldest first, the changes that the line lists.
    activity: dict[str, dict[str, int]]
    # By title: its experts, partners and parts.
    partners: dict[str, list[Partner]]
    # What it is a part of.
    above: list[Entity]
    changes: ChangeList


def group_profile(session: Session, thing: Entity, list_filter: ListFilter) -> GroupProfile:
    changes = load_changes(session, changes_about(session, thing))[::-1]
    projects = [name for name, _ in Counter(one.project for one in changes).most_common()]
    changes.sort(key=lambda change: projects.index(change.project))
    lines = {project: list(timeline_of(session, project).lines) for project in projects}
    recent = recent_changes(session, changes)
    parents = ancestors(session)
    left_out = {thing.iri, *parents[thing.iri], *bots(session)}

    def partners(labels: Callable[[Change], Iterable[Iri]]) -> list[Partner]:
        lately, ever = (
            Counter(node for change in own for node in labels(change) if node not in left_out)
            for own in (recent, changes)
        )
        top = sorted(ever, key=lambda node: (-lately[node], -ever[node], node))[:_TOP]
        entities = describe(session, top)
        return [Partner(entities[node], lately[node], ever[node]) for node in top]

    authors = {node for change in changes for node in change.author_iris} - left_out
    figures = {
        "Changes": len(changes),
        f"In the last {RECENT_LINES} lines": len(recent),
        "Backported": sum(bool(change.backported_to) for change in changes),
        "With action required": sum(change.action_required for change in changes),
    }
    titled = {
        "Co-authors" if thing.kind == "Author" else "Experts": partners(lambda c: c.author_iris),
        "Partner SIGs" if thing.kind == "Sig" else "SIGs": partners(lambda c: c.sigs),
        "Parts and partners" if thing.kind == "Component" else "Components": partners(
            lambda change: most_specific(change.components, parents)
        ),
    }
    if implied := sum(bool(one.component_evidence) for one in changes if thing.kind == "Component"):
        session.note(
            f"For {implied:,} of these changes, {local_name(thing.iri)} is implied, not named. "
            "Each one's page says by what."
        )
    return GroupProfile(
        figures | ({} if thing.kind == "Author" else {"Authors": len(authors)}),
        {project: _activity(changes, project, lines[project]) for project in projects},
        {title: own for title, own in titled.items() if own},
        list(describe(session, parents[thing.iri]).values()),
        change_list(session, changes, list_filter),
    )


def _activity(changes: list[Change], project: str, lines: list[Line]) -> dict[str, int]:
    own = (change for change in changes if change.project == project)
    counts = Counter(line for change in own for line in {one.line for one in change.releases})
    first = min(counts, default=None)
    return {line_name(line): counts[line] for line in lines if first and line >= first}
