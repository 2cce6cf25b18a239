"""Finds the place and the cause of a syntax error. Where it is not sure of one, it gives none.

The parser reports the furthest character that it looked at, which for a keyword is up to twenty
past the error. So the query is parsed again with wide gaps, and each repair is tried on it.
"""

import difflib
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import NamedTuple

from relgraph.queries.sparql.results import QueryError
from relgraph.queries.sparql.tokens import Token, prefixes_in, tokens_of

KEYWORDS = """
    SELECT WHERE FILTER OPTIONAL UNION MINUS VALUES BIND AS DISTINCT REDUCED GROUP ORDER BY HAVING
    LIMIT OFFSET ASC DESC PREFIX BASE ASK CONSTRUCT DESCRIBE FROM NAMED GRAPH EXISTS NOT IN UNDEF
    COUNT SUM MIN MAX AVG SAMPLE GROUP_CONCAT SEPARATOR CONTAINS CONCAT STR STRSTARTS STRENDS
    STRBEFORE STRAFTER STRLEN SUBSTR REGEX REPLACE LCASE UCASE BOUND IF COALESCE YEAR MONTH DAY
    NOW LANG DATATYPE IRI ISIRI ISLITERAL ISBLANK ABS ROUND CEIL FLOOR
""".split()  # noqa: SIM905
_INSTEAD = {"==": "=", "<>": "!=", "AND": "&&", "OR": "||", "NOT": "!", "&": "&&", "|": "||"}
_CLOSERS = {"{": "}", "(": ")", "[": "]"}
_GAP = " " * 24
_MOST_TOKENS = 5000

# The parser's message for a text, or None if it is valid.
Parser = Callable[[str], str | None]


class _Fault(NamedTuple):
    token: Token | None
    cause: str


def syntax_error(query: str, parse: Parser) -> QueryError:
    tokens = tokens_of(query)
    fault = _Finder(tokens, parse).find() if 0 < len(tokens) <= _MOST_TOKENS else None
    if not fault or not fault.token:
        return QueryError(f"The query is not valid SPARQL{f': {fault.cause}' if fault else ''}.")
    before = query[: fault.token.start].split("\n")
    line, column = len(before), len(before[-1]) + 1
    text = query.split("\n")[line - 1].rstrip("\r").replace("\t", " ")
    start = max(column - 70, 0)
    return QueryError(
        f"Syntax error at line {line}, column {column}: {fault.cause}\n"
        f"  {text[start : start + 100]}\n  {' ' * (column - 1 - start)}^",
        line,
        column,
    )


