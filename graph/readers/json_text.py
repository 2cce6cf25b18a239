"""What the readers of JSON share: clear errors, and line numbers for evidence."""

import json
import re
from typing import Any

from relgraph.graph.errors import RelgraphError
from relgraph.graph.model import Source


def is_json(text: str) -> bool:
    """Also for JSON with text above it, which is better refused than read as plain notes."""
    opens_as_json = re.match(r'\s*(?:\{\s*["}]|\[\s*[{\[\]])', text[:1000])
    return bool(opens_as_json or re.search(r'"(?:pr_number|tag_name)" ?:', text[:5000]))


def load_json(source: Source) -> Any:
    try:
        return json.loads(source.text)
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
