"""What headings say about the notes under them: their kind, and whether action is required."""

import contextlib
import re
from datetime import datetime

from relgraph.graph.versions import VERSION_PATTERN, Version, parse_version

KNOWN_ISSUE = "known-issue"

_KINDS = {
    "api-change": r"api changes?",
    "bug": r"bugs?( or regression| ?fix(es)?)?|fix(ed|es)?|regressions?",
    "build": r"build( system)?|ci|continuous integration",
    "change": r"changed?",
    "cleanup": r"other \(cleanup or flake\)|clean-?ups?|maintenance|(code )?refactor(ing)?"
    r"|(miscellaneous )?chores?",
    "dependency": r"(external )?dependenc(y|ies)( version information| updates)?",
    "deprecation": r"deprecat(ed|ions?)( and removals?( warning)?)?|(new|removed) deprecations",
    "design": r"design|proposals",
    "documentation": r"documentation|docs",
    "enhancement": r"enhancements?|improve(d|ments?)",
    "failing-test": r"failing tests?",
    "feature": r"((exciting )?new |notable |experimental )?features?|feat|added",
    KNOWN_ISSUE: r"known issues.{0,60}",
    "other": r"other \(bug, cleanup or flake\)",
    "performance": r"perf(ormance)?( improvements)?",
    "removal": r"removed|removals?",
    "revert": r"reverts?",
    "security": r"security",
    "uncategorized": r"uncategorized",
}
_KIND = re.compile("|".join(f"(?P<k{n}>{names})" for n, names in enumerate(_KINDS.values())), re.I)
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


def kind_of(title: str) -> str | None:
    found = _KIND.fullmatch(title.partition(":")[0])
    return list(_KINDS)[int(found.lastgroup[1:])] if found and found.lastgroup else None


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