class _Finder:
    def __init__(self, tokens: list[Token], parse: Parser) -> None:
        self.tokens, self._parse = tokens, parse

    def find(self) -> _Fault | None:
        tokens = self.tokens
        for token in (one for one in tokens if one.kind == "unclosed"):
            return _Fault(token, "this string is never closed")
        place, message = self._failure([token.text for token in tokens])
        if not message:
            return None
        if place == len(tokens) or "The SELECT" in message:
            return self._of_the_whole(message)
        return self._at(place)

    def _failure(self, texts: list[str]) -> tuple[int, str | None]:
        """Which of these tokens the parser stops at, which may be their end, and its message."""
        spaced = [text.replace("\n", " ") + _GAP for text in texts]
        message = self._parse("".join(spaced))
        found = re.match(r"error at 1:(\d+)", message or "")
        offset = int(found[1]) - 1 if found else sum(map(len, spaced))
        return bisect_right(list(accumulate(map(len, spaced))), offset), message

    def _mends(self, place: int, *texts: str, reach: int = 1) -> bool:
        """Whether the parser gets `reach` tokens past this one, with these texts in its place."""
        own = [token.text for token in self.tokens]
        stop, message = self._failure([*own[:place], *texts, *own[place + 1 :]])
        return not message or stop >= min(place + len(texts) + reach, len(own) + len(texts) - 1)

    def _at(self, place: int) -> _Fault:
        tokens = self.tokens
        token, previous = tokens[place], tokens[max(place - 1, 0)]
        if bare := self._bare_value(place) or self._bare_value(max(place - 1, 0)):
            return bare
        prefix = token.text.partition(":")[0]
        if token.kind == "prefixed" and prefix not in prefixes_in(tokens):
            built_in = "rg, rdf, rdfs and xsd are built in"
            return _Fault(token, f"the prefix {prefix}: is not declared ({built_in})")
        if previous.keyword in ("LIMIT", "OFFSET") and not token.text.isdecimal():
            return _Fault(token, f"{previous.keyword} takes a whole number, such as 10")
        if (other := _INSTEAD.get(token.text.upper())) and self._mends(place, other):
            return _Fault(token, f"write {other} for {token.text}")
        if token.kind == "word" and (cause := self._of_a_word(place)):
            return _Fault(token, cause)
        if token.kind == "iri" and ":" not in token.text and self._mends(place, "<a:b>"):
            return _Fault(token, "an IRI must be whole, or a BASE must be given")
        if token.text == "," and self._mends(place):
            return _Fault(token, "no comma is wanted here")
        if token.text in "})]" and (opener := _unclosed(tokens[:place])):
            if _CLOSERS[opener.text] != token.text:
                return _Fault(opener, f"this {opener.text} is never closed")
        elif token.text in "})]":
            return _Fault(token, f"this {token.text} closes nothing")
        if tokens[max(place - 2, 0)].text == "," and self._mends(place - 2, ".", reach=4):
            return _Fault(tokens[place - 2], "a full stop ends a pattern, not a comma")
        for missing, name in (
            (".", "a full stop"),
            (";", "a semicolon"),
            ("BY", "BY"),
            ("}", "a }"),
        ):
            if place and self._mends(place, missing, token.text, reach=3):
                return _Fault(token, f"{name} is missing before this")
        if token.text == ")" and self._mends(place, "AS", "?_new", ")"):
            return _Fault(token, "a computed column needs a name: (… AS ?name)")
        return _Fault(token, f"{token.text[:30]} cannot stand here")

    def _bare_value(self, place: int) -> _Fault | None:
        """A name, version or address without its quotes or brackets, which makes several tokens."""
        tokens, first, last = self.tokens, place, place

        def joined(left: Token, right: Token) -> bool:
            return left.end == right.start and all(map(_is_bare, (left, right)))

        while first and joined(tokens[first - 1], tokens[first]):
            first -= 1
        while tokens[last + 1 :] and joined(tokens[last], tokens[last + 1]):
            last += 1
        last -= tokens[last].text == "."
        text = "".join(token.text for token in tokens[first : last + 1])
        if re.match(r"https?://|urn:\w+:", text):
            return _Fault(tokens[first], f"an IRI is written <{text[:80]}>")
        if first >= last or ":" in text:
            return None
        own = [token.text for token in tokens]
        stop, message = self._failure([*own[:first], '""', *own[last + 1 :]])
        is_mended = not message or stop > first + 2
        return _Fault(tokens[first], f'a text is written "{text[:80]}"') if is_mended else None

    def _of_a_word(self, place: int) -> str | None:
        word, after = self.tokens[place], self.tokens[place + 1 : place + 2]
        is_call = bool(after and after[0].text == "(")
        if word.keyword in KEYWORDS:
            named = is_call and self._mends(place, "(", word.text)
            return "a computed column is written (… AS ?name)" if named else None
        begun = [one for one in KEYWORDS if len(word.text) > 2 and one.startswith(word.keyword)]
        near = [*difflib.get_close_matches(word.keyword, KEYWORDS, 3, 0.7), *begun]
        texts = [token.text for token in self.tokens]
        reached = {
            one: self._failure([*texts[:place], one, *texts[place + 1 :]]) for one in near[:6]
        }
        best = max(reached, key=lambda one: (not reached[one][1], reached[one][0]), default=None)
        if best and (not reached[best][1] or reached[best][0] > place + 2):
            return f"{word.text} is no keyword; did you mean {best}?"
        if is_call:
            return f"there is no function {word.text}"
        if self._mends(place, "?name", reach=0):
            return (
                f'a variable is written ?{word.text}, a text "{word.text}", a term rg:{word.text}'
            )
        return None

    def _of_the_whole(self, message: str) -> _Fault | None:
        if opener := _unclosed(self.tokens):
            return _Fault(opener, f"this {opener.text} is never closed")
        if "variable that is unbound" in message:
            cause = "is selected, but neither in GROUP BY nor inside an aggregate such as SAMPLE"
            for token in _ungrouped(self.tokens):
                return _Fault(token, f"{token.text} {cause}")
            return _Fault(None, f"a variable {cause}")
        if "overrides an existing variable" in message:
            return _Fault(None, "AS gives a name that the pattern already uses")
        words = {token.keyword for token in self.tokens}
        if "SELECT * is not" in message and "GROUP" in words:
            return _Fault(None, "SELECT * does not go with GROUP BY")
        if "{" not in (token.text for token in self.tokens):
            return _Fault(None, "it has no pattern between { and }")
        return None


def _is_bare(token: Token) -> bool:
    return token.kind in ("word", "number", "prefixed") or token.text in ("-", ".", "/", "@")


def _unclosed(tokens: list[Token]) -> Token | None:
    opened: list[Token] = []
    for token in tokens:
        if token.text in _CLOSERS:
            opened.append(token)
        elif opened and token.text == _CLOSERS[opened[-1].text]:
            opened.pop()
    return opened[-1] if opened else None


def _ungrouped(tokens: list[Token]) -> Iterator[Token]:
    """The plainly selected variables of a SELECT that aggregates, which it does not group by."""
    for start in (place for place, token in enumerate(tokens) if token.keyword == "SELECT"):
        braces = brackets = 0
        selected, grouped, clause, aggregates = [], set(), "SELECT", False
        for token in tokens[start + 1 :]:
            braces += (token.text == "{") - (token.text == "}")
            brackets += (token.text == "(") - (token.text == ")")
            if braces < 0:
                break
            if braces or token.keyword in ("GROUP", "HAVING", "ORDER"):
                clause = token.keyword if not braces else "WHERE"
                aggregates |= clause == "GROUP"
            elif token.keyword in ("COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT"):
                aggregates = True
            elif token.kind == "variable" and clause == "SELECT" and not brackets:
                selected.append(token)
            elif token.kind == "variable" and clause == "GROUP":
                grouped.add(token.text)
        yield from (token for token in selected if aggregates and token.text not in grouped)
