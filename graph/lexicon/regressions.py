"""Recognises the fix of a regression, and what it says of where the regression came from."""

import re
from typing import NamedTuple

from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.model.versions import Version, parse_version
from relgraph.graph.support.text import prose, unlink

_NUMBER = (
    r"v?(\d{1,5}\.\d{1,4}(?:\.\d{1,5})?(?:-(?:alpha|beta|rc)\.\d{1,3})?)(?:\.x)?\+?(?![\w%]|\.\d)"
)
_REGRESSION = re.compile(r"(?i)\bregressions?\b(?! (?:test|suite))")
_FIXES = re.compile(
    r"(?i)\b(?:fix|resolv|address|restor|revert|correct|mitigat|repair|mend|once again|now works)"
)
_NOT_A_FIX = re.compile(r"(?i)\b(?:not an?|(?:prevent|avoid|catch|detect)\w*(?: \w+)?) regression")
# The version of something else.
_FOREIGN = re.compile(
    r"(?i)(?:\bgo(?:lang)?|etcd|runc|containerd|docker|coredns|kernel|cadvisor|prior to|before"
    r"|than|\bvs|\bto|\bas in|[<@]) ?\Z"
)
# In the order of how surely each gives the version that brought it.
_ORIGINS = tuple(
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?<![\w.]){_NUMBER}(?: [\w-]{{1,20}}){{0,2}} regressions?\b",
        r"\bregressions?(?: bug| that (?:existed|came|appeared))?(?: (?:introduced|exposed|added"
        rf"|present|starting))? (?:in|since|from|with) (?:(?:the|default|[\w-]{{1,30}} version"
        rf"|version|release|kubernetes) ){{0,3}}{_NUMBER}",
        r"\b(?:introduced|broken|broke|regressed|exposed|caused) (?:in|since|by|with) (?:"
        rf"(?:version|release|kubernetes) ){{0,2}}{_NUMBER}",
        rf"\bdefault {_NUMBER} (?:configuration|behavio)",
        rf"\b(?:in|since|from|affect\w+(?: \w+){{0,4}}) (?:(?:version|release"
        rf"|kubernetes) ){{0,2}}{_NUMBER}(?! (?:client|server|kubelet))",
    )
)
_CAME_WITH_A_FAULT = re.compile(
    r"(?i)(?:\b(?:bug|issue|panic|crash|leak|race|deadlock|error|problem)\b[^.]{0,60}\bintroduced"
    r"|\bbroken|\bbroke|\bregressed) (?:in|since|by|with) "
)
_CONDITION = re.compile(
    r"(?i)\bin (?:the )?(?:\S{1,12} )?(?:non-)?default (?:\S{1,12} )?(?:configurations?|behaviou?r)"
    r"|\b(?:only )?(?:when|with|if) (?:[\w\"-]{1,60} ){1,6}?(?:is |are )?(?:enabled|disabled)\b"
    r"|\bon (?:Windows|Linux|macOS|arm64)\b"
)
_BLAMED = re.compile(
    r"(?i)\b(?:(?:introduced|caused|broken|regressed|exposed|regressions?) (?:in|by|from|with"
    r"|since)|the change in)"
    r" (?:(?:the|PR|pull request|change|fix|in) ){0,4}\(?(?:#|(?<=PR )|https://github\.com/([\w.-]{1,100}/[\w.-]{1,100})/pull/)(\d{1,9})\b(?!\.\d)"
)


class Regression(NamedTuple):
    introduced: Version | None
    # Such as "in default 1.29 configurations".
    condition: str | None
    # Pairs of a repository, where given, and a number.
    blamed: tuple[tuple[str, int], ...]


def regression_in(text: str) -> Regression | None:
    lowered = text.lower()
    if not any(word in lowered for word in ("regress", "introduced", "broke", "caused by")):
        return None
    plain = prose(text)[:2000]
    if not _FIXES.search(plain):
        return None
    blamed = tuple((home.lower(), int(n)) for home, n in _BLAMED.findall(unlink(text[:4000])))
    parts = clauses(plain)
    telling = [part for part in parts if _REGRESSION.search(part) and not _NOT_A_FIX.search(part)]
    patterns = _ORIGINS if telling else _ORIGINS[2:3]
    telling = telling or [part for part in parts if _CAME_WITH_A_FAULT.search(part)]
    if not telling and not blamed:
        return None
    said = ". ".join(telling)
    condition = "; ".join(dict.fromkeys(_CONDITION.findall(said)))
    return Regression(_introduced(said, patterns), condition or None, blamed)


def _introduced(said: str, patterns: tuple[re.Pattern[str], ...]) -> Version | None:
    for pattern in patterns:
        for found in pattern.finditer(said):
            if not _FOREIGN.search(said[: found.start(1)].removesuffix("v")[-12:]):
                return parse_version(found[1])
    return None
