"""Gives each number of a report's page its own link, and report.js the list that it leads to."""

from functools import lru_cache
from itertools import chain
from typing import Any

from relgraph.graph.rdf.vocabulary import Iri, local_name, project_of
from relgraph.graph.support.text import counted, slug
from relgraph.queries.reports.figures import Count


@lru_cache(maxsize=2**15)
def _key(change: Iri) -> str:
    return f"{project_of(change)}/{local_name(change)}"


class DrillDown:
    def __init__(self, rows: list[Iri]) -> None:
        """`rows` are the changes of the page's table, in order."""
        self._places = {change: place for place, change in enumerate(rows)}
        self._lists: dict[tuple[Iri, ...], int] = {}
        self._anchors: dict[tuple[str, ...], str] = {}
        self._figures: dict[str, dict[str, Any]] = {}

    def anchor(self, count: Count, *name: str) -> str:
        """It is made from the name, so that a link still holds after the next build."""
        if name not in self._anchors:
            anchor = f"behind-{slug(' '.join(name))}"
            anchor += f"-{len(self._figures)}" * (anchor in self._figures)
            self._anchors[name] = anchor
            self._figures[anchor] = self._figure(count, " · ".join(filter(None, name)))
        return f"#{self._anchors[name]}"

    def _figure(self, count: Count, name: str) -> dict[str, Any]:
        figure = {"title": f"{name}: {count.value:,.10g}", "list": self._list(count.changes)}
        if count.members is not None:
            return figure | {"members": [(label, self._list(own)) for label, own in count.members]}
        if count.is_measure:
            figure["title"] = f"{figure['title']}, from {counted(len(count.changes), 'change')}"
        return figure

    def _list(self, changes: tuple[Iri, ...]) -> int:
        return self._lists.setdefault(changes, len(self._lists))

    def as_json(self) -> dict[str, Any]:
        places = self._places
        for change in dict.fromkeys(chain.from_iterable(self._lists)):
            places.setdefault(change, len(places))
        lists = [[*map(places.__getitem__, own)] for own in self._lists]
        return {
            "figures": self._figures,
            "usual": next(iter(self._figures), None),
            "lists": lists,
            "keys": [*map(_key, places)],
        }
