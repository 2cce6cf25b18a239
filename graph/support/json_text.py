"""What the readers of JSON share: clear errors, and line numbers for evidence."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.files import Source

_NO_SPACE = re.compile(r"\S")


def is_json(text: str) -> bool:
    """Also for JSON with text above it, which is better refused than read as plain notes."""
    opens_as_json = re.match(r'\s*(?:\{\s*["}]|\[\s*[{\[\]])', text[:1000])
    return bool(opens_as_json or re.search(r'"(?:pr_number|tag_name|tagName)" ?:', text[:5000]))


def load_json(source: Source) -> Any:
    with _explaining(source):
        return json.loads(source.text)


def load_json_values(source: Source) -> list[Any]:
    """Values that follow each other, as in JSON lines or the pages of `gh api --paginate`."""
    values, end, decoder = [], 0, json.JSONDecoder()
    with _explaining(source):
        while start := _NO_SPACE.search(source.text, end):
            value, end = decoder.raw_decode(source.text, start.start())
            values.append(value)
    return values


@contextmanager
def _explaining(source: Source) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise RelgraphError(
            f"{source.name}:{error.lineno}: the JSON is damaged, cut off or has text around it: "
            f"{error.msg}."
        ) from error
    except (RecursionError, ValueError) as error:
        raise RelgraphError(
            f"{source.name}: the JSON is nested too deeply, or has a number that is too long."
        ) from error


def lines_of(source: Source, pattern: str) -> dict[str, int]:
    """The line on which each value of the pattern's first group first stands."""
    lines: dict[str, int] = {}
    line, position = 1, 0
    for found in re.finditer(pattern, source.text):
        line += source.text.count("\n", position, found.start())
        position = found.start()
        lines.setdefault(found[1], line)
    return lines
