"""Reads the `([#N](url), [@login](url)) [SIG …]` that closes a Kubernetes note, in every form."""

import re
from dataclasses import dataclass, field

from relgraph.graph.lexicon.people import LOGIN
from relgraph.graph.model.records import PrLink

_MAILED_URL = r"(?:\s<http[^\s<>]{1,200}>)?"
_TOKEN = re.compile(
    r"(?=[\[#@h])(?:"
    r"\[ ?#?(?P<label>\d{1,9})\]\( ?(?P<url>[^\s()]{1,200})\)"
    rf"|\[ ?@(?P<linked>{LOGIN})\s?\](?:\( ?[^\s()]{{0,200}}\)?)?"
    rf"|\[(?P<named>{LOGIN})\]\(https://github\.com/(?P=named)\)"
    r"|(?P<bare>https?://github\.com/[\w.-]{1,100}/[\w.-]{1,100}/pull/\d{1,9})"
    rf"|(?<![\w/&\[])#(?P<number>\d{{1,9}})\b{_MAILED_URL}"
    rf"|(?<![\w/])@(?P<login>{LOGIN}){_MAILED_URL})",
    re.ASCII,
)
_TARGET = re.compile(r"github\.\w+/([\w.-]+/[\w.-]+)/(pull|issues)/(\d{1,9})", re.ASCII)
_BETWEEN = re.compile(r"[\s,;]{0,20}(?:(?:and|both by|by)\s{1,9})?")
_BEFORE_AUTHOR = re.compile(r"\)?,?\s{0,9}\(?")
_SIGS = r"\[SIGs?\s(?P<{0}>[^\[\]]{{0,600}})(?:\]|\Z)"
_CLOSING = re.compile(
    rf"(?:,? ?{_SIGS.format('inner')})?(?P<closed>[\] ]{{0,2}}\))?"
    rf"(?:[\s.]{{0,20}}(?:{_SIGS.format('outer')}|Courtesy of (?P<courtesy>SIG [^\n]{{0,600}})))?"
    r"(?P<line_end>[ .,:*]{0,9}(?=\n|\Z))?",
    re.I,
)
_CUT_OFF = re.compile(
    r"\((?:\[#(?P<label>\d{1,9})\](?:\([^\s()]{0,200}\)?)?|#(?P<number>\d{1,9}),)"
    r"(?:,? ?\[?@?[\w-]{0,39})?(?:\.\.\.|…)?\Z",
    re.ASCII,
)
_ENDS_NOTE = re.compile(r"@[\w\[\]-]{1,50}(?:\([^\s()]{1,200}\))?\)(?: ?\[SIG [^\[\]]*\])?\Z", re.I)


@dataclass(slots=True)
class Attribution:
    start: int
    end: int
    links: list[PrLink] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    sigs: str = ""
    ends_line: bool = False
    cut_off: bool = False

    @property
    def certain(self) -> bool:
        """A PR alone in brackets may be a mention; with an author it never is."""
        return bool(self.authors) or self.cut_off


def ends_note(line: str) -> bool:
    return line.endswith((")", "]")) and bool(_ENDS_NOTE.search(line[-600:]))


def find_attributions(text: str) -> list[Attribution]:
    """The attributions in a text, in order."""
    if "#" not in text and "/pull/" not in text:
        return []
    runs: list[list[re.Match[str]]] = []
    for token in _TOKEN.finditer(text):
        if runs and _continues(text[runs[-1][-1].end() : token.start()], token):
            runs[-1].append(token)
        elif not _author(token):
            runs.append([token])
    found = [attribution for run in runs if (attribution := _read(text, run))]
    tail = max(found[-1].end if found else 0, len(text) - 300)
    if cut := _CUT_OFF.search(text, tail):
        link = PrLink(int(cut["label"] or cut["number"]))
        found.append(Attribution(cut.start(), len(text), [link], ends_line=True, cut_off=True))
    return found


def _author(token: re.Match[str]) -> str | None:
    return token["linked"] or token["login"] or token["named"]


def _continues(gap: str, token: re.Match[str]) -> bool:
    return bool(_BETWEEN.fullmatch(gap) or (_author(token) and _BEFORE_AUTHOR.fullmatch(gap)))


def _read(text: str, run: list[re.Match[str]]) -> Attribution | None:
    start, last = run[0].start(), run[-1]
    bracket = text.rfind("(", max(start - 2, 0), start)
    opened = bracket >= 0 and not text[bracket + 1 : start].strip()
    closing = _CLOSING.match(text, last.end())
    assert closing  # Every part of the pattern is optional.
    closed, ends_line = bool(closing["closed"]), closing["line_end"] is not None
    found = Attribution(bracket if opened else start, closing.end(), ends_line=ends_line)
    found.sigs = closing["outer"] or closing["inner"] or closing["courtesy"] or ""
    found.authors = [login for token in run if (login := _author(token))]
    found.links = [link for token in run if (link := _link(token, bool(found.authors)))]
    if not found.links:
        return None
    if not found.authors:
        return found if opened and closed and ends_line else None
    if opened and not closed and ends_line:
        # Only the closing bracket may be missing: then the text itself is whole.
        found.cut_off = not last[0].endswith(")")
        if last["login"]:
            found.authors.pop()
        return found
    author_in_brackets = "(" in text[run[-2].end() : last.start()]
    return found if closed and (opened or (author_in_brackets and ends_line)) else None


def _link(token: re.Match[str], has_author: bool) -> PrLink | None:
    if token["number"]:
        return PrLink(int(token["number"]))
    target = _TARGET.search(token["url"] or token["bare"] or "")
    if not target or (target[2] == "issues" and not has_author):
        return None
    number, label = int(target[3]), int(token["label"] or target[3])
    return PrLink(number, target[1].lower(), label if label != number else None)


def without(text: str, attributions: list[Attribution]) -> str:
    """The text with these attributions cut out."""
    pieces, position = [], 0
    for attribution in attributions:
        pieces.append(text[position : attribution.start].rstrip())
        position = attribution.end
    return "".join([*pieces, text[position:]])
