"""The vocabulary's terms, read from the ontology."""

from collections import defaultdict
from dataclasses import dataclass

import pyoxigraph

from relgraph.graph.rdf.vocabulary import ONTOLOGY, RG, local_name


@dataclass(frozen=True)
class Term:
    term: str
    # The classes that have this property; empty for a class.
    of: list[str]
    value: str | None
    meaning: str


def all_terms() -> list[Term]:
    facts: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for quad in pyoxigraph.parse(path=ONTOLOGY):
        subject, value = (getattr(part, "value", "") for part in (quad.subject, quad.object))
        facts[subject][local_name(quad.predicate.value)].append(value)
    return [
        Term(
            f"rg:{local_name(node)}",
            list(map(local_name, own["domainIncludes"])),
            next(map(local_name, own["range"]), None),
            own["comment"][0],
        )
        for node, own in facts.items()
        if node != RG
    ]
