"""An author's, SIG's or component's position in the collaboration network."""

from collections import defaultdict

from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.queries.reports.figures import Count
from relgraph.queries.reports.periods import Period
from relgraph.queries.store.networks import ties as network_ties
from relgraph.queries.store.session import Session


def position(session: Session, kind: str, node: Iri, period: Period) -> dict[str, Count]:
    graph: dict[Iri, set[Iri]] = defaultdict(set)
    # The changes that tie each of its neighbours to it.
    ties: dict[Iri, list[Iri]] = {}
    edges = network_ties(session, kind, period.has)
    for (one, other), changes in edges.items():
        graph[one].add(other)
        graph[other].add(one)
        if node in (one, other):
            ties[other if one == node else one] = changes
    if node not in graph:
        return {}
    own = tuple(sorted({change for changes in ties.values() for change in changes}))
    partners = dict(graph)
    if kind == "author":
        partners = {
            person: set().union(*(graph[part] for part in graph[person])) - {person}
            for person in {person for person, _ in edges}
        }
        ties = {
            other: sorted({change for part in graph[other] & graph[node] for change in ties[part]})
            for other in partners[node]
        }
    order = sorted(ties, key=lambda other: (-len(ties[other]), other))
    ahead = sorted(
        (one for one in partners if len(partners[one]) > len(partners[node])),
        key=lambda one: (-len(partners[one]), one),
    )
    ranked = [(f"{local_name(one)} ({len(partners[one])} partners)", ()) for one in (*ahead, node)]
    return {
        "Direct partners": Count(
            len(order), own, tuple((local_name(one), tuple(sorted(ties[one]))) for one in order)
        ),
        "Rank by number of partners": Count(len(ranked), own, tuple(ranked)),
    }
