"""Chooses the view for what was asked, and has pyvis write its page."""

from collections.abc import Sequence
from typing import Any

from relgraph.exports.pages import environment
from relgraph.exports.views.family import family_scene
from relgraph.exports.views.layout import place
from relgraph.exports.views.neighbourhood import neighbourhood_scene
from relgraph.exports.views.overview import overview_scene
from relgraph.exports.views.scene import Scene, check_budget
from relgraph.graph.errors import RelgraphError
from relgraph.graph.vocabulary import Iri
from relgraph.queries.changes import (
    KINDS_WITH_CHANGES,
    about,
    changes_of_pr,
    load_changes,
    matching,
)
from relgraph.queries.filters import Filters, select
from relgraph.queries.names import Thing, find, noun
from relgraph.queries.session import Session

_NEIGHBOURS = 16


def _changes_of(session: Session, thing: Thing, patterns: str = "") -> set[Iri]:
    if thing.kind == "Change":
        return {thing.iri}
    if thing.kind not in KINDS_WITH_CHANGES:
        raise RelgraphError(f"There is no view of a {noun(thing.kind)}; try `relgraph show`.")
    return set(matching(session, about(thing) + patterns))


def scene_for(session: Session, names: Sequence[str | int], filters: Filters, budget: int) -> Scene:
    check_budget(budget)
    things = [find(session, name, project=filters.get("project")) for name in names]
    homes = {thing.project for thing in things} - {None}
    selection = select(session, filters, homes.pop() if len(homes) == 1 else None)
    if not things and not any(value for name, value in filters.items() if name != "project"):
        return overview_scene(session, selection.sparql, budget)
    if len(things) == 1 and things[0].kind in ("PullRequest", "Change"):
        is_pr = things[0].kind == "PullRequest"
        changes = (
            changes_of_pr(session, things[0]) if is_pr else load_changes(session, [things[0].iri])
        )
        if len(changes) > 1:
            others = ", ".join(change.label for change in changes[1:])
            session.note(
                f"{things[0].label} is also a pick of {others}, which has a view of its own."
            )
        return family_scene(session, changes[0])
    centres = {thing: _changes_of(session, thing, selection.sparql) for thing in things}
    nodes = set().union(*centres.values()) if things else set(matching(session, selection.sparql))
    if not nodes and not things:
        raise RelgraphError("No change fits these filters, so there is nothing to draw.")
    title = ", ".join([*(thing.label for thing in things), *selection.words])
    return neighbourhood_scene(session, title, nodes, centres, budget)


def neighbours(session: Session, name: str) -> dict[str, Any]:
    """What a click on a node adds to the explorer's graph."""
    thing = find(session, name)
    if thing.kind != "Change" and thing.kind not in KINDS_WITH_CHANGES:
        return {"nodes": [], "edges": []}
    nodes = _changes_of(session, thing)
    is_hub = thing.kind not in ("Change", "PullRequest")
    scene = neighbourhood_scene(
        session, "", nodes, {thing: nodes} if is_hub else {}, _NEIGHBOURS, hubs=not is_hub
    )
    return {
        "nodes": [node | {"id": key} for key, node in scene.nodes.items()],
        "edges": list(scene.edges.values()),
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
    network.edges = list(scene.edges.values())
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
