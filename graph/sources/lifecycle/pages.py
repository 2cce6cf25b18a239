"""What the references share: the line that one is for, front matter, and text within HTML."""

import html
import re
from collections.abc import Iterable, Iterator

from relgraph.graph.model.records import Diagnostic, Record
from relgraph.graph.model.versions import Line, line_name
from relgraph.graph.support.errors import NotReleaseNotesError
from relgraph.graph.support.files import Source
from relgraph.graph.support.yaml_tree import Node, read_yaml

_LINE = re.compile(r"(?<![\d.])(?:v1_|1\.)(\d{1,2})(?!\d)")
_FRONT_MATTER = re.compile(r"^---[ \t]*\n.*?^(?=---[ \t]*$)", re.M | re.S)


def line_in(text: str) -> Line | None:
    found = _LINE.search(text)
    return (1, int(found[1])) if found else None


def line_in_path(path: str) -> Line | None:
    return next(filter(None, map(line_in, reversed(path.split("/")))), None)


def line_of(source: Source, what: str, stated: Line | None = None) -> Line:
    if line := stated or line_in_path(source.path):
        return line
    raise NotReleaseNotesError(
        f"{source.name}: this is {what}, but nothing tells of which version. Put it in a folder "
        "named for its line, such as 1.30."
    )


def misfiled(source: Source, line: Line, position: int) -> list[Record]:
    """For a page that states its line at `position`. The website lags behind a release."""
    filed = line_in_path(source.path)
    if not filed or filed == line:
        return []
    message = f"it is read as {line_name(line)}, as it says; its path says {line_name(filed)}"
    place = source.text.count("\n", 0, position) + 1
    return [Diagnostic(source.name, place, "other-version", message)]


def front_matter(source: Source) -> Node:
    found = _FRONT_MATTER.search(source.text[:20_000])
    if not found:
        return Node("", 1)
    padding = "\n" * source.text.count("\n", 0, found.start())
    return next(read_yaml(padding + found[0], source.name))


def plain(markup: str) -> str:
    spaced = re.sub(r"<(?:br|/p)\b[^<>]{0,9}>", " ", markup)
    return " ".join(html.unescape(re.sub(r"</?[a-z!][^<>]{0,500}>", "", spaced)).split())


def sections(
    text: str, starts: Iterable[re.Match[str]]
) -> Iterator[tuple[re.Match[str], int, str]]:
    """Each match, with its line and the text from it to the next."""
    found, line, position = list(starts), 1, 0
    for start, end in zip(found, [*(one.start() for one in found[1:]), len(text)], strict=False):
        line += text.count("\n", position, start.start())
        position = start.start()
        yield start, line, text[start.end() : end]
