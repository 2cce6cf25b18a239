"""Collects triples as lines of N-Triples: ten times faster than building term objects."""

from relgraph.graph.vocabulary import RDF, RDFS, RG, Iri, iri, literal, project_iri


class Writer:
    def __init__(self) -> None:
        self.lines: set[str] = set()
        self._declared: set[Iri] = set()
        # Nodes whose details are written, where several sources could give them.
        self.described: set[Iri] = set()

    def add(self, subject: Iri, kind: str | None = None, /, **properties: object) -> Iri:
        """State a node's class and properties. None is left out; a collection gives many values."""
        add = self.lines.add
        if kind:
            add(f"<{subject}> <{RDF}type> <{RG}{kind}> .\n")
        for name, values in properties.items():
            if values is None:
                continue
            start = f"<{subject}> <{RDFS if name == 'label' else RG}{name}> "
            if isinstance(values, set | list):
                for value in values:
                    add(f"{start}{literal(value)} .\n")
            else:
                add(f"{start}{literal(values)} .\n")
        return subject

    def once(self, subject: Iri, kind: str, /, **properties: object) -> Iri:
        """Like `add`, for a node that many others name. The first description stands."""
        if subject not in self._declared:
            self._declared.add(subject)
            self.add(subject, kind, **properties)
        return subject

    def named(self, kind: str, name: str, project: str | None = None) -> Iri:
        """A node that is known by its name alone, within a project or across them."""
        node = named_iri(kind, name, project)
        return self.once(node, kind, name=name, project=project and project_iri(project))


_PATHS = {"FeatureGate": "gate", "Vulnerability": "cve"}


def named_iri(kind: str, name: str, project: str | None = None) -> Iri:
    return iri(_PATHS.get(kind, kind.lower()), *filter(None, (project, name)))
