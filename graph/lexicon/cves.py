"""Finds the CVEs that a note names, those that it fixes, and the title that it gives one.

An advisory of GitHub's with no CVE counts as one, under its GHSA id.
"""

import re
from itertools import pairwise

from relgraph.graph.support.text import prose

_CVE = re.compile(r"CVE[-‑– ](\d{4})[-‑–](\d{4,7})\b", re.I | re.ASCII)
_GHSA = re.compile(r"\bGHSA(?:-[0-9a-z]{4}){3}\b", re.I | re.ASCII)
_EITHER = re.compile(f"{_CVE.pattern}|{_GHSA.pattern}", re.I | re.ASCII)
_GHSA_URL = re.compile(rf"(\]\()?https?://[^\s()]{{0,200}}?({_GHSA.pattern})", re.I | re.ASCII)
_DEALS_WITH = re.compile(
    r"(?:^|to |: )address|address(?:ed|(?:es|ing)? \[?(?:CVE|GHSA))"
    r"|\b(?:fix|resolv|patch|mitigat|remediat|prevent|harden|bump|updat|upgrad"
    r"|pick|built|build|clos|guard|enforc|disabl|remov|restrict|use\b)",
    re.I,
)
_DENIES_A_FIX = re.compile(
    r"\bnot (?:yet |been ){0,2}(?:fix|address|resolv|patch)|\bunfixed"
    r"|\bno (?:\w+ )?(?:fix|patch)\b|\bwill be (?:fix|address|resolv|patch)|\baffects this\b"
    r"|\b(?:ignor|suppress|silenc)\w* (?:\w+ ){0,2}CVE|CVE.{0,80}(?:ignore "
    r"(?:file|list)|allow.?list|false positive)",
    re.I,
)
_WITHDRAWS = re.compile(
    r"(?i)\b(?:remov|disabl|dropp?|withdr[ae]w|turn(?:s|ed)? off)\w* (?:the |our )?"
    r"(?:fix|mitigation|patch)\w* (?:for|of)\b"
)
# "Reject oversized uploads (CVE-…)."
_ENDS_WITH_ID = re.compile(r"(?i)\((?:[\w ]{0,20} )?(?:CVE|GHSA)-[^()]{4,120}\)\W*\Z")
_AIMS_AT = re.compile(r"(?i)\bto (?:fix|address|resolve|mitigate) \W?CVE")
_IN_PASSING = re.compile(
    r"(?i)\b(?:(?:incomplete|(?<=\d: )partial|insufficient|earlier|previous|original) (?:fix|patch"
    r"|mitigation)\w* (?:for|of|to)|see(?: also)?"
    r"|similar to|related to|unlike|(?:variant|bypass) of|(?:introduced|caused|broken) (?:by|in"
    r"|with)|regression (?:from|in|after)"
    r"|not (?:be )?(?:vulnerable to|affected by|impacted by)|(?:tests?|docs?|documentation|warning"
    r"|metric) (?:for|about|to|on))\b"
    r"(?:(?! (?:and|to) (?:fix|address|resolve)).){0,90}\Z"
)
_TITLE = re.compile(r"(?: \(\w{1,12}\))?(?::| -) (?!see\b)(.+?)(?:\. |\.?\Z)", re.I)


def cves_in(text: str) -> set[str]:
    return {f"CVE-{year}-{number}" for year, number in _CVE.findall(text)}


def vulnerabilities_in(text: str) -> set[str]:
    if "ghsa-" not in text.lower():
        return cves_in(text)
    return cves_in(text) | set(map(_name, _GHSA.finditer(text))) - aliases_in(text).keys()


def aliases_in(text: str) -> dict[str, str]:
    """The CVE of each GHSA id that stands right beside one."""
    plain = _with_ids(text) if "ghsa-" in text.lower() else ""
    aliases: dict[str, str] = {}
    for first, second in pairwise(_EITHER.finditer(plain)):
        cve, ghsa = sorted(map(_name, (first, second)))
        is_beside = re.fullmatch(r"[^\w,;&]{0,9}", plain[first.end() : second.start()])
        if is_beside and cve[0] != ghsa[0] and cve not in aliases.values():
            aliases.setdefault(ghsa, cve)
    return aliases


def _name(found: re.Match[str]) -> str:
    is_cve = found[0][0] in "Cc"
    return f"CVE-{found[1]}-{found[2]}" if is_cve else f"GHSA{found[0][4:].lower()}"


def _with_ids(text: str) -> str:
    """As prose, but an advisory's address leaves its id."""
    return prose(_GHSA_URL.sub(lambda url: f" {url[2]}](" if url[1] else url[2], text))


def leaves_unfixed(text: str) -> bool:
    """Whether it says that a vulnerability is not fixed, or names one only in passing."""
    plain = prose(text)
    starts = (found.start() for found in _EITHER.finditer(plain))
    is_aside = any(_IN_PASSING.search(plain[max(at - 200, 0) : at]) for at in starts)
    return is_aside or bool(_DENIES_A_FIX.search(plain)) or withdraws_a_fix(plain)


def withdraws_a_fix(text: str) -> bool:
    return bool(_WITHDRAWS.search(text))


def cves_addressed(text: str) -> set[str]:
    """The CVEs that a note claims to deal with, as against warning of one or reverting its fix."""
    from relgraph.graph.lexicon.reverts import (  # Its patterns are slow to compile.
        REVERT,
        revert_in,
    )

    if (
        not (named := vulnerabilities_in(text))
        or _DENIES_A_FIX.search(text)
        or withdraws_a_fix(text)
    ):
        return set()
    # "Reverted the fix of CVE-…" is no fix, and "Reverted X to fix CVE-…" is one.
    if (revert := revert_in(text)) and revert.manner == REVERT and not _AIMS_AT.search(text):
        return set()
    sentences = re.split(r"(?<=[a-z)])\. +(?=[A-Z])", _with_ids(text))
    opens_as_fix = _EITHER.match(sentences[0].lstrip("[* ")) or _DEALS_WITH.search(sentences[0])
    return named & {
        _name(found)
        for sentence in sentences
        if opens_as_fix or _DEALS_WITH.search(sentence) or _ENDS_WITH_ID.search(sentence)
        for found in _EITHER.finditer(sentence)
        if not _IN_PASSING.search(sentence[max(found.start() - 150, 0) : found.start()])
    }


def title_of_cve(text: str, cve: str) -> str | None:
    """The words after `CVE-…: `, where they are about that CVE alone."""
    plain = prose(text)
    first = _EITHER.search(plain)
    title = _TITLE.match(plain, first.end()) if first and _name(first) == cve else None
    return title[1] if title else None
