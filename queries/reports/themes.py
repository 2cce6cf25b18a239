"""Groups changes by KEP, gate and component, so that many PRs on one feature are one line."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.queries.reports.features import FIXES, NEW, OTHERS, Features, sort_of
from relgraph.queries.reports.figures import Item
from relgraph.queries.reports.highlights import in_words, kep_number
from relgraph.queries.reports.subject import Subject
from relgraph.queries.store.changes import Change

_MOST, _LARGEST, _LONGEST = 12, 15, 130


def themes_of(subject: Subject, changes: Sequence[Change], features: Features) -> list[Item]:
    """Largest first. Each change is in one, and what is too small for a line is in the last."""
    above = subject.nodes.union(*(subject.parents[node] for node in subject.nodes))
    sizes = Counter(node for change in changes for node in features.areas_of(change))

    def area_of(change: Change) -> Iri | None:
        areas = (node for node in features.areas_of(change) if node not in above)
        # The rarest tells most, unless nothing else is about it.
        return min(areas, key=lambda node: (sizes[node] == 1, sizes[node], node), default=None)

    routine = {
        "Removed feature gates": [one for one in changes if _removes_gates(one)],
        "Version bumps": [one for one in changes if one.bump and not _removes_gates(one)],
    }
    rest = [change for change in changes if not (change.bump or _removes_gates(change))]
    groups: dict[Iri, list[Change]] = {}
    keys: tuple[Callable[[Change], Iri | None], ...] = (features.kep_of, features.gate_of, area_of)
    for key in keys:
        found = defaultdict(list)
        for change in rest:
            found[key(change)].append(change)
        groups |= {node: own for node, own in found.items() if node and (own[1:] or key is area_of)}
        rest = [change for change in rest if key(change) not in groups]
    ordered = sorted(groups, key=lambda node: (-len(groups[node]), node))
    rest += (change for node in ordered[_MOST:] for change in groups[node])
    themes = [one for node in ordered[:_MOST] for one in _named(node, groups[node], features)]
    themes += (_theme(name, own) for name, own in routine.items() if own)
    return [*themes, *_by_kind("Elsewhere" if themes else "Changes", rest)]


def _removes_gates(change: Change) -> bool:
    return bool(change.removes) and all(":gate:" in node for node in change.removes)


def _named(node: Iri, changes: list[Change], features: Features) -> list[Item]:
    name = features.title_of(node) or local_name(node)
    if ":component:" in node:
        return _by_kind(name, changes)
    return [_theme(name, changes, kep_number(node) if ":kep:" in node else None)]


def _by_kind(name: str, changes: list[Change]) -> list[Item]:
    """A large area is no one theme."""
    if len(changes) <= _LARGEST:
        return [_theme(name, changes)] if changes else []
    kinds = defaultdict(list)
    for change in changes:
        kinds[sort_of(change)].append(change)
    return [_theme(f"{name}, {one}", kinds[one]) for one in (NEW, FIXES, OTHERS) if kinds[one]]


def _theme(name: str, changes: list[Change], kep: int | None = None) -> Item:
    def weight(change: Change) -> tuple[bool, bool, int]:
        return (
            "revert" in change.text.lower(),
            "feature" not in change.kinds,
            -len(change.backported_to),
        )

    ordered = sorted(changes, key=weight)
    return Item(name, in_words(ordered[0], _LONGEST), ordered, kep)
