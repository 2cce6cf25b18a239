"""Splits SPARQL into tokens, as far as is needed to tell code from text and comments."""

import re
from typing import NamedTuple

from relgraph.graph.rdf.vocabulary import PREFIXES

_NAME = r"(?:[\w%:-]|\\.|\.(?=[.]{0,9}[\w%:-]))*"
_TOKEN = re.compile(
    r"\s+|#.*"
    r'''|(?P<text>(?:"""(?:[^"\\]|\\.|"(?!""))*+"""|\'\'\'(?:[^'\\]|\\.|'(?!\'\'))*+\'\'\''''
    r"""|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')(?:@[A-Za-z0-9-]+)?)"""
    r"""|(?P<unclosed>["'].*)"""
    r"""|(?P<iri><[^<>"{}|^`\s]*+>)"""
    r"|(?P<variable>[?$]\w+)"
    r"|(?P<number>[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)"
    rf"|(?P<prefixed>(?:[^\W\d][\w.-]{{0,99}})?:{_NAME})"
    r"|(?P<word>\w+)"
    r"|(?P<sign>==|!=|<=|>=|&&|\|\||\^\^|.)"
)


class Token(NamedTuple):
    # The name of its group in the pattern above.
    kind: str
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def keyword(self) -> str:
        return self.text.upper() if self.kind == "word" else ""


def tokens_of(query: str) -> list[Token]:
    found = _TOKEN.finditer(query)
    return [Token(one.lastgroup, one[0], one.start()) for one in found if one.lastgroup]


def prefixes_in(tokens: list[Token]) -> dict[str, str]:
    declared = zip(tokens, tokens[1:], tokens[2:], strict=False)
    return PREFIXES | {
        name.text[:-1]: iri.text[1:-1] for word, name, iri in declared if word.keyword == "PREFIX"
    }


def iri_of(token: Token, prefixes: dict[str, str]) -> str | None:
    prefix, _, name = token.text.partition(":")
    if token.kind == "prefixed" and prefix in prefixes:
        return prefixes[prefix] + name
    return token.text[1:-1] if token.kind == "iri" else None
