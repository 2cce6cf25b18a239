"""Reads the index's lookup tables, which give some queries' rows much faster than SPARQL."""

from collections import defaultdict
from collections.abc import Mapping, Set
from itertools import chain
from typing import Any

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.storage.database import Database

_LITERALS = ("kind", "role")


class Lookups:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._changes: dict[tuple[str, str], Mapping[Any, Set[str]]] = {}

    def _rows(self, kind: str, changes: list[Iri]) -> list[Any]:
        source = "nodes WHERE kind = ? AND change IN (SELECT value FROM json_each(?))"
        return self._database.gather("node", source, kind, changes)

    def facts(self, changes: list[Iri]) -> dict[Iri, dict[str, Any]]:
        """Each change's values, by property."""
        return {
            Iri(change): values | {name: [*map(Iri, own)] for name, own in links.items()}
            for change, links, values in self._rows("change", changes)
        }

    def entries(self, change: list[Iri]) -> list[Any]:
        """The rows of the query `entries`. Only what a later query binds has to be an `Iri`."""
        rows = self._rows("entry", change)
        return [(row[0], Iri(row[1]), *row[2:-1], row[-1] and Iri(row[-1])) for row in rows]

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
