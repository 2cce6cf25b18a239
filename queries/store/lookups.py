"""Reads the index's lookup tables, which give some queries' rows much faster than SPARQL."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, product
from typing import Any

from relgraph.graph.rdf.vocabulary import Iri, term
from relgraph.graph.storage.database import Database

_LITERALS = ("kind", "bump", "fixesRegression", "role")


class Lookups:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._changes: dict[tuple[str, str], Mapping[Any, Set[str]]] = {}

    def facts(
        self, kind: str, owners: Iterable[Iri], having: str = ""
    ) -> Iterator[tuple[Iri, Iri, dict[str, Any]]]:
        """The owner, the node and its values by property, for each node of these owners.

        Nodes that lack the property `having` are not decoded.
        """
        source = "nodes WHERE kind = ? AND owner IN (SELECT value FROM json_each(?))"
        given = kind, [*owners], f'"{having}":' if having else ""
        found = self._database.gather("node", f"{source} AND instr(node, ?)", *given)
        for owner, node, links, values in found:
            for name, own in links.items():
                values[name] = [*map(Iri, own)]
            yield Iri(owner), Iri(node), values

    def rows(self, kind: str, owners: Iterable[Iri], properties: str) -> list[Any]:
        """As SPARQL gives the owner, the node and these properties, if each is OPTIONAL."""
        names = properties.split()
        return [
            (owner, node, *values)
            for owner, node, facts in self.facts(kind, owners)
            for values in product(*[facts.get(name, (None,)) for name in names])
        ]

    def logins(self, authors: list[Iri]) -> list[tuple[Iri, str]]:
        source = "nodes WHERE kind = 'named' AND owner = ? AND iri IN "
        source += "(SELECT value FROM json_each(?))"
        found = self._database.gather("node", source, term("Author"), authors)
        return [(Iri(node), login) for _, node, _, values in found for login in values["login"]]

    def nodes(self, kind: str) -> set[str]:
        return set(self._database.gather("json_quote(iri)", "nodes WHERE kind = ?", kind))

    def changes_by(self, kind: str, name: str) -> Mapping[Any, Set[str]]:
        """For each value of a property, the changes that have it, or whose entries do."""
        if (kind, name) not in self._changes:
            source = "pairs WHERE kind = ? AND property = ?"
            found: dict[Any, set[str]] = defaultdict(set)
            for value, changes in chain(*self._database.gather("pairs", source, kind, name)):
                found[value if name in _LITERALS else Iri(value)].update(changes)
            self._changes[kind, name] = dict(found)
        return self._changes[kind, name]

    def pairs(self, kind: str, name: str) -> list[tuple[Iri, Any]]:
        """The same, as rows of a change and a value."""
        by_value = self.changes_by(kind, name)
        return [(Iri(change), value) for value, own in by_value.items() for change in own]
