"""One node, with its properties and neighbours."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated

from relgraph.graph.model.versions import Version
from relgraph.graph.rdf.vocabulary import GITHUB, Iri, project_of
from relgraph.queries.answers.answer import Answer
from relgraph.queries.answers.declaration import question
from relgraph.queries.answers.lifecycle import in_a_sentence, lifecycle_table, steps_of
from relgraph.queries.store.filters import ProjectName
from relgraph.queries.store.names import describe, find, noun
from relgraph.queries.store.nodes import EDGES, edges_of
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of

_NEIGHBOURS_OF_A_KIND = 25
_OF_A_PROJECT = ("Entry", "Change", "DependencyChange", "Advisory", "Release", "KnownIssue")
_HIDDEN = ("type", "words", "rank", "lineNumber", "highestNumber", "gitCommit", "ownCommit")


@dataclass(frozen=True)
class ShowRow:
    # "out" for the node's own properties, "in" for the nodes that point at it.
    direction: str
    relation: str
    type: str | None
    value: str
    iri: str | None
    url: str | None


@question(ShowRow, "direction relation type value", tables=("life",), explain=(EDGES,))
def show(
    session: Session,
    thing: Annotated[str | int, "A PR, author, SIG, component, release, CVE, other name, or IRI."],
    *,
    everything: Annotated[bool, "Give whole lists, not the newest 25 of each."] = False,
    project: ProjectName = None,
) -> Answer[ShowRow]:
    """Show what is known of a PR, release, CVE, person or other thing.

    Its rows, as in JSON and CSV, are the thing's properties and neighbours in the graph.

    >>> [row.value for row in graph.show(126044) if row.relation == "cherryPickOf"]
    ['#125767']
    """
    node = find(session, thing, project=project)
    edges = [edge for edge in edges_of(session, node.iri) if edge.relation not in _HIDDEN]
    edges.sort(key=lambda edge: _recency(edge.value), reverse=True)
    edges.sort(
        key=lambda edge: (
            edge.direction == "in",
            isinstance(edge.value, Iri),
            edge.relation,
            _family(edge.value),
        )
    )
    seen: Counter[tuple[str, str, str]] = Counter()
    kept = []
    for direction, relation, value in edges:
        seen[direction, relation, _family(value)] += 1
        if everything or seen[direction, relation, _family(value)] <= _NEIGHBOURS_OF_A_KIND:
            kept.append((direction, relation, value))
    for (_, relation, family), count in seen.items():
        if not everything and count > _NEIGHBOURS_OF_A_KIND:
            session.note(
                f"{relation}: {_NEIGHBOURS_OF_A_KIND} of {count:,} {family} nodes are shown."
            )
    labels = describe(
        session, {value for _, _, value in kept if isinstance(value, Iri)}, whole=True
    )
    rows = []
    for direction, relation, value in kept:
        other = labels.get(value) if isinstance(value, Iri) else None
        shown = (
            other.label if other else str(value).lower() if isinstance(value, bool) else str(value)
        )
        if other and other.kind in ("Entry", "DependencyChange"):
            shown = f"{other.iri.split('/')[-2]}: {shown}"
        if other and other.kind in _OF_A_PROJECT and len(session.projects) > 1:
            shown = f"{project_of(other.iri)} {shown}"
        kind, iri = (other.kind, other.iri) if other else (None, None)
        url = iri if iri and iri.startswith(GITHUB) else None
        rows.append(ShowRow(direction, relation, kind, shown, iri, url))
    lines = [f"{node.label} ({noun(node.kind)})", node.iri, *in_a_sentence(session, node)]
    lifecycle = lifecycle_table(steps_of(session, node), node.project)
    lifecycle = replace(lifecycle, unknown=session.lacks(2, "lifecycles"))
    return Answer(rows, "\n".join(lines), tables={"life": lifecycle})


def _family(value: object) -> str:
    """What sort of node a value is, as far as its IRI tells."""
    if not isinstance(value, Iri):
        return "text"
    return value.split(":")[2] if value.startswith("urn:") else "GitHub"


def _recency(value: object) -> tuple[Version | tuple[()], int, str]:
    parts = str(value).split("/")[-2:] if isinstance(value, Iri) else []
    version = next(filter(None, map(version_of, parts)), ())
    return version, int(parts[-1]) if parts and parts[-1].isdecimal() else 0, str(value)
