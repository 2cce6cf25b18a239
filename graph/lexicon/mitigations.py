"""Finds where a note says that its fix for a CVE must be switched on, or is partial."""

import re
from functools import lru_cache
from typing import NamedTuple

from relgraph.graph.lexicon.cves import vulnerabilities_in
from relgraph.graph.support.text import excerpt, prose

_FIX = r"(?:fix|mitigation|protection|hardening|check|limit|gate|flag|option|setting|it|this)"
_SWITCH_ON = r"(?:set|enable|pass|turn on|(?:start|run) .{1,40} with)"
_OFF = re.compile(
    rf"(?i)\bopt-in (?:\S+ )?{_FIX}\b|\b(?:is|are|as) opt[- ]in\b|\bopt[- ]in(?:to| by| with)\b"
    rf"|\b{_FIX}\b(?:,? which)?(?: is|,| \(|; it is)? ?(?:disabled|off|false|not \w+) by default"
    r"|\bdefaults?(?: is| to|:)? (?:false|off|disabled|unlimited|no limit)"
    rf"|\b(?:{_FIX}|which) (?:may|can|must|has to|needs to) be (?:enabled|activated|\w+ed on)"
    rf"|\b(?:must|needs? to|have to|should) (?:also )?{_SWITCH_ON}\b"
    rf"|\b{_SWITCH_ON} .{{1,90}} to (?:mitigate|be (?:protected|safe)"
    rf"|(?:enable|get|activate|use|turn(?: on)?) (?:the )?{_FIX})"
    rf"|\bto (?:mitigate|be protected|protect|guard|defend|avoid|prevent).{{0,60}}, {_SWITCH_ON}\b"
    r"|\b(?:behind|requires (?:setting|enabling)) .{0,70}(?:\b(?:gate|flag|option|setting)\b|--\w)"
    r"|\bonly (?:takes effect|applies|works|active|effective) (?:if|when|with)\b"
    r"|\bCVE-[\d-]+ (?:is (?:only )?(?:fixed|addressed|mitigated) )?(?:only )?(?:if|when|once) "
    r"\S+ is (?:enabled|set|on)\b"
    r"|\badd\w* .{1,50}\b(?:flag|option|setting|gate) to mitigate\b"
)
# The fix is on, or the fix is that something else is off.
_ON = re.compile(
    r"(?i)(?<!not )(?<!will be )\b(?:enabled|on|true) by default|\bdefaults? (?:to |is )?true"
    r"|\bnow (?:disabled|off|opt[- ]in)|\bre-?enabl|\b(?:if you|who) (?:rel[iy]|depend|\w* ?need)"
    r"|\bto (?:restore|get back) the"
)
_PARTIAL = re.compile(
    r"(?i)(?<!the )(?<!was only )(?<!was )\bpartial(?:ly)? (?:fix|mitigat|address|resolv|protect"
    r"|remediat|patch)|\(partial(?:ly)?\)"
    r"|\b(?:fix|mitigat|address|resolv)\w* (?:\S+ ){0,2}(?:only )?(?:in part\b|partially|partly)"
    r"|\b(?:fix|mitigation) is (?:only )?(?:partial|incomplete|not complete)"
    r"|\bnot (?:a )?(?:full|complete)(?:y|ly)? (?:fix|mitigat|address|resolv|prevent|protect)"
    r"|\b(?:reduc|limit|lessen)\w* the (?:impact|risk|exposure)|\b(?:remains?|still) (?:vulnerable"
    r"|affected)|\b(?:temporary|interim) (?:workaround|mitigation|fix)|\b(?:full|proper) fix will"
)
_NAMES_A_SETTING = re.compile(r"(?i)--\w|\w=\w|\bgate\b|\bflag\b|\bsetting\b|\boption\b")


class Mitigation(NamedTuple):
    # "off by default" or "partial".
    limit: str
    # The note's own words, which say what to set.
    quote: str


@lru_cache(maxsize=2**10)
def mitigation_in(text: str, cve: str) -> Mitigation | None:
    every = re.split(r"(?<=\.) +(?=[A-Z])", prose(text))
    sentences = [one for one in every if cve in (vulnerabilities_in(one) or [cve])] or every
    plain = " ".join(sentences)
    if _OFF.search(plain) and not _ON.search(plain):
        limit, pattern = "off by default", _OFF
    elif _PARTIAL.search(plain):
        limit, pattern = "partial", _PARTIAL
    else:
        return None
    said = [one for one in sentences if pattern.search(one)]
    settings = [one for one in (*said, *sentences) if _NAMES_A_SETTING.search(one)]
    chosen = settings[:1] if pattern is _OFF and settings else [*said[:1], *settings[:1]]
    return Mitigation(limit, excerpt(" ".join(dict.fromkeys(chosen)) or plain, 400).rstrip("."))
