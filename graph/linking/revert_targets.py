"""Finds what a revert reverts when it gives no number, among the notes that its line contains."""

import re
import sys
from bisect import bisect_right
from collections import defaultdict
from functools import cache, lru_cache
from operator import attrgetter

from relgraph.graph.lexicon.clauses import clauses
from relgraph.graph.lexicon.reverts import RESTORE, REVERT, StatedRevert
from relgraph.graph.linking.rare_words import IGNORED, Candidate, Target, by_rare_words
from relgraph.graph.linking.similarity import is_distinctive
from relgraph.graph.linking.units import Unit, Wording
from relgraph.graph.model.records import Release
from relgraph.graph.model.versions import Version, loose_order
from relgraph.graph.support.text import prose, words

# Reverts come soon, and this keeps the cost linear. It is about four Kubernetes lines.
_MOST_CANDIDATES = 2000
_GATE = r"[A-Z][A-Za-z0-9]{0,30}?[a-z][A-Z][A-Za-z0-9]{1,60}"
_GATES = re.compile(rf"\b{_GATE}(?:(?:,? and |, ){_GATE}){{0,20}}\b")
_TAKES_AWAY = re.compile(
    r"(?i)^\W*(?:[\w-]{1,30}: )?(?:remov|deprecat|drop)|(?:is|are|been) (?:removed|deprecated)"
)
_OF_A_GATE = re.compile(r"(?i)\b(?:gates?|feature|alpha|beta|GA|by default)\b")
_ADVANCES = re.compile(
    r"(?i)\b(?:graduat|promot)|\b(?:to|is|now|as) (?:beta|GA|stable)\b|(?:enabled?|on"
    r"|true)\b.{0,12} by default"
)


class TargetFinder:
    def __init__(self, units: list[Unit], releases: dict[Version, Release]) -> None:
        self._releases = releases
        self._order = sorted(releases)
        self._listed: dict[Version, list[Unit]] = defaultdict(list)
        self._worded: dict[Wording, list[Unit]] = defaultdict(list)
        for unit in reversed(units):
            for wording in unit.wordings:
                self._worded[wording].append(unit)
            for version in {note.release for note in unit.notes if note.release}:
                self._listed[version].append(unit)
        self._candidate = cache(_candidate)
        self._taken_away = cache(_taken_away)
        self._contained_in = lru_cache(maxsize=64)(self._newest_contained)

    def find(self, stated: StatedRevert, text: str, release: Version, below: int) -> list[Target]:
        """`below` is the revert's own number, or 0. What it reverts was opened before it."""
        plain, below = prose(text), below or sys.maxsize
        candidates = [
            one for one in self._contained_in(release) if one.number < below and one.text != plain
        ]
        if quoted := _by_quote(stated, candidates, self._worded):
            return quoted
        candidates = [one for one in candidates if not one.is_revert]
        if stated.manner == RESTORE:
            taken = list(filter(None, map(self._taken_away, candidates)))
            return by_rare_words(stated.subject, plain, taken, release)
        # "Reverts to …" and "… to match …" describe the old behaviour, not the change.
        if re.search(r"(?i)^(?:back )?to ", stated.subject):
            return []
        subject = re.split(r"(?i) to match ", stated.subject)[0]
        found = _by_gate(subject, candidates) or _by_version(stated, candidates)
        if found or stated.manner != REVERT:
            return found
        return by_rare_words(
            subject, plain, candidates, release, 1 if subject == stated.subject else 4
        )

    def _newest_contained(self, version: Version) -> list[Candidate]:
        units: dict[Unit, None] = {}
        for index in reversed(range(bisect_right(self._order, version))):
            release = self._order[index]
            if version.contains(release, self._releases[release].carried_forward):
                units.update(dict.fromkeys(self._listed[release]))
            if len(units) >= _MOST_CANDIDATES:
                break
        newest = sorted(units, key=attrgetter("number"), reverse=True)[:_MOST_CANDIDATES]
        return [self._candidate(unit) for unit in newest if unit.wordings]


def _candidate(unit: Unit) -> Candidate:
    return Candidate(unit, prose(max((note.text for note in unit.own_notes), key=len)))


def _taken_away(candidate: Candidate) -> Candidate | None:
    """Only what a note removed or deprecated can be added back."""
    if not candidate.words & {"remov", "deprecat", "drop", "dropp"}:
        return None
    opening = clauses(candidate.text)[0]
    return Candidate(candidate.unit, opening) if _TAKES_AWAY.search(opening) else None


def _by_quote(
    stated: StatedRevert, candidates: list[Candidate], worded: dict[Wording, list[Unit]]
) -> list[Target]:
    """`Revert "X"` or `Revert X`, where X is the whole of another note."""
    wordings = {words(text) for text in (stated.quote, stated.subject) if text}
    quoted = {unit for one in filter(is_distinctive, wordings) for unit in worded.get(one, ())}
    for candidate in candidates if quoted else ():
        if candidate.unit in quoted:
            return [Target(candidate.unit, "quote", 0.95, "it quotes that note")]
    return []


def _by_gate(subject: str, candidates: list[Candidate]) -> list[Target]:
    listed = _GATES.search(subject) if _OF_A_GATE.search(subject) else None
    found = []
    for gate in re.split(r",? and |, ", listed[0]) if listed else ():
        # "Evented PLEG" is EventedPLEG.
        spelt = re.compile(rf"\b{re.sub('(?<=[a-z])(?=[A-Z])', ' ?', gate)}\b")
        naming = [
            one
            for one in candidates
            if gate.lower() in one.letters and not one.unit.says_it_fixes and spelt.search(one.text)
        ]
        advancing = [one for one in naming if _ADVANCES.search(one.text)]
        if advancing:
            found.append(Target(advancing[0].unit, "gate", 0.9, f"it moves {gate} back", gate))
        elif len(naming := [one for one in naming if not one.unit.is_fix]) == 1:
            evidence = f"it moves {gate} back, which only that note names"
            found.append(Target(naming[0].unit, "gate", 0.8, evidence, gate))
    return found


def _by_version(stated: StatedRevert, candidates: list[Candidate]) -> list[Target]:
    """A return to an older version reverts the latest note that moved to a higher one."""
    back = re.search(
        r"(?i)(.+?) (?:back )?to v?(\d+(?:\.\d+){1,3})(?![\w.-]* behavio)", stated.subject
    )
    names = [word for word in words(back[1]) if word not in IGNORED] if back else []
    if not back or not names:
        return []
    moved = re.compile(
        rf"(?i)\b{re.escape(names[0])}\w?\b(?: [a-z]{{1,12}}){{0,4}} ?v?(\d+(?:\.\d+){{1,3}})"
    )
    for candidate in candidates:
        if names[0] in candidate.words and (found := moved.search(candidate.text[:200])):
            if loose_order(found[1]) <= loose_order(back[2]):
                break
            return [
                Target(
                    candidate.unit,
                    "version",
                    0.8,
                    f"it goes back from {found[1]} to {back[2]}",
                    names[0],
                )
            ]
    return []
