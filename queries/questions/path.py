"""How two entities are connected."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated

from relgraph.graph.rdf.vocabulary import GITHUB, Iri, local_name, project_of, term
from relgraph.graph.storage.lookups import Lookups
from relgraph.graph.text import counted
from relgraph.queries.engine.session import Query, Session
from relgraph.queries.questions.answer import ANSWERED, NOT_LISTED, Answer
from relgraph.queries.questions.declaration import question
from relgraph.queries.records.changes import load_changes
from relgraph.queries.records.filters import ProjectName
from relgraph.queries.records.matching import KINDS_WITH_CHANGES, changes_about
from relgraph.queries.records.names import describe, find
from relgraph.queries.records.typed_versions import find_project


def _links(tables: Lookups) -> Iterator[tuple[Iri, Iri, Iri]]:
    for kind, names in (
        ("change", ("originalAuthor", "sig", "component", "kep", "revertedBy")),
        ("entry", ("featureGate", "flag", "metric", "vulnerability")),
    ):
        for name, relation in zip(names, map(term, names), strict=True):
            yield from ((change, relation, node) for change, node in tables.pairs(kind, name))
    including = defaultdict(list)
    for change, pr in tables.pairs("change", "includes"):
        including[pr].append(change)
    for change, pr in tables.pairs("entry", "mentions"):
        yield from ((change, term("mentions"), node) for node in including[pr])


_LINKS = Query[tuple[Iri, Iri, Iri]](__file__, "path", _links)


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


@question(PathRow, "step relation type name links text", explain=(_LINKS,))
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
        for source, predicate, node in sorted(set(session.run(_LINKS)))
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
    entities = describe(session, nodes)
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
