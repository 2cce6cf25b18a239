"""Chooses the view for what was asked."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from relgraph.exports.views.budget import DEFAULT_NODES, MOST_NODES, check_budget
from relgraph.exports.views.columns import arrange_by_time
from relgraph.exports.views.neighbourhood import add_neighbours, neighbourhood_scene
from relgraph.exports.views.overview import overview_scene
from relgraph.exports.views.scene import Scene
from relgraph.exports.views.view_filter import ViewFilter
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.sparql.results import Result
from relgraph.queries.store.changes import changes_of_pr, load_changes
from relgraph.queries.store.filters import NO_FILTERS, Filters, Selection, select
from relgraph.queries.store.matching import KINDS_WITH_CHANGES, changes_about, matching
from relgraph.queries.store.names import Entity, describe, find, noun
from relgraph.queries.store.session import Session


class ViewRequest(NamedTuple):
    """What to draw."""

    names: Sequence[str | int]
    filters: Filters
    budget: int = DEFAULT_NODES
    # The two versions of an upgrade.
    upgrade: Sequence[str] = ()
    network: bool = False
    # What a user's query gave.
    result: Result | None = None


def scene_for(
    session: Session,
    subject: ViewRequest,
    view_filter: ViewFilter | None = None,
    opened: Sequence[str] = (),
) -> Scene:
    """A served view has a filter, even if an empty one, and nodes that its reader opened."""
    check_budget(subject.budget)
    earlier_notes = list(session.notes)
    scene = _filtered(session, subject, view_filter, opened)
    if view_filter and view_filter.words and not scene.has_label(view_filter.words):
        # Find must never filter away the very node whose label was typed.
        notes, session.notes[:] = list(session.notes), earlier_notes
        whole = _filtered(session, subject, replace(view_filter, words=""), opened)
        if whole.has_label(view_filter.words):
            return whole
        session.notes[:] = notes
    return scene


def _filtered(
    session: Session, subject: ViewRequest, view_filter: ViewFilter | None, opened: Sequence[str]
) -> Scene:
    scene = _chosen(session, subject, view_filter)
    for name in opened if scene.layout in ("free", "timeline") else ():
        if len(scene.nodes) >= MOST_NODES:
            session.note(f"No more is added: a view has about {MOST_NODES} nodes at most.")
        elif name in scene.nodes:
            _open(session, scene, Iri(name), view_filter or ViewFilter())
    if scene.layout == "timeline":
        arrange_by_time(scene, view_filter.lines if view_filter else None)
    return scene


def _open(session: Session, scene: Scene, node: Iri, view_filter: ViewFilter) -> None:
    for entity in describe(session, [node]).values():
        if entity.kind in ("Change", *KINDS_WITH_CHANGES):
            add_neighbours(session, scene, entity, _changes_of(session, entity), view_filter)


def _changes_of(session: Session, entity: Entity, selection: Selection = NO_FILTERS) -> set[Iri]:
    if entity.kind == "Change":
        return {entity.iri}
    if entity.kind not in KINDS_WITH_CHANGES:
        raise RelgraphError(f"There is no view of a {noun(entity.kind)}; try `relgraph show`.")
    return set(changes_about(session, entity, selection))


def _chosen(session: Session, subject: ViewRequest, view_filter: ViewFilter | None) -> Scene:
    """Most views need slow imports of their own."""
    names, filters, budget = subject[:3]
    if subject.result:
        from relgraph.exports.views.constructed import constructed_scene

        return constructed_scene(session, subject.result, budget)
    if subject.upgrade:
        from relgraph.exports.views.upgrade import upgrade_scene

        if names or subject.network or len(subject.upgrade) != 2:
            raise RelgraphError("The view of an upgrade takes two versions, and filters only.")
        return upgrade_scene(session, subject.upgrade, filters, view_filter)
    entities = [find(session, name, project=filters.get("project")) for name in names]
    homes = {entity.project for entity in entities} - {None}
    selection = select(session, filters, homes.pop() if len(homes) == 1 else None)
    is_filtered = any(value for name, value in filters.items() if name != "project")
    only = entities[0] if len(entities) == 1 else None
    if subject.network:
        from relgraph.exports.views.collaboration import collaboration_scene

        if not only or only.kind not in ("Sig", "Component"):
            raise RelgraphError("A collaboration network is of one SIG or one component.")
        return collaboration_scene(session, only, selection, budget, view_filter)
    if not entities and not is_filtered:
        return overview_scene(session, selection, budget, view_filter)
    if only and only.kind in ("PullRequest", "Change"):
        return _family(session, only)
    if only and only.kind == "Vulnerability" and not is_filtered:
        from relgraph.exports.views.cve import cve_scene

        return cve_scene(session, only)
    centres = {entity: _changes_of(session, entity, selection) for entity in entities}
    nodes = set().union(*centres.values()) if entities else set(matching(session, selection))
    if not nodes and not entities:
        problem = "No change fits these filters, so there is nothing to draw."
        raise RelgraphError(" ".join([problem, *session.if_empty]))
    title = ", ".join([*(entity.label for entity in entities), *selection.words])
    return neighbourhood_scene(session, title, nodes, centres, budget, view_filter)


def _family(session: Session, thing: Entity) -> Scene:
    from relgraph.exports.views.family import family_scene

    is_pr = thing.kind == "PullRequest"
    change, *others = changes_of_pr(session, thing) if is_pr else load_changes(session, [thing.iri])
    if others:
        labels = ", ".join(other.label for other in others)
        session.note(
            f"{thing.label} is also a cherry-pick of {labels}, which has a view of its own."
        )
    return family_scene(session, change)
