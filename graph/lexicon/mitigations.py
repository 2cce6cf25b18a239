"""Finds where a note says that its fix for a CVE must be switched on, or is partial."""

import re
from functools import lru_cache
from typing import NamedTuple

from relgraph.graph.support.text import excerpt, prose

_OFF = re.compile(
    r"(?i)\bopt[- ]in\b|\b(?:disabled|off|false|not (?:enabled|on|active)) by default"
    r"|\bdefaults?(?: is| to|:) (?:false|off|disabled)"
    r"|\b(?:mitigation|protection|fix|it|this|which) (?:may|can|must|has to|needs to) be "
    r"(?:enabled|activated|(?:turned|switched) on)"
    r"|\b(?:must|needs? to|have to) (?:also )?(?:set|enable|pass|turn on)\b"
    r"|\b(?:set|enable|pass|turn on) .{1,90} to (?:mitigate|be protected"
    r"|(?:enable|get|activate|use) (?:it|this|the (?:fix|mitigation|protection)))"
    r"|\bto (?:mitigate|be protected).{0,60}, (?:set|enable|pass|turn on)\b"
    r"|\b(?:behind|requires (?:setting|enabling)) .{0,70}(?:gate|flag|option|setting|--\w)"
)
# The fix is on, or the fix is that something else is off.
_ON = re.compile(
    r"(?i)(?<!not )\b(?:enabled|on|true) by default|\bnow (?:disabled|off|opt[- ]in)"
    r"|\bif you (?:rel[iy]|depend|still need)|\bre-?enabl"
    r"|\b(?:restore|keep|previous|old|former) (?:the |previous |old )*behaviou?r"
)
_PARTIAL = re.compile(
    r"(?i)(?<!the )\bpartial(?:ly)? (?:fix|mitigat|address|resolv|protect|remediat|patch)"
    r"|\b(?:fix|mitigat|address|resolv)\w* (?:\S+ ){0,2}(?:only )?(?:in part\b|partially|partly)"
    r"|\b(?:fix|mitigation) is (?:only )?(?:partial|incomplete|not complete)"
    r"|\bnot (?:a )?(?:full|complete)(?:y|ly)? (?:fix|mitigat|address|resolv|prevent|protect)"
    r"|\b(?:reduc|limit|lessen)\w* the (?:impact|risk|exposure)|\b(?:remains?|still) vulnerable"
)
_NAMES_A_SETTING = re.compile(r"(?i)--\w|\w=\w|\bgate\b|\bflag\b|\bsetting\b|\boption\b")


class Mitigation(NamedTuple):
    # "off by default" or "partial".
    limit: str
    # The note's own words, which say what to set.
    quote: str


@lru_cache(maxsize=2**10)
def mitigation_in(text: str) -> Mitigation | None:
    plain = prose(text)
    if _OFF.search(plain) and not _ON.search(plain):
        limit, pattern = "off by default", _OFF
    elif _PARTIAL.search(plain):
        limit, pattern = "partial", _PARTIAL
    else:
        return None
    sentences = re.split(r"(?<=\.) +(?=[A-Z])", plain)
    said = [one for one in sentences if pattern.search(one)]
    settings = [one for one in (*said, *sentences) if _NAMES_A_SETTING.search(one)]
    chosen = settings[:1] if pattern is _OFF and settings else [*said[:1], *settings[:1]]
    return Mitigation(limit, excerpt(" ".join(dict.fromkeys(chosen)) or plain, 400).rstrip("."))
