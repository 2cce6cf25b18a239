"""What headings say about the notes under them: their kind, and whether action is required."""

import re

from relgraph.graph.model.versions import VERSION_PATTERN, Version, parse_version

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
_INCOMPATIBLE = r"(?:backwards?[ -]?(?:in|not )compatib|non.backwards?.compatib|incompatib)\w+"
_BREAKING_TITLE = re.compile(
    r"(?i)(?<!non-)(?<!non )(?<!no )(?:(?:^\W{0,3}|\b(?:api|and|&) )breaking\b(?! \w+ polic)"
    rf"|\bbreaking (?:\w+ )?changes?\b(?! polic)|\b{_INCOMPATIBLE})|\bbc.breaks?|^upgrade notes"
)
_SAYS_BREAKING = re.compile(
    rf"(?:^|: |[\[(*_])\W{{0,3}}(?:(?:api|potentially|possibly) )?(?:breaking|{_INCOMPATIBLE})"
    r"(?: (?:api )?changes?)?(?: ?(?::warning:|⚠️?))?(?:[\]):!*_]| -| if |\Z)"
    r"|(?<!not )(?:\b(?:this|it|which) is an?|\bthese are) (?:\w+ )?(?<!not )(?<!non-)"
    rf"(?:breaking|{_INCOMPATIBLE}) (?:\w+ )?changes?\b|^\W{{0,3}}(?:💥|:boom:)"
    r"|\(SEMVER-MAJOR\)|^(?:[0-9a-f]{7,40}:? )?[\w/ -]{1,30}(?:\([^()\n]{1,60}\))?!: ",
    re.I | re.M,
)


# What opens a warning, or heads one.
WARNING = (
    r"warnings?|important(?: notes?| notices?)?|caution|attention|danger|heads.up"
    r"|(?:upgrad(?:e|ing)|migration) (?:notes?|notices?|warnings?|steps|instructions)"
    r"|notes? (?:on|for|when|about) upgrad\w+|before (?:you )?upgrad\w+"
)
_WARNING_TITLE = re.compile(rf"(?i)(?:{WARNING})\W{{0,3}}")


def is_warning_title(title: str) -> bool:
    return bool(_WARNING_TITLE.fullmatch(title))


def is_urgent(title: str) -> bool:
    return bool(_URGENT.match(title))


def says_action_required(text: str) -> bool:
    lowered = text.lower()
    return ("required" in lowered or "breaking" in lowered) and bool(_SAYS_URGENT.search(text))


def since_version(title: str) -> Version | None:
    """The version in "Changelog since v1.29.6"."""
    found = _SINCE.fullmatch(title)
    return parse_version(found[1]) if found else None


def is_breaking(title: str) -> bool:
    """For any project. Kubernetes marks urgency in fewer ways, and `is_urgent` knows those."""
    is_short = len(title.split()) < 8
    return (
        is_urgent(title)
        or is_warning_title(title)
        or bool(is_short and _BREAKING_TITLE.search(title))
    )


def says_breaking(text: str) -> bool:
    return says_action_required(text) or bool(_SAYS_BREAKING.search(text))
