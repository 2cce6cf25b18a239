"""An upgrade as a map of components, each of which opens into its changes."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from relgraph.exports.views.budget import MOST_NODES
from relgraph.exports.views.columns import arrange_by_release
from relgraph.exports.views.scene import Scene, SceneNode, entity_node, plain_node
from relgraph.exports.views.view_filter import ViewFilter
from relgraph.graph.lexicon.kinds import DEFAULT_CHANGE, REMOVAL
from relgraph.graph.lexicon.tables import table
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.rdf.vocabulary import Iri, local_name
from relgraph.graph.support.text import counted
from relgraph.queries.answers.answer import INCOMPLETE
from relgraph.queries.profiles.lists import kinds_of
from relgraph.queries.questions.upgrade.question import Upgrade
from relgraph.queries.questions.upgrade.rows import UpgradeRow
from relgraph.queries.store.changes import Change, load_changes
from relgraph.queries.store.filters import Filters
from relgraph.queries.store.labels import ancestors, most_specific
from relgraph.queries.store.names import Entity, describe
from relgraph.queries.store.session import Session
from relgraph.queries.store.tags import version_of

_MOST_PARTS, _RISK_WEIGHT = 22, 3
_NONE = Iri("no component")
_KEY = ("", "May break: a loss, action, removal or new default")


class _Part(NamedTuple):
    key: str
    node: SceneNode
    changes: list[Change]


def _risks(row: UpgradeRow) -> list[str]:
    if row.effect == "lost":
        return ["lost"]
    applying = {
        "action required": row.action_required,
        "removal": REMOVAL in row.kinds,
        "changed default": DEFAULT_CHANGE in row.kinds,
    }
    return [name for name, applies in applying.items() if applies]


def upgrade_scene(
    session: Session, versions: Sequence[str], filters: Filters, view_filter: ViewFilter | None
) -> Scene:
    start, end = versions
    answer = Upgrade(session, versions, filters).answer(has_plan=False)
    rows = {row.change: row for row in answer if row.effect == "gained" or row.certain}
    changes = load_changes(session, map(Iri, rows))
    summary = (INCOMPLETE * (not answer.is_complete) + answer.headline).split("\n")
    scene = Scene(f"Upgrade from {start} to {end}", " ".join(summary[:2]), layout="clusters")
    session.notes[:0] = summary[2:]
    session.note("A change to several components is in each. Regressions and CVEs are not drawn.")
    scene.kinds = {kind for change in changes for kind in kinds_of(change)}
    scene.key += [("", "Size: the number of changes"), _KEY]
    fitting = list(filter((view_filter or ViewFilter()).fits, changes))
    if len(fitting) < len(changes):
        scene.lead += (
            f"\nThe map shows only the {len(fitting):,} of {len(changes):,} changes that fit the "
            "filters. The others may break a component too."
        )
    regions = _regions(session, fitting, rows)
    largest = max((len(part.changes) for own in regions.values() for part in own), default=1)
    for region, parts in regions.items():
        for key, node, own in parts:
            risks = Counter(risk for change in own for risk in _risks(rows[change.iri]))
            risky = sum(bool(_risks(rows[change.iri])) for change in own)
            inner = scene.inner[key] = _changes_scene(node["label"], own, rows)
            scene.nodes[key] = node | {
                "type": "ExposedPart" if risky else "Part",
                "summary": f"({len(own)}{f', {risky} may break' * bool(risky)})",
                "words": " ".join(one["words"] for one in inner.nodes.values()),
                "size": round(6 + 30 * math.sqrt(len(own) / largest), 1),
                "badge": risky,
                "share": round(risky / len(own), 3),
                "kinds": sorted(inner.kinds),
            }
            inner.lead = "; ".join(f"{risk.capitalize()}: {n}" for risk, n in risks.items())
        total = len({change for part in parts for change in part.changes})
        scene.add_box(region, counted(total, "change"), [part.key for part in parts])
    return scene


def _regions(
    session: Session, changes: list[Change], rows: dict[str, UpgradeRow]
) -> dict[str, list[_Part]]:
    """In each, the largest components first, and then all the minor ones as one."""
    parents = ancestors(session)
    by_part: dict[Iri, list[Change]] = defaultdict(list)
    for change in changes:
        for part in most_specific(change.components, parents) or [_NONE]:
            by_part[part].append(change)

    def weight(part: Iri) -> int:
        return sum(1 + _RISK_WEIGHT * bool(_risks(rows[one.iri])) for one in by_part[part])

    major = sorted(by_part, key=lambda part: (-weight(part), part))[:_MOST_PARTS]
    entities = describe(session, by_part.keys() - {_NONE})
    listed = {name: title for title, own in table("components")["regions"].items() for name in own}
    members: dict[str, list[Iri]] = defaultdict(list)
    for part in sorted(by_part, key=lambda part: (-len(by_part[part]), part)):
        own = (listed.get(local_name(node)) for node in (part, *parents[part]))
        is_listed = part in entities and entities[part].project == KUBERNETES
        members[next(filter(None, own if is_listed else ()), "Other")].append(part)
    regions = {}
    for region, parts in members.items():
        minor = [part for part in parts if part not in major]
        minor = minor if minor[1:] else []
        regions[region] = [
            _Part(part, _node(entities.get(part)), by_part[part])
            for part in parts
            if part not in minor
        ]
        if minor:
            rest = list(dict.fromkeys(change for part in minor for change in by_part[part]))
            regions[region].append(_Part(region, plain_node("", f"{len(minor)} more"), rest))
    return regions


def _node(component: Entity | None) -> SceneNode:
    return entity_node(component) if component else plain_node("", "No component")


def _changes_scene(title: str, changes: list[Change], rows: dict[str, UpgradeRow]) -> Scene:
    scene = Scene(title, total=len(changes))
    ordered = sorted(changes, key=lambda change: not _risks(rows[change.iri]))[:MOST_NODES]
    for change in ordered:
        row, node = rows[change.iri], scene.add_change(change)
        node["facts"][:0] = [["In this upgrade", f"{row.effect}: {row.evidence}"]]
        node["size"] = 7
        if risks := _risks(row):
            node.update({"type": "RiskyChange", "size": 11})
            node["facts"][:0] = [["May break", ", ".join(risks)]]
    arrange_by_release(scene, {change: version_of(rows[change.iri].release) for change in ordered})
    scene.key.append(_KEY)
    return scene
