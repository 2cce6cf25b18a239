"""What shares changes with what."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Annotated, Unpack

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.text import counted
from relgraph.queries.answers.answer import Answer
from relgraph.queries.answers.declaration import question
from relgraph.queries.store.filters import Filters, Selection, select
from relgraph.queries.store.labels import (
    KINDS,
    RELATIONS,
    ancestors,
    bots,
    labels_by_change,
    origin_numbers,
)
from relgraph.queries.store.matching import WITH_SIGS, about, matching
from relgraph.queries.store.names import Entity, describe, find
from relgraph.queries.store.session import Session


@dataclass(frozen=True, kw_only=True)
class CollaboratorRow:
    type: str
    name: str
    changes: int
    # Each shared change counts 1, split among the other labels of that type on it.
    weight: float
    # The origin of each shared change, newest first.
    prs: list[int]
    iri: str


@question(
    CollaboratorRow, "name weight changes prs", group_by="type", preview=30, explain=(WITH_SIGS,)
)
def collaborators(
    session: Session,
    thing: Annotated[str, "A SIG, author or component."],
    *,
    among: Annotated[str | None, "What to list. Default: things of its own type.", *KINDS] = None,
    **filters: Unpack[Filters],
) -> Answer[CollaboratorRow]:
    """Rank the SIGs, authors or components that share changes with this one.

    >>> graph.collaborators("sig/node")[0].name
    'testing'
    """
    if among and among not in KINDS:
        raise RelgraphError(f"Collaborators are among: {', '.join(KINDS)}.")
    node = find(session, thing, KINDS.values(), filters.get("project"))
    selection = about(node, select(session, filters, node.project))
    total = len(matching(session, selection, WITH_SIGS))
    own_type = node.kind.lower()
    # A note nearly always has one author, so a person's company is in the areas that they share.
    types = (
        [among] if among else ["sig", "component", "author"] if own_type == "author" else [own_type]
    )
    rows = [row for kind in types for row in _partners(session, node, kind, selection)]
    session.note(
        "A change with n other labels adds 1/n to each, so that wide labelling counts less."
    )
    return Answer(rows, f"{node.label}: {counted(total, 'change')}.")


def _partners(
    session: Session, node: Entity, kind: str, selection: Selection
) -> list[CollaboratorRow]:
    parents = ancestors(session)
    excluded = {node.iri, *parents[node.iri], *bots(session)}
    excluded.update(part for part, above in parents.items() if node.iri in above)
    weights: dict[Iri, float] = defaultdict(float)
    shared: dict[Iri, list[Iri]] = defaultdict(list)
    for change, labels in labels_by_change(session, RELATIONS[kind], selection).items():
        others = [label for label in labels if label not in excluded]
        for other in others:
            weights[other] += 1 / len(others)
            shared[other].append(change)
    names = describe(session, weights)
    rows = [
        CollaboratorRow(
            type=kind,
            name=names[other].name,
            changes=len(shared[other]),
            weight=round(weight, 2),
            prs=origin_numbers(shared[other]),
            iri=other,
        )
        for other, weight in weights.items()
    ]
    return sorted(rows, key=lambda row: (-row.weight, -row.changes, row.iri))
