"""Brings a changelog into plain markdown, keeping every line at its number."""

import re
from typing import NamedTuple

from relgraph.graph.lexicon.kinds import kind_of
from relgraph.graph.readers.markup.callouts import rewrite_box
from relgraph.graph.readers.markup.fences import fenced_lines
from relgraph.graph.readers.markup.headings import is_breaking, is_warning_title
from relgraph.graph.readers.markup.outline import plain_title
from relgraph.graph.readers.markup.rst import as_markdown, is_rst
from relgraph.graph.support.files import Source

_FRONT_MATTER = re.compile(r"\s{0,9}(\+\+\+|---)\n(\w{1,40} ?[:=].{0,4000}?)\n\1(?=\n|\Z)", re.S)
_FIELD = re.compile(r"^(\w{1,40}) ?[:=] ?[\"']?(.*?)[\"']?$", re.M)
_UNSPACED_HEADING = re.compile(r"(#{2,6}(?=[^#\s])|#(?=\[?v?\d+\.\d))")
_HTML_HEADING = re.compile(r"<h([1-6])[^<>]{0,200}>(.{1,400})</h\1>", re.I)
_ANCHOR = re.compile(r"<a (?:name|id)=[^<>]{1,200}>(?:</a>)?", re.I)
_SUMMARY = re.compile(r"(?i) {0,3}(?:<details[^<>]{0,40}> ?)?<summary>(.{1,200})</summary>")
_TAG = re.compile(r"</?\w{1,10}>")
_LABEL = re.compile(
    r"(?P<bold>\*\*|__)?[^\s*_-][^*_]{1,50}?(?::(?P=bold)|(?P=bold):?|:)|[A-Z ]{4,40}"
)
_CODE_SPAN = re.compile(r"`[^`]{0,500}`")
_DEFINITION = re.compile(r"^\[([^\[\]\n]{1,100})\]: +(\S+)", re.M)
# An address is copied into each note that cites it.
_LONGEST_ADDRESS = 500


class Plain(NamedTuple):
    source: Source
    front_matter: dict[str, str]
    # The line that closes each code block, by the one that opens it.
    fences: dict[int, int]
    # The addresses of reference links, by their names.
    addresses: dict[str, str]
    # What stood in HTML comments, by line number.
    hidden: dict[int, str]


def plain_markdown(source: Source) -> Plain:
    text, fields = source.text, {}
    if front := _FRONT_MATTER.match(text):
        fields = {key.lower(): value for key, value in _FIELD.findall(front[2])}
        text = "\n" * front[0].count("\n") + text[front.end() :]
    lines = (as_markdown(text) if is_rst(source) else text).split("\n")
    fences = fenced_lines(lines)
    code = {index for start, end in fences.items() for index in range(start, end + 1)}
    hidden = hide_comments(lines, code) if "<!--" in text else {}
    if "<summary" in text:
        _unfold_details(lines, code)
    under_label = False
    for index, line in enumerate(lines):
        is_markup = line and index not in code
        if is_markup and (rewrite_box(lines, index) or _labels_a_warning(lines, index)):
            continue
        if is_markup and line[0] not in " ->":
            lines[index] = _as_heading(line, lines[index + 1 : index + 3], under_label)
            if lines[index].startswith("#"):
                under_label = lines[index].startswith("###### ")
    text = "\n".join(lines)
    addresses = {
        name.lower(): url for name, url in _DEFINITION.findall(text) if len(url) <= _LONGEST_ADDRESS
    }
    fences = {start: end for start, end in fences.items() if lines[start]}
    return Plain(source._replace(text=text), fields, fences, addresses, hidden)


def _unfold_details(lines: list[str], code: set[int]) -> None:
    """A summary such as "Breaking changes" is a heading, as far as its `<details>` go."""
    is_open = False
    for index, line in enumerate(lines):
        if index in code:
            continue
        if summary := _SUMMARY.fullmatch(line):
            title = plain_title(_TAG.sub("", summary[1]))
            if is_breaking(title) or kind_of(title):
                lines[index], is_open = f"###### {title}", True
        elif is_open and line.strip().lower() == "</details>":
            lines[index], is_open = "###### Changelog", False


def _labels_a_warning(lines: list[str], index: int) -> bool:
    """`**Warning**` over a paragraph is no heading of the list that comes after that."""
    if len(lines[index]) > 40 or not is_warning_title(plain_title(lines[index].strip("_"))):
        return False
    gap, text, *_ = (*lines[index + 1 : index + 3], "", "")
    if lines[index][0] in "#>- " or not re.match(r"[^\s#>|=*+-]|\*\*", gap or text):
        return False
    if not gap:
        lines[index : index + 2] = "", lines[index]
    return True


def hide_comments(lines: list[str], code: set[int]) -> dict[int, str]:
    """Blank the HTML comments. One that is never closed is text."""
    hidden, index = {}, 0
    last_end = max((n for n, line in enumerate(lines) if "-->" in line), default=-1)
    while index <= last_end:
        line = lines[index]
        if "<!--" in line and index not in code:
            line = lines[index] = re.sub(r"(?<!`)<!--.{0,2000}?-->", "", line).rstrip()
            start = _CODE_SPAN.sub(lambda span: " " * len(span[0]), line).find("<!--")
            if start >= 0 and "-->" not in line[start:] and index < last_end:
                lines[index], hidden[index + 1] = line[:start].rstrip(), line[start:]
                while "-->" not in lines[index := index + 1]:
                    lines[index], hidden[index + 1] = "", lines[index]
                hidden[index + 1], _, lines[index] = lines[index].partition("-->")
                continue
        index += 1
    return hidden


def _as_heading(line: str, following: list[str], under_label: bool) -> str:
    """`##1.0`, `<h2>1.0</h2>`, `BUG FIXES:` and `**Bugfixes**` are headings too."""
    line = _ANCHOR.sub("", line).strip() if "<a " in line else line
    if marks := _UNSPACED_HEADING.match(line):
        return f"{marks[0]} {line[marks.end() :]}"
    if tagged := _HTML_HEADING.fullmatch(line):
        return f"{'#' * int(tagged[1])} {tagged[2]}"
    is_underlined = any(re.fullmatch("[-=]{3,}", other) for other in following[:1])
    if (
        len(line) < 60
        and line[:1] != "#"
        and not is_underlined
        and (label := _LABEL.fullmatch(line))
    ):
        title = plain_title(line.strip("_:"))
        # After "BREAKING CHANGES:", "All changes:" ends that list.
        ends_other = under_label and any(other.startswith(("- ", "* ")) for other in following)
        is_known = label["bold"] or title.isupper() or kind_of(title) or is_breaking(title)
        if len(title.split()) < 5 and (is_known or ends_other):
            return f"###### {title}"
    return line
