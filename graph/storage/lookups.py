"""Tables of the triples that questions read by the thousand, by node and by property.

pyoxigraph looks up each term of each result on its own, which is ten times slower.
"""

import json
import sqlite3
from collections import defaultdict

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
