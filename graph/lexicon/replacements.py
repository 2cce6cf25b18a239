"""Finds what to use instead of something that is going."""

import re

from relgraph.graph.model.lifecycles import API, FIELD, FLAG, GATE, METRIC

_LEADS_TO = (
    r"(?i:\b(?:use|using|see|in favou?r of|replaced (?:by|with)|renamed to|superseded by|switch to"
    r"|migrate to))(?: the| new| flag| metric| field){0,3} [\"'`]?"
)
_NAMES = {
    FLAG: r"--[a-z][\w-]{0,80}",
    METRIC: r"[a-z][a-z0-9]{0,30}(?:_[a-z0-9]{1,30}){2,14}",
    GATE: r"[A-Z][a-z0-9]{0,20}(?:[A-Z][a-z0-9]{0,20}){1,20}",
    FIELD: r"[a-zA-Z][\w.]{0,80}(?=[\"'`]? (?:field )?instead)",
    API: r"[a-z][a-z0-9.]{0,60}/v\d\w{0,8} [A-Z](?!PI)\w{0,60}",
}
_SUCCESSOR = {kind: re.compile(rf"{_LEADS_TO}({name})") for kind, name in _NAMES.items()}
_TO_THE_FILE = re.compile(r"(?i)\bset via the config file")


def replacement_in(words: str, kind: str) -> str | None:
    """None where the words name several, as they then do not say which replaces what."""
    found = set(_SUCCESSOR[kind].findall(words))
    if kind == FLAG and _TO_THE_FILE.search(words):
        return "the configuration file"
    return found.pop() if len(found) == 1 else None
