"""Finds the fix that a known issue names: a PR, a version, or both."""

import re
from typing import NamedTuple

from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.model.versions import Version, parse_version
from relgraph.graph.support.text import unlink

_FIX = re.compile(r"(?i)\b(?:fix(?:ed)?|resolved|reverted|addressed|patched)\b")
_NO_FIX = re.compile(r"(?i)\b(?:not|no|attempts? at) (?:yet |been |be ){0,2}(?:fix|resolv|address)")
_VERSION = re.compile(
    r"(?i)\b(?:in|by|for|with) (?:the |kubernetes |version |release ){0,2}v?(\d{1,5}\.\d{1,4}"
    r"(?:\.\d{1,5})?)\b(?!\.x)"
)
# The short address of an issue also leads to a PR.
_NUMBER = re.compile(
    r"(?:github\.com/([\w.-]{1,100}/[\w.-]{1,100})/pull/|\b(?:issues?|pr)\.k8s\.io/|(?<![\w\[/])#)(\d{1,9})"
)


class NamedFix(NamedTuple):
    prs: list[int]
    version: Version | None


def named_fix_in(text: str, project: str, release: Version | None) -> NamedFix:
    prs: list[int] = []
    versions: list[Version] = []
    for clause in clauses(" ".join(text.split())):
        word = _FIX.search(clause)
        if not word or _NO_FIX.search(clause):
            continue
        # The word may open the label of the link to the fix.
        onward = clause[word.start() :]
        prs += [int(n) for home, n in _NUMBER.findall(onward) if home.lower() in ("", project)]
        versions += filter(
            None, map(parse_version, _VERSION.findall(unlink(clause)[_start(clause) :]))
        )
    # Another program's version, or a slip of the pen, does not follow the release.
    later = [one for one in versions if release and one > release and one.major == release.major]
    return NamedFix(prs, min(later, default=None))


def _start(clause: str) -> int:
    word = _FIX.search(unlink(clause))
    return word.start() if word else 0
