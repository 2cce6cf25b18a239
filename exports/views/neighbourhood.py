"""Changes with the authors, SIGs, components and CVEs around them, the most important first."""

import math
from collections import defaultdict
from collections.abc import Iterable

from relgraph.exports.views.scene import Scene, entity_node, is_label
from relgraph.exports.views.view_filter import ViewFilter
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.labels import ancestors, most_specific, named_by_changes, origin_numbers
from relgraph.queries.store.names import Entity, describe
from relgraph.queries.store.session import Session

# A change with more SIGs than this says little about any of them, and ties the picture in knots.
_MOST_SIGS = 3
_CANDIDATES = 1200
# What a click adds.
_NEIGHBOURS = 15


def neighbourhood_scene(
    session: Session,
    title: str,
    nodes: set[Iri],
    centres: dict[Entity, set[Iri]],
    budget: int,
    view_filter: ViewFilter | None,
) -> Scene:
    """`centres` are the things asked for, each with its changes."""
    scene = Scene(title, layout="timeline", total=len(nodes))
    if view_filter:
        every = load_changes(session, nodes)
        scene.offer(every)
        candidates = list(filter(view_filter.fits, every))
        scene.total = len(candidates)
        # A SIG that was looked for is drawn, even if all its changes have too many.
        sigs = describe(session, {sig for one in candidates for sig in one.sigs})
        sought = {node for node, sig in sigs.items() if is_label(view_filter.words, sig.label)}
        centres = centres | {
            sigs[node]: {one.iri for one in candidates if node in one.sigs} for node in sought
        }
    else:
        # Changes are named for PR numbers, which tell the newest without loading them all.
        newest = sorted(nodes, key=lambda node: (origin_numbers([node]), node), reverse=True)
        candidates = load_changes(session, newest[:_CANDIDATES])
    drawn: dict[Change, list[Iri]] = {}
    taken = {entity.iri for entity in centres if entity.kind != "PullRequest"}
    # Where a reader's filters leave few changes, all are drawn, with as much around them as fits.
    takes_all = view_filter not in (None, ViewFilter()) and len(candidates) + len(taken) <= budget
    taken |= {change.iri for change in candidates if takes_all}
    for change, around in _by_importance(session, candidates, centres).items():
        if not drawn or len(taken) + len({change.iri, *around} - taken) <= budget:
            taken |= {change.iri, *around}
            drawn[change] = around
        elif takes_all:
            drawn[change] = [node for node in around if node in taken]
    _add_nodes(session, scene, drawn, centres)
    if len(drawn) < scene.total:
        among = f" among the newest {_CANDIDATES:,}" if len(candidates) < scene.total else ""
        # A served view keeps its own count, as its reader adds to it.
        count = f"Left out: {scene.total - len(drawn):,} of {scene.total:,} changes. "
        session.note(
            f"{'' if view_filter else count}Kept first{among}: CVE fixes, required actions, the "
            "most backported, then the newest."
        )
    if any(len(change.sigs) > _MOST_SIGS for change in drawn):
        session.note(f"A change with more than {_MOST_SIGS} SIGs has them in its details only.")
    return scene


def add_neighbours(
    session: Session, scene: Scene, entity: Entity, nodes: Iterable[Iri], view_filter: ViewFilter
) -> None:
    """To a thing, its most important changes; to a change, all that is around it."""
    fitting = [one for one in load_changes(session, nodes) if view_filter.fits(one)]
    ranked = _by_importance(session, fitting, {})
    if entity.kind in ("Change", "PullRequest"):
        _add_nodes(session, scene, ranked, {})
        return
    fresh = [change for change in ranked if change.iri not in scene.nodes][:_NEIGHBOURS]
    drawn = {one: [n for n in ranked[one] if n in scene.nodes] + [entity.iri] for one in fresh}
    _add_nodes(session, scene, drawn, {})


def _by_importance(
    session: Session, oldest_first: list[Change], centres: dict[Entity, set[Iri]]
) -> dict[Change, list[Iri]]:
    """Each with the nodes around it."""
    cves = named_by_changes(session, "vulnerability")
    parents = ancestors(session)
    few = (own for entity, own in centres.items() if len(own) < 5 and entity.kind != "Release")
    asked = set().union(*few)

    def importance(change: Change) -> int:
        urgency = 4 * (change.iri in cves) + 3 * change.action_required
        return 100 * (change.iri in asked) + urgency + len(change.backported_to)

    return {
        change: [
            *change.author_iris,
            *(change.sigs if len(change.sigs) <= _MOST_SIGS else []),
            *most_specific(change.components, parents),
            *cves.get(change.iri, ()),
        ]
        for change in sorted(oldest_first, key=importance)[::-1]
    }


def _add_nodes(
    session: Session, scene: Scene, drawn: dict[Change, list[Iri]], centres: dict[Entity, set[Iri]]
) -> None:
    degree: dict[Iri, int] = defaultdict(int)
    central = {entity.iri: own for entity, own in centres.items() if entity.kind != "PullRequest"}
    for change, around in drawn.items():
        scene.add_change(change)
        for node in dict.fromkeys(
            [*around, *(node for node, own in central.items() if change.iri in own)]
        ):
            scene.connect(change.iri, node, faint=node in central and len(drawn) > 12)
            degree[node] += 1
    for node, entity in sorted(describe(session, {*degree, *central} - scene.nodes.keys()).items()):
        size = 20 if node in central else min(6 + 2.2 * math.sqrt(degree[node]), 16)
        scene.nodes[node] = entity_node(entity, round(size, 1))
