"""Finds the CVEs that a note names, those that it fixes, and the title that it gives one."""

import re

from relgraph.graph.support.text import prose

_CVE = re.compile(r"CVE[-‑– ](\d{4})[-‑–](\d{4,7})\b", re.I | re.ASCII)
_DEALS_WITH = re.compile(
    r"(?:^|to |: )address|address(?:ed|(?:es|ing)? \[?CVE)"
    r"|\b(?:fix|resolv|patch|mitigat|remediat|prevent|harden|bump|updat|upgrad"
    r"|pick|built|build|clos|guard|enforc|disabl|remov|restrict|use\b)",
    re.I,
)
_DENIES_A_FIX = re.compile(
    r"\bnot (?:yet |been ){0,2}(?:fix|address|resolv|patch)|\bunfixed"
    r"|\b(?:ignor|suppress|silenc)\w* (?:\w+ ){0,2}CVE|CVE.{0,80}(?:ignore "
    r"(?:file|list)|allow.?list|false positive)",
    re.I,
)
_AIMS_AT = re.compile(r"(?i)\bto (?:fix|address|resolve|mitigate) \W?CVE")
_IN_PASSING = re.compile(
    r"(?i)\b(?:(?:incomplete|partial|insufficient|earlier|previous|original) (?:fix|patch"
    r"|mitigation)\w* (?:for|of|to)|see(?: also)?"
    r"|similar to|related to|unlike|(?:variant|bypass) of|(?:introduced|caused|broken) (?:by|in"
    r"|with)|regression (?:from|in|after)"
    r"|not (?:be )?(?:vulnerable to|affected by|impacted by)|(?:tests?|docs?|documentation|warning"
    r"|metric) (?:for|about|to))\b"
    r"(?:(?! (?:and|to) (?:fix|address|resolve)).){0,90}\Z"
)
_TITLE = re.compile(r"(?: \(\w{1,12}\))?(?::| -) (?!see\b)(.+?)(?:\. |\.?\Z)", re.I)


def cves_in(text: str) -> set[str]:
    return {f"CVE-{year}-{number}" for year, number in _CVE.findall(text)}


def cves_addressed(text: str) -> set[str]:
    """The CVEs that a note claims to deal with, as against warning of one or reverting its fix."""
    from relgraph.graph.lexicon.reverts import (  # Its patterns are slow to compile.
        REVERT,
        revert_in,
    )

    if not cves_in(text) or _DENIES_A_FIX.search(text):
        return set()
    # "Reverted the fix of CVE-…" is no fix, and "Reverted X to fix CVE-…" is one.
    if (revert := revert_in(text)) and revert.manner == REVERT and not _AIMS_AT.search(text):
        return set()
    sentences = re.split(r"(?<=[a-z)])\. +(?=[A-Z])", prose(text))
    opens_as_fix = sentences[0].lstrip("[*").startswith("CVE") or _DEALS_WITH.search(sentences[0])
    return {
        f"CVE-{found[1]}-{found[2]}"
        for sentence in sentences
        if opens_as_fix or _DEALS_WITH.search(sentence)
        for found in _CVE.finditer(sentence)
        if not _IN_PASSING.search(sentence[max(found.start() - 150, 0) : found.start()])
    }


def title_of_cve(text: str, cve: str) -> str | None:
    """The words after `CVE-…: `, where they are about that CVE alone."""
    plain = prose(text)
    first = _CVE.search(plain)
    title = _TITLE.match(plain, first.end()) if first and first[0].upper() == cve else None
    return title[1] if title else None
