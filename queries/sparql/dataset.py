"""Lets one query work locally, where the graph is the default one, and on a store that names it."""

import re
from collections.abc import Sequence
from typing import NamedTuple


class Dataset(NamedTuple):
    """What a request by the SPARQL Protocol says beside its query."""

    base: str | None = None
    overrides_from: bool = False


AS_WRITTEN = Dataset()


def on_default_graph(query: str, names: Sequence[str], overrides_from: bool = False) -> str:
    """The query, with what it asks of the graph under any of its names asked of the default one."""
    if not re.search(r"(?i)from|(?<!rel)graph", query):
        return query
    # Every command imports this module, and few need that slow pattern.
    from relgraph.queries.sparql.tokens import iri_of, prefixes_in, tokens_of

    tokens = tokens_of(query)
    prefixes, edits, clauses = prefixes_in(tokens), [], []
    for word, named, after in zip(tokens, tokens[1:], [*tokens[2:], *tokens[-1:]], strict=False):
        if word.keyword == "FROM":
            source = after if named.keyword == "NAMED" else named
            clauses += [(word.start, source.end, iri)] if (iri := iri_of(source, prefixes)) else []
        elif word.keyword == "GRAPH" and after.text == "{":
            if named.kind == "variable":
                edits.append((word.start, named.end, f"VALUES {named.text} {{ <{names[0]}> }}"))
            elif iri_of(named, prefixes) in names:
                edits.append((word.start, named.end, " "))
    if overrides_from or any(iri in names for _, _, iri in clauses):
        edits += [(start, end, " ") for start, end, _ in clauses]
    pieces, done = [], 0
    for start, end, replacement in sorted(edits):
        pieces += [query[done:start], replacement]
        done = end
    return "".join([*pieces, query[done:]])
