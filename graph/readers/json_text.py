"""What the readers of JSON share: clear errors, and line numbers for evidence."""

import json
import re
from typing import Any

from relgraph.graph.errors import RelgraphError
from relgraph.graph.model import Source


def is_json(text: str) -> bool:
    return bool(re.match(r'\s*(?:\{\s*["}]|\[\s*[{\[\]])', text[:1000]))


def load_json(source: Source) -> Any:
    try:
        return json.loads(source.text)
    except json.JSONDecodeError as error:
        raise RelgraphError(
            f"{source.name}:{error.lineno}: the JSON is damaged or cut off: {error.msg}."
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
