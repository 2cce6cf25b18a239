"""RDF terms as Python values."""

import json
from collections.abc import Callable, Iterable
from typing import Any

from pyoxigraph import Literal, NamedNode, Triple

from relgraph.graph.rdf.vocabulary import XSD, Iri

# None is an unbound variable. An Iri is a str.
Value = str | int | float | bool | None
Row = tuple[Value, ...]

_NUMBERS: dict[str, Callable[[str], Value]] = {
    XSD + "integer": int,
    XSD + "int": int,
    XSD + "decimal": float,
    XSD + "double": float,
}


def _python_value(text: str, datatype: str | None) -> Value:
    if datatype == XSD + "boolean":
        return text in ("true", "1")
    try:
        return _NUMBERS[datatype](text) if datatype in _NUMBERS else text
    except ValueError:
        return text


def _json_value(term: dict[str, Any] | None) -> Value:
    if term is None:
        return None
    if term["type"] == "uri":
        return Iri(term["value"])
    return _python_value(str(term["value"]), term.get("datatype"))


def json_table(data: bytes) -> tuple[list[str], list[Row]]:
    """The column names and rows of W3C JSON results."""
    reply = json.loads(data)
    if "boolean" in reply:
        return ["answer"], [(reply["boolean"],)]
    names = reply["head"]["vars"]
    return names, [
        tuple(map(_json_value, map(row.get, names))) for row in reply["results"]["bindings"]
    ]


def _term_value(term: object) -> Value:
    if isinstance(term, Literal):
        return _python_value(term.value, term.datatype.value)
    if isinstance(term, NamedNode):
        return Iri(term.value)
    return None if term is None else str(term)


def row_of(terms: Iterable[object]) -> Row:
    return tuple(map(_term_value, terms))


def triple_rows(triples: Iterable[Triple]) -> list[Row]:
    return list(map(row_of, triples))
