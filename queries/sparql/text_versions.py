"""Spots a query that compares or sorts versions as text, in which 1.9 comes after 1.28."""

import re
from collections.abc import Iterator
from itertools import pairwise

from relgraph.graph.rdf.vocabulary import RG
from relgraph.queries.sparql.tokens import Token, iri_of, prefixes_in

_OF_LINES = ("line", "inLine", "introducedIn", "deprecatedIn", "lockedIn", "removedIn")
_OF_VERSIONS = ("version", "since", "regressionSince", "firstVersion", "lastVersion", "fixedIn")
_PROPERTIES = {RG + name for name in (*_OF_LINES, *_OF_VERSIONS, "effectiveIn")}
_VERSION = re.compile(r"""["']v?\d+\.\d+(?:\.\d\S*)?["']""")
_COMPARISONS = ("<", "<=", ">", ">=")
# These keep a text's order. Any other function may make a number of it.
_KEEP_ORDER = ("ASC", "DESC", "STR", "MIN", "MAX", "SAMPLE")


def advice_on_versions(tokens: list[Token]) -> str | None:
    tokens = _without_wrappers(tokens)
    texts = _variables_of_versions(tokens)

    def is_version(token: Token) -> bool:
        is_variable = token.kind == "variable"
        return token.text[1:] in texts if is_variable else bool(_VERSION.fullmatch(token.text))

    if not (found := next(filter(is_version, _ordered(tokens)), None)):
        return None
    return (
        f"{found.text[:60]} is text, so 1.9 counts as later than 1.28. To compare or sort lines, "
        "use rg:lineNumber of a release or a milestone, which is 1028 for 1.28. For versions, use "
        "a release's rg:rank."
    )


def _without_wrappers(tokens: list[Token]) -> list[Token]:
    """`DESC(STR(?line))` becomes `?line`, and `MAX(?line)` becomes `MAX ?line`."""
    kept: list[Token] = []
    for token in tokens:
        if token.text == ")" and kept[2:] and kept[-2].text == "(":
            name, _, inside = kept[-3:]
            if name.keyword in _KEEP_ORDER:
                kept[-3:] = [name, inside] if name.keyword in ("MIN", "MAX") else [inside]
                continue
        kept.append(token)
    return kept


def _variables_of_versions(tokens: list[Token]) -> set[str]:
    prefixes = prefixes_in(tokens)
    found = {
        value.text[1:]
        for name, value in pairwise(tokens)
        if value.kind == "variable" and iri_of(name, prefixes) in _PROPERTIES
    }
    return found | {
        alias.text[1:]
        for source, word, alias in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if word.keyword == "AS" and source.kind == "variable" and source.text[1:] in found
    }


def _ordered(tokens: list[Token]) -> Iterator[Token]:
    """The operands of comparisons, of MIN and MAX, and the keys of ORDER BY."""
    # How many brackets are open, within an ORDER BY.
    depth: int | None = None
    for before, token, after in zip(tokens, tokens[1:], [*tokens[2:], None], strict=False):
        if token.text in _COMPARISONS and after:
            yield from (before, after)
        elif before.keyword in ("MIN", "MAX"):
            yield token
        elif (before.keyword, token.keyword) == ("ORDER", "BY"):
            depth = 0
        elif token.text == "}" or token.keyword in ("LIMIT", "OFFSET", "VALUES"):
            depth = None
        elif depth is not None:
            depth += (token.text == "(") - (token.text == ")")
            if not depth:
                yield token
