"""Chooses the view for what was asked, and has pyvis write its page."""

from collections.abc import Sequence
from typing import Any

from relgraph.exports.html.pages import environment
from relgraph.exports.views.budget import check_budget
from relgraph.exports.views.family import family_scene
from relgraph.exports.views.layout import place
from relgraph.exports.views.neighbourhood import neighbourhood_scene
from relgraph.exports.views.overview import overview_scene
from relgraph.exports.views.scene import Scene
from relgraph.graph.errors import RelgraphError
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.engine.session import Session
from relgraph.queries.records.changes import changes_of_pr, load_changes
from relgraph.queries.records.filters import Filters, select
from relgraph.queries.records.matching import KINDS_WITH_CHANGES, changes_about, matching
from relgraph.queries.records.names import Entity, find, noun

_NEIGHBOURS = 16


def _changes_of(session: Session, entity: Entity, patterns: str = "") -> set[Iri]:
    if entity.kind == "Change":
        return {entity.iri}
    if entity.kind not in KINDS_WITH_CHANGES:
        raise RelgraphError(f"There is no view of a {noun(entity.kind)}; try `relgraph show`.")
    return set(changes_about(session, entity, patterns))


def scene_for(session: Session, names: Sequence[str | int], filters: Filters, budget: int) -> Scene:
    check_budget(budget)
    entities = [find(session, name, project=filters.get("project")) for name in names]
    homes = {entity.project for entity in entities} - {None}
    selection = select(session, filters, homes.pop() if len(homes) == 1 else None)
    if not entities and not any(value for name, value in filters.items() if name != "project"):
        return overview_scene(session, selection.sparql, budget)
    if len(entities) == 1 and entities[0].kind in ("PullRequest", "Change"):
        is_pr = entities[0].kind == "PullRequest"
        changes = (
            changes_of_pr(session, entities[0])
            if is_pr
            else load_changes(session, [entities[0].iri])
        )
        if len(changes) > 1:
            others = ", ".join(change.label for change in changes[1:])
            session.note(
                f"{entities[0].label} is also a pick of {others}, which has a view of its own."
            )
        return family_scene(session, changes[0])
    centres = {entity: _changes_of(session, entity, selection.sparql) for entity in entities}
    nodes = set().union(*centres.values()) if entities else set(matching(session, selection.sparql))
    if not nodes and not entities:
        raise RelgraphError("No change fits these filters, so there is nothing to draw.")
    title = ", ".join([*(entity.label for entity in entities), *selection.words])
    return neighbourhood_scene(session, title, nodes, centres, budget)


def neighbours(session: Session, name: str) -> dict[str, list[dict[str, object]]]:
    """What a click on a node adds to the explorer's graph."""
    entity = find(session, name)
    if entity.kind != "Change" and entity.kind not in KINDS_WITH_CHANGES:
        return {"nodes": [], "edges": []}
    nodes = _changes_of(session, entity)
    is_hub = entity.kind not in ("Change", "PullRequest")
    scene = neighbourhood_scene(
        session, "", nodes, {entity: nodes} if is_hub else {}, _NEIGHBOURS, hubs=not is_hub
    )
    return {
        "nodes": [{**node, "id": key} for key, node in scene.nodes.items()],
        "edges": scene.edges_as_json(),
    }


def write_view(session: Session, scene: Scene, **page: Any) -> str:
    from pyvis.network import Network

    if not scene.lanes:
        place(scene)
    scene.notes += session.notes
    network = Network(directed=True, cdn_resources="in_line")
    for key, node in scene.nodes.items():
        network.add_node(key, **node)
    # Network.add_edge searches all nodes for each edge.
    network.edges = scene.edges_as_json()
    # pyvis' own template calls a CDN and does not escape text.
    context = {"title": scene.title, "scene": scene, "sample": session.is_sample, **page}
    network.templateEnv = _Bound(context)
    return str(network.generate_html())


class _Bound:
    """Stands in for pyvis' template environment and template, and adds the page's own context."""

    def __init__(self, context: dict[str, Any]) -> None:
        self.context = context

    def get_template(self, _: str) -> "_Bound":
        return self

    def render(self, nodes: list[Any], edges: list[Any], **_: Any) -> str:
        return (
            environment().get_template("view.html").render(self.context, nodes=nodes, edges=edges)
        )
