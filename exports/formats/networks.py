"""The networks that people study, as weighted networkx graphs."""

from collections import defaultdict

import networkx as nx

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.store.filters import Filters, select
from relgraph.queries.store.labels import RELATIONS, bots, labels_by_change
from relgraph.queries.store.matching import matching
from relgraph.queries.store.names import describe
from relgraph.queries.store.networks import people_ties, ties
from relgraph.queries.store.session import Session

_MEMBERS = {"authors": "author", "sigs": "sig", "authors-components": "author"}


def network_of(session: Session, name: str, filters: Filters) -> "nx.Graph[str]":
    if not (kind := _MEMBERS.get(name)):
        raise RelgraphError(f"A network is one of: {', '.join(_MEMBERS)}.")
    wanted = set(matching(session, select(session, filters)))
    tied = ties(session, kind, wanted.__contains__)
    work: dict[Iri, set[Iri]] = defaultdict(set)
    automated = bots(session)
    for change, members in labels_by_change(session, RELATIONS[kind]).items():
        for member in members if change in wanted else ():
            if member not in automated:
                work[member].add(change)
    weights: dict[tuple[Iri, Iri], float] = {pair: len(own) for pair, own in tied.items()}
    if name == "authors":
        topics = defaultdict(list)
        for person, component in tied:
            topics[person].append(component)
        weights = {pair: sum(own.values()) for pair, own in people_ties(topics).items()}
    elif name == "authors-components":
        for (_, component), changes in tied.items():
            work[component].update(changes)
    graph: nx.Graph[str] = nx.Graph()
    for node, entity in sorted(describe(session, work).items()):
        side = {"bipartite": int(entity.kind == "Component")} if "-" in name else {}
        graph.add_node(
            node, name=entity.name, type=entity.kind.lower(), changes=len(work[node]), **side
        )
    for pair, weight in sorted(weights.items()):
        graph.add_edge(*pair, weight=weight, distance=1 / weight)
    return graph
