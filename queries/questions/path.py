"""How two entities are connected."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

from relgraph.graph.rdf.vocabulary import GITHUB, Iri, local_name, project_of
from relgraph.graph.support.text import counted
from relgraph.queries.answers.answer import ANSWERED, NOT_LISTED, Answer
from relgraph.queries.answers.declaration import question
from relgraph.queries.store.changes import load_changes
from relgraph.queries.store.filters import ProjectName
from relgraph.queries.store.matching import KINDS_WITH_CHANGES, changes_about
from relgraph.queries.store.names import describe, find
from relgraph.queries.store.nodes import LINKS, links_of_changes
from relgraph.queries.store.session import Session
from relgraph.queries.store.typed_versions import find_project


@dataclass(frozen=True, kw_only=True)
class PathRow:
    step: int
    # How it is tied to the step before.
    relation: str | None
    type: str
    name: str
    # How many links the node has: the fewer, the more the connection says.
    links: int
    prs: list[int]
    text: str
    url: str | None
    iri: str


@question(PathRow, "step relation type name links text", explain=(LINKS,))
def path(
    session: Session,
    a: Annotated[str | int, "A PR, author, SIG, component, release, CVE or other name."],
    b: Annotated[str | int, "Another."],
    *,
    project: ProjectName = None,
) -> Answer[PathRow]:
    """Show how two things are connected, by the most specific links rather than through hubs.

    >>> [row.name for row in graph.path("@carlory", 125767)]
    ['@carlory', '#125767', '#125767']
    """
    import networkx as nx

    ends = [find(session, end, KINDS_WITH_CHANGES, project) for end in (a, b)]
    graph: nx.Graph[Iri] = nx.Graph()
    graph.add_nodes_from(end.iri for end in ends)
    home = find_project(session, project)
    graph.add_edges_from(
        (source, node, {"relation": predicate})
        for source, predicate, node in links_of_changes(session)
        if not home or home == project_of(source)
    )
    # PRs, releases and projects would connect everything, so they are only ever the ends.
    for end in ends:
        if end.kind in ("PullRequest", "Release", "Project"):
            relation = {"PullRequest": "includes"}.get(end.kind, end.kind.lower())
            changes = changes_about(session, end)
            graph.add_edges_from(((change, end.iri) for change in changes), relation=relation)
    costs = {node: math.log(1 + len(others)) ** 2 for node, others in graph.adjacency()}
    try:
        _, nodes = nx.bidirectional_dijkstra(
            graph, ends[0].iri, ends[1].iri, lambda one, other, _: costs[one] + costs[other]
        )
    except nx.NetworkXNoPath:
        return Answer(
            [], f"The notes do not connect {ends[0].label} and {ends[1].label}.", NOT_LISTED
        )
    entities = describe(session, nodes, whole=True)
    on_path = load_changes(session, (node for node in nodes if entities[node].kind == "Change"))
    details = {change.iri: change for change in on_path}
    relations = [None, *(local_name(graph.edges[pair]["relation"]) for pair in pairwise(nodes))]
    rows = []
    for step, (node, tie) in enumerate(zip(nodes, relations, strict=True)):
        change = details.get(node)
        rows.append(
            PathRow(
                step=step,
                relation=tie,
                type=entities[node].kind,
                name=change.label if change else entities[node].label,
                links=len(graph[node]),
                prs=change.prs if change else [],
                text=change.text if change else "",
                url=change.url if change else node if node.startswith(GITHUB) else None,
                iri=node,
            )
        )
    return Answer(
        rows, f"{ends[0].label} to {ends[1].label}: {counted(len(rows) - 1, 'step')}.", ANSWERED
    )
