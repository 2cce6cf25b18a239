"""The whole graph at a glance: SIGs and components, tied by the changes that they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import combinations

from relgraph.exports.views.scene import ProjectLine, Scene, entity_node
from relgraph.exports.views.view_filter import ViewFilter
from relgraph.graph.rdf.vocabulary import Iri, project_of
from relgraph.queries.profiles.lists import has_words
from relgraph.queries.store.filters import Selection
from relgraph.queries.store.labels import (
    Labels,
    ancestors,
    changes_by_name,
    labels_by_change,
    most_specific,
)
from relgraph.queries.store.names import describe
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of

_MOST_NODES = 50
_TIES_EACH = 2


def overview_scene(
    session: Session, selection: Selection, budget: int, view_filter: ViewFilter | None
) -> Scene:
    scene = Scene("SIGs and components", "The busiest, tied by the changes that they share.")
    scene.key += [("", "Size: the number of changes"), ("line faint", "Width: the changes shared")]
    sigs = labels_by_change(session, "sig", selection)
    components = labels_by_change(session, "component", selection)
    parents = ancestors(session)
    lines = session.cached("changes by line", lambda: _changes_by_line(session))
    if view_filter:
        sigs, components = _narrowed(session, scene, [sigs, components], lines, view_filter)
    totals = Counter(
        node for labels in (sigs, components) for own in labels.values() for node in own
    )
    sought = _sought(session, list(totals), view_filter.words) if view_filter else set()
    order = sorted(totals, key=lambda node: (node not in sought, -totals[node], node))
    kept = set(order[: min(budget, _MOST_NODES)])
    weights: dict[tuple[Iri, Iri], float] = defaultdict(float)
    active: dict[object, set[ProjectLine]] = defaultdict(set)
    alike: dict[tuple[tuple[Iri, ...], ...], list[Iri]] = defaultdict(list)
    for change in {*sigs, *components}:
        alike[tuple(sigs.get(change, ())), tuple(components.get(change, ()))].append(change)
    for (own_sigs, own_components), changes in sorted(alike.items()):
        own_lines = _lines_of(lines, changes)
        named = [node for node in own_components if node in kept]
        for node in (*own_sigs, *named):
            active[node] |= own_lines
        labels = sorted(kept.intersection(own_sigs).union(most_specific(named, parents)))
        for pair in combinations(labels, 2):
            weights[pair] += len(changes) / (len(labels) - 1)
            active[pair] |= own_lines
    largest = max(totals.values(), default=1)
    for node, entity in sorted(describe(session, kept).items()):
        size = round(6 + 15 * math.sqrt(totals[node] / largest), 1)
        scene.nodes[node] = entity_node(entity, size) | {"lines": scene.named_lines(active[node])}
        scene.nodes[node]["facts"].append(["Changes", f"{totals[node]:,}"])
    heaviest = max(weights.values(), default=1)
    for node in sorted(kept):
        ties = sorted(
            (pair for pair in weights if node in pair), key=lambda pair: (-weights[pair], pair)
        )
        for pair in ties[:_TIES_EACH]:
            width = round(0.7 + 7 * math.sqrt(weights[pair] / heaviest), 1)
            scene.connect(*pair, width=width, lines=scene.named_lines(active[pair]))
    session.note(
        f"Drawn: the {len(kept)} busiest of {len(totals)}, and each one's {_TIES_EACH} strongest "
        "ties "
        f"({len(scene.edges)} of {len(weights)}). A change with many labels counts less for each "
        "tie."
    )
    return scene


def _narrowed(
    session: Session,
    scene: Scene,
    labellings: list[Labels],
    lines: dict[ProjectLine, set[str]],
    view_filter: ViewFilter,
) -> list[Labels]:
    kinds = labels_by_change(session, "kind")
    scene.kinds = {kind for own in kinds.values() for kind in own}
    scene.named_lines(_lines_of(lines, set().union(*labellings)))
    in_lines = set().union(*(lines.get(line, ()) for line in view_filter.lines or ()))

    def fits(change: Iri) -> bool:
        in_range = view_filter.lines is None or change in in_lines
        return in_range and (not view_filter.kind or view_filter.kind in kinds.get(change, ()))

    return [
        {change: own for change, own in labels.items() if fits(change)} for labels in labellings
    ]


def _sought(session: Session, nodes: list[Iri], words: str) -> set[Iri]:
    named = describe(session, nodes if words else [])
    return {node for node, entity in named.items() if has_words(entity.label.lower(), words)}


def _changes_by_line(session: Session) -> dict[ProjectLine, set[str]]:
    changes: dict[ProjectLine, set[str]] = defaultdict(set)
    for release, listed in changes_by_name(session, "release").items():
        changes[project_of(release), version_of(release).line] |= listed
    return changes


def _lines_of(lines: dict[ProjectLine, set[str]], changes: Collection[Iri]) -> set[ProjectLine]:
    """The lines that list any of these changes."""
    return {line for line, listed in lines.items() if not listed.isdisjoint(changes)}
