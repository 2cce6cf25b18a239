"""Undoes what mail and editors do to the lines of a text, and limits their length."""

import re
import textwrap

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.files import Source

MAX_LINE_CHARACTERS = 50_000

_QUOTE = re.compile(r"(?: ?>){1,9} ?")

_LIST_OR_HEADING = re.compile(r" {0,4}[-*•#]+ ")


def check_line_lengths(source: Source, problem: type[RelgraphError]) -> None:
    for number, line in enumerate(source.text.split("\n"), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise problem(
                f"{source.name}:{number}: the line has {len(line):,} characters; "
                f"the limit is {MAX_LINE_CHARACTERS:,}."
            )


def tidy_lines(text: str) -> str:
    """Undo what mail and editors do to lines, keeping every line at its number."""
    lines = text.split("\n")
    if _is_quoted(lines):
        lines = [line[quote.end() :] if (quote := _QUOTE.match(line)) else line for line in lines]
    tidy = "\n".join(_without_tabs(line).rstrip() for line in lines).replace("&#35;", "#")
    return textwrap.dedent(tidy) if tidy.lstrip("\n").startswith(" ") else tidy


def _without_tabs(line: str) -> str:
    if "\t" not in line:
        return line
    body = line.lstrip(" \t")
    return line[: len(line) - len(body)].expandtabs(4) + body.replace("\t", " ")


def _is_quoted(lines: list[str]) -> bool:
    """Whether the notes stand inside a mail's quotation, rather than quoting something."""
    quoted = [line[quote.end() :] for line in lines if (quote := _QUOTE.match(line))]
    if not quoted:
        return False
    inside = sum(1 for line in quoted if _LIST_OR_HEADING.match(line))
    outside = sum(1 for line in lines if _LIST_OR_HEADING.match(line))
    return inside > outside or 2 * len(quoted) > sum(1 for line in lines if line)
