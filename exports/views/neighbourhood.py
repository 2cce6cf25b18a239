"""Changes with the authors, SIGs, components and CVEs around them, the most important first."""

import math
from collections import defaultdict

from relgraph.exports.views.scene import ProjectLine, Scene, change_node, entity_node, lines_of
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.text import counted
from relgraph.queries.engine.session import Session
from relgraph.queries.records.changes import Change, load_changes
from relgraph.queries.records.labels import (
    ancestors,
    most_specific,
    named_by_changes,
    origin_numbers,
)
from relgraph.queries.records.names import Entity, describe

# A change with more SIGs than this says little about any of them, and ties the picture in knots.
_MOST_SIGS = 3
_CANDIDATES = 1200


def neighbourhood_scene(
    session: Session,
    title: str,
    nodes: set[Iri],
    centres: dict[Entity, set[Iri]],
    budget: int,
    hubs: bool = True,
) -> Scene:
    """`centres` are the things asked for, each with its changes."""
    scene = Scene(title)
    cves, parents = named_by_changes(session, "vulnerability"), ancestors(session)
    # Changes are named for PR numbers, which tell the newest without loading them all.
    newest = sorted(nodes, key=lambda node: (origin_numbers([node]), node), reverse=True)
    candidates = load_changes(session, newest[:_CANDIDATES])
    candidates.reverse()
    drawn: dict[Change, list[Iri]] = {}
    taken = {entity.iri for entity in centres if entity.kind != "PullRequest"}
    for change in sorted(candidates, key=lambda c: -_importance(c, c.iri in cves, centres)):
        sigs = change.sigs if len(change.sigs) <= _MOST_SIGS else []
        around = [
            *change.author_iris,
            *sigs,
            *most_specific(change.components, parents),
            *cves.get(change.iri, ()),
        ]
        around = around if hubs else []
        if drawn and len(taken | {change.iri, *around}) > budget:
            continue
        taken |= {change.iri, *around}
        drawn[change] = around
    _add_nodes(session, scene, drawn, centres)
    scene.lead = f"{counted(len(drawn), 'change')}, with their authors, SIGs, components and CVEs."
    if len(drawn) < len(nodes):
        among = f" among the newest {_CANDIDATES:,}" if len(nodes) > _CANDIDATES else ""
        session.note(
            f"Left out: {len(nodes) - len(drawn):,} of {len(nodes):,} changes. Kept first{among}: "
            "CVE "
            "fixes, required actions, the most backported, then the newest. Filters narrow the "
            "view."
        )
    if hubs and any(len(change.sigs) > _MOST_SIGS for change in drawn):
        session.note(
            f"A change with more than {_MOST_SIGS} SIGs has them in its panel, not as lines."
        )
    return scene


def _importance(change: Change, names_cve: bool, centres: dict[Entity, set[Iri]]) -> int:
    asked = any(
        change.iri in own
        for entity, own in centres.items()
        if len(own) < 5 and entity.kind != "Release"
    )
    return 100 * asked + 4 * names_cve + 3 * change.action_required + len(change.backported_to)


def _add_nodes(
    session: Session, scene: Scene, drawn: dict[Change, list[Iri]], centres: dict[Entity, set[Iri]]
) -> None:
    lines: dict[Iri, set[ProjectLine]] = defaultdict(set)
    degree: dict[Iri, int] = defaultdict(int)
    central = {entity.iri: own for entity, own in centres.items() if entity.kind != "PullRequest"}
    for change, around in drawn.items():
        scene.nodes[change.iri] = change_node(change) | {
            "lines": scene.named_lines(lines_of(change))
        }
        for node in dict.fromkeys(
            [*around, *(node for node, own in central.items() if change.iri in own)]
        ):
            scene.connect(change.iri, node, faint=node in central and len(drawn) > 12)
            lines[node] |= lines_of(change)
            degree[node] += 1
    for node, entity in sorted(describe(session, {*lines, *central}).items()):
        size = 24 if node in central else min(8 + 2.5 * math.sqrt(degree[node]), 20)
        scene.nodes[node] = entity_node(entity, round(size, 1)) | {
            "lines": scene.named_lines(lines[node])
        }
        scene.nodes[node]["facts"].append(["Changes in this view", str(degree[node])])
