"""Has pyvis write a view's page."""

from typing import Any

from relgraph.exports.html.pages import environment
from relgraph.exports.html.wording import for_page
from relgraph.exports.views.layout import place
from relgraph.exports.views.scene import Scene
from relgraph.queries.store.session import Session


def scene_data(session: Session, scene: Scene) -> dict[str, Any]:
    if scene.layout == "free":
        place(scene)
    return scene.as_json() | {"notes": list(map(for_page, session.notes))}


def write_view(session: Session, scene: Scene, **page: Any) -> str:
    from pyvis.network import Network

    data = scene_data(session, scene)
    if page.get("site"):
        for node in scene.nodes.values():
            if address := "iri" in node and page["node_url"](node["iri"]):
                node["links"].insert(0, ["Its page", address])
    network = Network(directed=True, cdn_resources="in_line")
    for key, node in scene.nodes.items():
        network.add_node(key, **node)
    # Network.add_edge searches all nodes for each edge.
    network.edges = data["edges"]
    # pyvis' own template calls a CDN and does not escape text.
    context = {"title": scene.title, "sample": session.is_sample, **page}
    network.templateEnv = _Bound(data, context)
    return str(network.generate_html())


class _Bound:
    """Stands in for pyvis' template environment and template, and adds the page's own context."""

    def __init__(self, data: dict[str, Any], context: dict[str, Any]) -> None:
        self.data, self.context = data, context

    def get_template(self, _: str) -> "_Bound":
        return self

    def render(self, nodes: list[Any], edges: list[Any], **_: Any) -> str:
        scene = self.data | {"nodes": nodes, "edges": edges}
        return environment().get_template("view.html").render(self.context, scene=scene)
