"""Tables of the triples that questions read by the thousand, by node and by property.

pyoxigraph looks up each term of each result on its own, which is ten times slower.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, product
from typing import Any

from relgraph.graph.rdf.vocabulary import Iri, term
from relgraph.graph.storage.database import Database
from relgraph.graph.storage.nodes import Node

# For each kind of node, the property that leads to its owner, or None if it is found by itself.
OWNERS = {"change": None, "entry": "change", "release": "project", "dependency": "release"}
_ENTRY_FACTS = {
    *("role", "release", "pullRequest", "evidence", "confidence", "backporter"),
    *("regressionSince", "condition"),
}
# A node with a name is also kept as of the kind "named", and its class is its owner.
_NAME_FACTS = {"name", "login", "label", "project", "alias"}
_UNREAD = {"type", "words", "area", "gitCommit", "ownCommit", "sourceFile", "sourceLine"}
_LITERALS = ("kind", "bump", "fixesRegression", "role")
# The properties that can be listed for the whole graph. An entry's are given to its change.
_PAIRED = {
    "change": {
        *("sig", "component", "originalAuthor", "kep", "includes", "revertedBy"),
        *("kind", "bump", "fixesRegression"),
    },
    "entry": {
        *("release", "featureGate", "flag", "metric", "vulnerability", "mentions"),
        *("author", "role"),
    },
}
_BATCH = 20_000
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class LookupWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.execute("CREATE TABLE nodes (kind TEXT, owner TEXT, iri TEXT, node TEXT)")
        connection.execute("CREATE TABLE pairs (kind TEXT, property TEXT, pairs TEXT)")
        self._nodes: list[tuple[str, str, str, str]] = []
        # For each kind and property, the changes that have each value.
        self._pairs: dict[tuple[str, str], dict[object, dict[str, None]]] = defaultdict(dict)

    def add(self, node: Node) -> None:
        if "name" in node.values or "login" in node.values:
            for class_iri in node.links["type"]:
                self._keep("named", class_iri, node, _NAME_FACTS)
        if node.kind not in OWNERS:
            return
        relation = OWNERS[node.kind]
        kept = _ENTRY_FACTS if node.kind == "entry" else {*node.links, *node.values} - _UNREAD
        for owner in node.links.get(relation, ()) if relation else [node.iri]:
            self._keep(node.kind, owner, node, kept)
            for name in _PAIRED.get(node.kind, ()):
                for value in node.links.get(name) or node.values.get(name) or []:
                    self._pairs[node.kind, name].setdefault(value, {})[owner] = None
        if len(self._nodes) > _BATCH:
            self._flush()

    def _keep(self, kind: str, owner: str, node: Node, kept: set[str]) -> None:
        links, values = ({k: v for k, v in part.items() if k in kept} for part in node[2:])
        self._nodes.append((kind, owner, node.iri, _encode([owner, node.iri, links, values])))

    def _flush(self) -> None:
        self._connection.executemany("INSERT INTO nodes VALUES (?, ?, ?, ?)", self._nodes)
        self._connection.executemany(
            "INSERT INTO pairs VALUES (?, ?, ?)",
            (
                (*key, _encode([[k, [*v]] for k, v in own.items()]))
                for key, own in self._pairs.items()
            ),
        )
        self._nodes, self._pairs = [], defaultdict(dict)

    def finish(self) -> None:
        self._flush()
        self._connection.execute("CREATE INDEX by_owner ON nodes (kind, owner)")
        self._connection.execute("CREATE INDEX by_property ON pairs (kind, property)")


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
        assert name in _PAIRED[kind]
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
