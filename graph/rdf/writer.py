"""Collects triples as lines of N-Triples: ten times faster than building term objects."""

import io
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from relgraph.graph.rdf.vocabulary import RDF, RDFS, RG, Iri, iri, literal, project_iri, term

_NAMESPACES = {"type": RDF, "label": RDFS}
_PATHS = {"FeatureGate": "gate", "Vulnerability": "cve"}
_COLLECTIONS = (set, list)
_PIECE = 2**22


@lru_cache(maxsize=2**16, typed=True)
def _statement(name: str, value: Hashable) -> str:
    """A line without its subject. Most recur thousands of times, and share one string."""
    return f"<{_NAMESPACES.get(name, RG)}{name}> {literal(value)} .\n"


def statements(kind: str | None, properties: Mapping[str, Any]) -> list[str]:
    made = [_statement("type", term(kind))] if kind else []
    for name, values in properties.items():
        if values is None:
            continue
        if isinstance(values, _COLLECTIONS):
            for value in values:
                made.append(_statement(name, value))
        else:
            made.append(_statement(name, values))
    return made


class Writer:
    def __init__(self) -> None:
        self._statements: dict[Iri, list[str]] = defaultdict(list)
        self._declared: set[Iri] = set()
        # Nodes whose details are written, where several sources could give them.
        self._described: set[tuple[Iri, str]] = set()

    def add(self, subject: Iri, kind: str | None = None, /, **properties: object) -> Iri:
        """State a node's class and properties. None is left out; a collection gives many values."""
        self._statements[subject] += statements(kind, properties)
        return subject

    def add_statements(self, subject: Iri, made: list[str]) -> None:
        """For what many nodes share."""
        self._statements[subject] += made

    def ntriples(self) -> Iterator[bytes]:
        """Every triple once, sorted, so that the same input gives the same bytes; in pieces."""
        # Its scattered strings would keep the memory of all the others from being given back.
        _statement.cache_clear()
        output = io.BytesIO()
        for subject in sorted(self._statements):
            start = f"<{subject}> "
            lines = sorted(set(self._statements.pop(subject)))
            output.write((start + start.join(lines)).encode())
            if output.tell() > _PIECE:
                yield output.getvalue()
                output = io.BytesIO()
        yield output.getvalue()

    def once(self, subject: Iri, kind: str, /, **properties: object) -> Iri:
        """Like `add`, for a node that many others name. The first description stands."""
        if subject not in self._declared:
            self._declared.add(subject)
            self.add(subject, kind, **properties)
        return subject

    def is_first(self, subject: Iri, details: str) -> bool:
        """Whether these details of a node are yet to be written. Ask once for each source."""
        is_new = (subject, details) not in self._described
        self._described.add((subject, details))
        return is_new

    def named(self, kind: str, name: str, project: str | None = None) -> Iri:
        """A node that is known by its name alone, within a project or across them."""
        node = iri(_PATHS.get(kind, kind.lower()), *filter(None, (project, name)))
        return self.once(node, kind, name=name, project=project and project_iri(project))
