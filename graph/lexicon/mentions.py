"""Finds what a note names: other PRs and issues, KEPs, flags and metrics."""

import re
from collections.abc import Container
from typing import NamedTuple

from relgraph.graph.support.text import unlink

_GITHUB_LINK = re.compile(
    r"(?:\[[^\[\]]{0,300}\]\( ?)?https?://(?:www\.)?github\.com?/([\w.-]{1,100}/[\w.-]{1,100})"
    r"/(pull|issues)/(\d{1,9})",
    re.ASCII,
)
_NUMBER = re.compile(
    r"(?:\b([\w-]{1,39}/[\w.-]{1,100})|(?i:\b(issue) ?|\b(PR) ?)|(?<![\w&/]))#(\d{2,9})\b", re.ASCII
)
_KEP = re.compile(
    r"\bKEP[- #]{1,2}(\d{1,5})\b|/keps/[\w-]{1,40}/(?:[a-z-]{1,40}/)?(?!00)(\d{1,5})-"
    r"|(?:kep|features)\.k8s\.io/(\d{1,5})\b|/kubernetes/(?:enhancements|features)/issues/(\d{1,5})",
    re.I | re.ASCII,
)
_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z0-9]{0,30}(?:[-.][a-z0-9]{1,30}){0,12}(?![\w*])(?!-\*)")
_SNAKE_CASE = re.compile(r"(?<![\w./*-])[a-z][a-z0-9]{0,30}(?:_[a-z0-9]{1,30}){1,14}(?![\w*/=-])")
# Not "asymmetric", "encountered" or "counterpart".
_OF_METRICS = re.compile(r"(?:(?<![A-Za-z])|(?=[A-Z]))(?i:metric|histogram|gauge|counter(?!part))")
_METRIC_UNIT = re.compile(r"_(total|seconds|microseconds|milliseconds|bytes|count|bucket)$")


class Reference(NamedTuple):
    """A PR or an issue. A bare `#123` does not say which, and then `kind` is None."""

    repository: str | None
    number: int
    kind: str | None


def references_in(text: str) -> set[Reference]:
    if "#" not in text and "github." not in text:
        return set()
    found = {
        Reference(repository.lower(), int(number), kind)
        for repository, kind, number in _GITHUB_LINK.findall(text)
    }
    linked = {reference.number for reference in found}
    for repository, issue, pull, number in _NUMBER.findall(unlink(_GITHUB_LINK.sub(" ", text))):
        if int(number) not in linked:
            kind = "issues" if issue else "pull" if pull else None
            found.add(Reference(repository.lower() or None, int(number), kind))
    return found


def keps_in(text: str) -> set[int]:
    lowered = text.lower()
    if "kep" not in lowered and "enhancements/" not in lowered and "features" not in lowered:
        return set()
    return {int(next(filter(None, groups))) for groups in _KEP.findall(text)}


def flags_in(plain: str) -> set[str]:
    return set(_FLAG.findall(plain)) if "--" in plain else set()


def metrics_in(plain: str, known: Container[str] = ()) -> set[str]:
    """Snake-case names that are known, end in a unit, or stand in a note about metrics."""
    if "_" not in plain:
        return set()
    about_metrics = _OF_METRICS.search(plain)
    return {
        name
        for name in _SNAKE_CASE.findall(plain)
        if name in known
        or (name.count("_") > 1 and about_metrics)
        or (_METRIC_UNIT.search(name) and (about_metrics or name.count("_") > 2))
    }
