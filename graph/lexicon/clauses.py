"""Splits a note into the parts that each say one thing."""

import re
from functools import lru_cache

# It starts with what it looks for, and looks back only then, which is five times faster.
_BOUNDARY = re.compile(
    r"[.;!](?:(?<=[^\s.]{2}[.;!])(?<!e\.g.)(?<!i\.e.) (?=[^\s)])|(?<=\d\.) )| - "
)
_LONGEST = 600

# What may stand before the verb that opens a clause: "Kubeadm: ", "[cleanup] ", "This PR also ".
OPENING = (
    r"(?:^|[:\]*] |, |\band )\W{0,3}"
    r"(?:(?:this|the) (?:pr|change|patch|release|fix|commit) |(?:this|we|it) )?"
    r"(?:(?:also|now|finally|temporarily|partially|partly|fully|completely|has|have) ){0,3}"
)
# A clause with one of these before its verb tells of what a program does, not of a change to it.
CONDITIONAL = re.compile(
    r"(?i)\b(?:when(?:ever)?|if|where|unless|until|after|once|before|whether|while|would|could"
    r"|fix(?:e[sd])?|ensures?|prevents?|so that)\b"
)


@lru_cache(maxsize=256)
def clauses(plain: str) -> tuple[str, ...]:
    """Each is cut to a length that keeps the patterns run on it quick."""
    return tuple(part[:_LONGEST] for part in _BOUNDARY.split(plain) if part)
