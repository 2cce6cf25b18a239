"""Finds the well-known labels and taints of nodes that a note drops, replaces or deprecates."""

import re
from collections.abc import Iterator

from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.lexicon.deprecations import deprecated_words
from relgraph.graph.model.lifecycles import DEPRECATED, LABEL, REMOVED, RENAMED, TAINT, Thing

_KEY = r"(?<![\w.-])(?:[a-z-]{1,40}\.){0,4}(?:kubernetes|k8s)\.io/[\w-]{1,63}(?:\.[\w-]{1,40}){0,4}"
_QUOTED = rf"[\"']?{_KEY}(?::\w+)?[\"']?"
_KEYS = rf"{_QUOTED}(?:(?:,? and |, ){_QUOTED}){{0,9}}"
_NOUN = r"(?:(?:deprecated|old|legacy|beta|node) ){0,2}(?:label|taint)s?"
_NAMED = rf"(?:{_NOUN} {_KEYS}|{_KEYS} {_NOUN})"
_GONE = re.compile(
    rf"(?P<passive>{_NAMED}),? (?:(?:is|are|will) no longer (?:be )?(?:added|applied|set)"
    r"|(?:is|are|was|were|ha(?:s|ve) been)(?: now)? (?:removed|dropped)(?! from the default))"
    r"|(?:(?:^|: )(?:remove[sd]?|drop(?:s|ped)?)|stop(?:s|ped)? (?:applying|adding|setting)"
    rf"|no longer (?:applies|adds|sets)) (?:the )?(?P<active>{_NAMED})",
    re.I,
)
_BOTH_TAINTS = re.compile(rf"old taint \W?({_KEY})\S* and (?:the )?new taint \W?({_KEY})")


def label_events(plain: str) -> Iterator[tuple[Thing, str, str | None]]:
    """Each with what happens to it, and its replacement."""
    for clause in clauses(plain) if ".io/" in plain and re.search("label|taint", plain) else ():
        if both := _BOTH_TAINTS.search(clause):
            yield Thing(TAINT, both[1]), RENAMED, both[2]
        gone = _GONE.search(clause)
        words = (gone["passive"] or gone["active"]) if gone else deprecated_words(clause) or ""
        kind = TAINT if "taint" in words else LABEL if "label" in words else None
        keys = re.findall(_KEY, words) if kind else []
        near = (dict.fromkeys(re.findall(_KEY, one)) for one in (clause, plain))
        others = next(filter(None, ([key for key in one if key not in keys] for one in near)), [])
        for index, key in enumerate(keys):
            successor = others[index] if len(others) == len(keys) else None
            yield Thing(kind or LABEL, key), REMOVED if gone else DEPRECATED, successor
