"""Finds the metrics in a PromQL expression, which may hold a dashboard's variables."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(
    r"""__name__\s*=~?\s*["'](?P<quoted>[\w|]+)["']"""
    r"""|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|`[^`]*+`?|\#.*|\$\{?[\w:]+"""
    r"|(?i:(?:by|without|on|ignoring|group_left|group_right))\s*\([^()]*+\)"
    # A function and a label are told by what follows them.
    r"""|(?P<name>[\w:]++)(?!\s*(?:\(|=(?!=)|!~|!=\s*["']))|[\w:]+"""
)
# The last argument of a dashboard's label_values(metric, label).
_LABEL = re.compile(r"[,(] ?\w+ ?\)\s*\Z")
_METRIC = re.compile(r"[a-zA-Z][^\W_]*_\w+")


def metrics_in_query(query: str) -> Iterator[tuple[str, int]]:
    """Each with the number of line breaks before it. A recording rule's result is none."""
    if query.lstrip().startswith("label_values"):
        query = _LABEL.sub("", query)
    breaks = position = 0
    for found in _TOKEN.finditer(query):
        breaks, position = breaks + query.count("\n", position, found.start()), found.start()
        names = (found["quoted"] or found["name"] or "").split("|")
        yield from ((name, breaks) for name in names if _METRIC.fullmatch(name))
