"""What headings say about the notes under them: their kind, and whether action is required."""

import contextlib
import re
from datetime import datetime

from relgraph.graph.versions import VERSION_PATTERN, Version, parse_version

_URGENT = re.compile(
    r"urgent upgrade notes|\(?no, really|actions? required|before upgrading|breaking changes?",
    re.I,
)
_SAYS_URGENT = re.compile(
    r"(?<![Nn]o )(?:ACTION[ -]REQUIRED|BREAKING CHANGE)"
    r"|(?i:(?:^|[\[(*]|\. )(?:action[ -]required|breaking(?: change)?)(?:[\]):!*]| -))",
    re.M,
)
_SINCE = re.compile(rf"change(?:log|s) since ({VERSION_PATTERN})", re.I)
_DATES = (
    (r"(?<![\d.])(\d\d?)\.(\d\d?)\.(\d{4})", "%d %m %Y"),
    (r"(\d{4})[-/](\d\d?)[-/](\d\d?)", "%Y %m %d"),
    (r"([A-Z][a-z]{2,8})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})", "%b %d %Y"),
    (r"(\d\d?) ([A-Z][a-z]{2,8}),? (\d{4})", "%d %b %Y"),
)


def is_urgent(title: str) -> bool:
    return bool(_URGENT.match(title))


def says_action_required(text: str) -> bool:
    lowered = text.lower()
    return ("required" in lowered or "breaking" in lowered) and bool(_SAYS_URGENT.search(text))


def since_version(title: str) -> Version | None:
    """The version in "Changelog since v1.29.6"."""
    found = _SINCE.fullmatch(title)
    return parse_version(found[1]) if found else None


def find_date(text: str) -> str | None:
    """The first date in a text as YYYY-MM-DD. Forms like 01/02/2024 are ambiguous, and not read."""
    for pattern, layout in _DATES:
        if found := re.search(pattern, text):
            parts = [part[:3] if part.isalpha() else part for part in found.groups()]
            with contextlib.suppress(ValueError):
                return datetime.strptime(" ".join(parts), layout).date().isoformat()
    return None
