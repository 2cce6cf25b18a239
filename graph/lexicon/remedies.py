"""Finds the fix that a known issue names: a PR, a version, or both."""

import re
from typing import NamedTuple

from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.text import unlink
from relgraph.graph.versions import Version, parse_version

_REMEDY = re.compile(r"(?i)\b(?:fix(?:ed)?|resolved|reverted|addressed|patched)\b")
_NO_REMEDY = re.compile(
    r"(?i)\b(?:not|no|attempts? at) (?:yet |been |be ){0,2}(?:fix|resolv|address)"
)
_VERSION = re.compile(
    r"(?i)\b(?:in|by|for|with) (?:the |kubernetes |version |release ){0,2}v?(\d{1,5}\.\d{1,4}"
    r"(?:\.\d{1,5})?)\b(?!\.x)"
)
# The short address of an issue also leads to a PR.
_NUMBER = re.compile(
    r"(?:github\.com/([\w.-]{1,100}/[\w.-]{1,100})/pull/|\b(?:issues?|pr)\.k8s\.io/|(?<![\w\[/])#)(\d{1,9})"
)


class Remedy(NamedTuple):
    prs: list[int]
    version: Version | None


def remedy_in(text: str, project: str, release: Version | None) -> Remedy:
    prs: list[int] = []
    versions: list[Version] = []
    for clause in clauses(" ".join(text.split())):
        word = _REMEDY.search(clause)
        if not word or _NO_REMEDY.search(clause):
            continue
        # The word may open the label of the link to the fix.
        onward = clause[word.start() :]
        prs += [int(n) for home, n in _NUMBER.findall(onward) if home.lower() in ("", project)]
        versions += filter(
            None, map(parse_version, _VERSION.findall(unlink(clause)[_start(clause) :]))
        )
    # Another program's version, or a slip of the pen, does not follow the release.
    later = [one for one in versions if release and one > release and one.major == release.major]
    return Remedy(prs, min(later, default=None))


def _start(clause: str) -> int:
    word = _REMEDY.search(unlink(clause))
    return word.start() if word else 0
