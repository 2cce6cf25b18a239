"""The triples that a CONSTRUCT or DESCRIBE query gives, as a view."""

from collections import Counter

from relgraph.exports.tabular import cells
from relgraph.exports.views.scene import Scene, entity_node
from relgraph.graph.rdf.vocabulary import RDF, Iri, local_name
from relgraph.graph.support.errors import RelgraphError
from relgraph.queries.sparql.results import Result
from relgraph.queries.store.changes import load_changes
from relgraph.queries.store.names import Entity, describe
from relgraph.queries.store.session import Session


def constructed_scene(session: Session, result: Result, budget: int) -> Scene:
    triples = _triples(result)
    links = [(s, p, o) for s, p, o in triples if isinstance(o, Iri) and p != RDF + "type"]
    degree = Counter(node for s, _, o in links for node in (s, o))
    degree.update({subject: 0 for subject, _, _ in triples})
    if not degree:
        raise RelgraphError("The query gave no nodes to draw.")
    kept = _connected_first(links, degree, budget)
    scene = Scene("Query result", f"{len(kept):,} nodes from {len(triples):,} triples.")
    entities = describe(session, [node for node in kept if isinstance(node, Iri)])
    for node in sorted(kept):
        unknown = Entity("Other", Iri(""), "", local_name(node) or node)
        scene.nodes[node] = entity_node(entities.get(node, unknown), min(8 + degree[node] / 2, 20))
    for change in load_changes(
        session, (n for n, entity in entities.items() if entity.kind == "Change")
    ):
        scene.add_change(change)
    for subject, relation, value in triples:
        if subject in kept and isinstance(value, Iri) and value in kept:
            scene.connect(subject, value, arrows={"to": {"enabled": True, "scaleFactor": 0.5}})
            scene.nodes[subject]["facts"].append(
                [local_name(relation), scene.nodes[value]["label"]]
            )
        elif subject in kept and not isinstance(value, Iri):
            scene.nodes[subject]["facts"].append([local_name(relation), cells.display("", value)])
    if len(kept) < len(degree):
        session.note(
            f"Left out: {len(degree) - len(kept):,} of {len(degree):,} nodes, those with the "
            "fewest links."
        )
    return scene


def _triples(result: Result) -> list[tuple[Iri, str, object]]:
    """A SELECT is drawn with the first node of each row tied to the row's other values."""
    header, rows = result.table()
    if result.form == "graph":
        return [(Iri(subject), str(relation), value) for subject, relation, value in rows]
    triples: list[tuple[Iri, str, object]] = []
    for row in rows:
        if first := next((value for value in row if isinstance(value, Iri)), None):
            triples.append((first, RDF + "type", Iri("")))
            others = zip(header, row, strict=True)
            triples += [
                (first, name, value) for name, value in others if value not in (None, first)
            ]
    return list(dict.fromkeys(triples))


def _connected_first(
    links: list[tuple[Iri, str, Iri]], degree: Counter[Iri], budget: int
) -> set[Iri]:
    """Whole links, the best connected first: the busiest nodes alone may share no link at all."""
    kept: set[Iri] = set()
    pairs = sorted(
        {(s, o) for s, _, o in links},
        key=lambda pair: (-min(degree[pair[0]], degree[pair[1]]), pair),
    )
    for group in (*pairs, *((node,) for node in sorted(degree))):
        if len(kept) + len(set(group) - kept) <= budget:
            kept.update(group)
    return kept
