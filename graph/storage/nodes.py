"""Reads stored N-Triples back as nodes, several times faster than a parser that makes terms.

It relies on how relgraph writes them: sorted, with single spaces, and with JSON's escapes.
"""

import json
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from relgraph.graph.rdf.vocabulary import GITHUB, XSD

_OWN = "urn:relgraph:"
_UNQUOTED = tuple(f"<{XSD}{name}> .\n" for name in ("integer", "decimal", "boolean"))
_read_text = json.JSONDecoder(strict=False).raw_decode


class Node(NamedTuple):
    # What its IRI says that it is: "change", "entry" and so on, or "github".
    kind: str
    iri: str
    # Its IRIs and its literals, by the local name of their property.
    links: dict[str, list[str]]
    values: dict[str, list[Any]]


def read_nodes(lines: Iterable[str], left_out: Collection[str]) -> Iterator[Node]:
    names: dict[str, str] = {}
    node, current = None, ""
    for line in lines:
        subject, predicate, term = line.split(" ", 2)
        if subject != current:
            if node:
                yield node
            current, iri = subject, subject[1:-1]
            kind = "github" if iri.startswith(GITHUB) else iri[len(_OWN) :].partition(":")[0]
            node = Node(kind, iri, {}, {}) if kind not in left_out else None
        if node:
            if predicate not in names:
                names[predicate] = predicate[:-1].replace("#", ":").rpartition(":")[2]
            if term[0] == "<":
                node.links.setdefault(names[predicate], []).append(term[1:-4])
            else:
                start = term.endswith(_UNQUOTED)
                node.values.setdefault(names[predicate], []).append(_read_text(term, start)[0])
    if node:
        yield node
