"""Two tables of what questions read by the thousand: changes with their entries, and labels.

pyoxigraph looks up each term of each result on its own, which is ten times slower.
"""

import json
import sqlite3
from collections import defaultdict
from itertools import product

from relgraph.graph.storage.nodes import Node

# As the query `entries` gives them, after the change and the entry.
_ENTRY_COLUMNS = ("role", "release", "pullRequest", "evidence", "confidence", "backporter")
_UNREAD = {"type", "words", "area", "gitCommit", "ownCommit", "sourceFile", "sourceLine"}
# The properties that can be listed for the whole graph. An entry's are given to its change.
_PAIRED = {
    "change": "sig component originalAuthor kep includes revertedBy kind",
    "entry": "release featureGate flag metric vulnerability mentions author role",
}
_BATCH = 20_000
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class LookupWriter:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        connection.execute("CREATE TABLE nodes (kind TEXT, change TEXT, iri TEXT, node TEXT)")
        connection.execute("CREATE TABLE pairs (kind TEXT, property TEXT, pairs TEXT)")
        self._nodes: list[tuple[str, str, str, str]] = []
        # For each kind and property, the changes that have each value.
        self._pairs: dict[tuple[str, str], dict[object, dict[str, None]]] = defaultdict(dict)

    def add(self, node: Node) -> None:
        if node.kind not in _PAIRED:
            return
        facts = node.links | node.values
        for change in facts.get("change", ()) if node.kind == "entry" else [node.iri]:
            if node.kind == "entry":
                columns = product(*(facts.get(name, [None]) for name in _ENTRY_COLUMNS))
                rows = [[change, node.iri, *row] for row in columns]
            else:
                rows = [
                    [
                        change,
                        *({k: v for k, v in part.items() if k not in _UNREAD} for part in node[2:]),
                    ]
                ]
            self._nodes += [(node.kind, change, node.iri, _encode(row)) for row in rows]
            for name in _PAIRED[node.kind].split():
                for value in facts.get(name, ()):
                    self._pairs[node.kind, name].setdefault(value, {})[change] = None
        if len(self._nodes) > _BATCH:
            self._flush()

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
        self._connection.execute("CREATE INDEX by_change ON nodes (kind, change)")
        self._connection.execute("CREATE INDEX by_property ON pairs (kind, property)")
