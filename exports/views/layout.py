"""Places nodes beforehand, the same way every time, so that the browser has no physics to run."""

import math

from relgraph.exports.views.scene import Scene

_SEED = 1
_ASPECT = 1.45
_AREA_PER_NODE = 7000
_CLEARANCE = 74


def place(scene: Scene) -> None:
    import networkx as nx
    import numpy as np

    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from(sorted(scene.nodes))
    for _, edge in sorted(scene.edges.items()):
        graph.add_edge(edge.source, edge.target, weight=0.15 if edge.style.get("faint") else 1)
    if len(graph) < 3:
        points = np.array([[0.0, 0.0], [220.0, 0.0]])[: len(graph)]
    else:
        found = nx.forceatlas2_layout(
            graph, max_iter=150 if len(graph) < 200 else 50, weight="weight", gravity=2, seed=_SEED
        )
        points = np.nan_to_num(np.array([found[node] for node in graph]))
        # Even out the distances from the middle, or a few stragglers would shrink all the rest.
        points -= np.sort(points, axis=0)[len(points) // 2]
        radius = np.linalg.norm(points, axis=1) + 1e-9
        even = np.sqrt((radius.argsort().argsort() + 0.5) / len(points))
        reach = math.sqrt(max(len(points), 25) * _AREA_PER_NODE / math.pi / _ASPECT)
        points = points / radius[:, None] * even[:, None] * [reach * _ASPECT, reach]
        for _ in range(40 if len(graph) < 200 else 12):
            apart = (points[:, None] - points[None]) / [_ASPECT, 1]
            distance = np.linalg.norm(apart, axis=2) + 1e-9
            push = np.clip(_CLEARANCE - distance, 0, None) / distance
            points += 0.4 * (apart * push[:, :, None]).sum(axis=1)
    for node, (x, y) in zip(graph, points, strict=True):
        scene.nodes[node] |= {"x": round(x), "y": round(y)}
