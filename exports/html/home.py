"""The home page of the explorer and of a site: a timeline of the lines, and a picture."""

import math
from datetime import date
from typing import Any, NamedTuple

from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.profiles.home import HomeProfile, home_profile
from relgraph.queries.store.labels import changes_by_label
from relgraph.queries.store.names import describe
from relgraph.queries.store.networks import ties
from relgraph.queries.store.session import Session

_MOST_NODES, _MOST_TIES, _MOST_YEARS = 12, 24, 8


class Axis:
    """Places days between 0 and 100. It reaches to today, unless that would dwarf the lines."""

    def __init__(self, profile: HomeProfile) -> None:
        days = [
            date.fromisoformat(day)
            for line in profile.lines
            for day in (*line.patches, line.end_of_life)
            if day
        ]
        today = date.today()
        self._first, self._last = min(days, default=today), max(days, default=today)
        if today - self._last < self._last - self._first:
            self._last = max(self._last, today)
        self.is_empty = self._first == self._last
        self.today = self.place(today.isoformat()) if self._first <= today <= self._last else None
        years = range(self._first.year + 1, self._last.year + 1)
        self.years = years[:: len(years) // _MOST_YEARS + 1]

    def place(self, day: str) -> float:
        length = max((self._last - self._first).days, 1)
        return round(100 * (date.fromisoformat(day) - self._first).days / length, 1)


class Dot(NamedTuple):
    label: str
    x: int
    y: int
    radius: float


class Picture(NamedTuple):
    title: str
    dots: list[Dot]
    # Each with its width.
    ties: list[tuple[Dot, Dot, float]]


def home_context(session: Session) -> dict[str, Any]:
    profiles = [home_profile(session, project) for project in session.projects]
    picture = _picture(session, "sig", "SIGs") or _picture(session, "component", "components")
    return {"profiles": [(one, Axis(one)) for one in profiles], "picture": picture}


def _picture(session: Session, kind: str, plural: str) -> Picture | None:
    sizes = {node: len(own) for node, own in changes_by_label(session, kind).items()}
    busiest = sorted(sizes, key=lambda node: (-sizes[node], node))[:_MOST_NODES]
    if not busiest[1:]:
        return None
    dots: dict[Iri, Dot] = {}
    for place, (node, entity) in enumerate(sorted(describe(session, busiest).items())):
        angle = 2 * math.pi * (place + 0.5) / len(busiest)
        x, y = round(130 * math.sin(angle)), round(-125 * math.cos(angle))
        radius = round(4 + 12 * math.sqrt(sizes[node] / sizes[busiest[0]]), 1)
        dots[node] = Dot(entity.label.removeprefix("SIG "), x, y, radius)
    shared = {pair: len(own) for pair, own in ties(session, kind, bool).items()}
    drawn = sorted((one for one in shared if {*one} <= {*dots}), key=lambda p: (-shared[p], p))
    return Picture(
        f"The busiest {plural}, tied by the changes that they share",
        list(dots.values()),
        [
            (dots[one], dots[other], round(0.5 + 7 * shared[one, other] / shared[drawn[0]], 1))
            for one, other in drawn[:_MOST_TIES]
        ],
    )
