"""An upgrade as a map of components, each of which opens into its changes."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from relgraph.exports.views.budget import MOST_NODES
from relgraph.exports.views.columns import arrange_by_release
from relgraph.exports.views.narrowing import Narrowing
from relgraph.exports.views.scene import Scene, entity_node, plain_node
from relgraph.graph.lexicon.kinds import DEFAULT_CHANGE, REMOVAL
from relgraph.graph.rdf.vocabulary import Iri
from relgraph.graph.text import counted
from relgraph.queries.engine.session import Session
from relgraph.queries.profiles.lists import kinds_of
from relgraph.queries.questions.upgrade.question import upgrade
from relgraph.queries.questions.upgrade.rows import UpgradeRow
from relgraph.queries.records.changes import Change, load_changes
from relgraph.queries.records.filters import Filters
from relgraph.queries.records.labels import ancestors, most_specific
from relgraph.queries.records.names import describe
from relgraph.queries.records.tags import version_of

_NONE = Iri("no component")
_KEY = ("", "May break: a certain loss, a required action, a removal or a changed default")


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
    session: Session, versions: Sequence[str], filters: Filters, narrowing: Narrowing | None
) -> Scene:
    start, end = versions
    answer = upgrade.function(session, start, end, **filters)
    rows = {row.change: row for row in answer if row.effect == "gained" or row.certain}
    changes = load_changes(session, map(Iri, rows))
    scene = Scene(f"Upgrade from {start} to {end}", answer.headline, layout="clusters")
    scene.kinds = {kind for change in changes for kind in kinds_of(change)}
    scene.key += [("", "Size: the number of changes"), _KEY]
    parents = ancestors(session)
    by_part: dict[Iri, list[Change]] = defaultdict(list)
    for change in filter((narrowing or Narrowing()).fits, changes):
        for part in most_specific(change.components, parents) or [_NONE]:
            by_part[part].append(change)
    roots = {part: min({part, *parents[part]}, key=lambda n: len(parents[n])) for part in by_part}
    entities, sizes = (
        describe(session, {*by_part, *roots.values()} - {_NONE}),
        Counter(roots.values()),
    )
    largest = max(map(len, by_part.values()), default=1)
    clusters: dict[str, list[str]] = defaultdict(list)
    for part in sorted(by_part, key=lambda part: (-len(by_part[part]), part)):
        own = by_part[part]
        risks = Counter(risk for change in own for risk in _risks(rows[change.iri]))
        risky = sum(bool(_risks(rows[change.iri])) for change in own)
        node = entity_node(entities[part]) if part in entities else plain_node("", "No component")
        inner = scene.inner[part] = _changes_scene(node["label"], own, rows)
        scene.nodes[part] = node | {
            "type": "ExposedPart" if risky else "Part",
            "summary": counted(len(own), "change") + f", {risky} may break" * bool(risky),
            "words": " ".join(one["words"] for one in inner.nodes.values()),
            "size": round(8 + 36 * math.sqrt(len(own) / largest), 1),
            "badge": risky,
            "kinds": sorted(inner.kinds),
            "facts": [
                ["Changes", str(len(own))],
                *([k.capitalize(), str(n)] for k, n in risks.items()),
            ],
        }
        is_family = sizes[roots[part]] > 1
        clusters[entities[roots[part]].label if is_family else "Other components"].append(part)
    for name, parts in clusters.items():
        scene.add_box(
            name, counted(len({c for part in parts for c in by_part[Iri(part)]}), "change"), parts
        )
    session.note("A change to several components is in each. Regressions and CVEs are in the plan.")
    return scene


def _changes_scene(title: str, changes: list[Change], rows: dict[str, UpgradeRow]) -> Scene:
    scene = Scene(title, total=len(changes))
    ordered = sorted(changes, key=lambda change: not _risks(rows[change.iri]))[:MOST_NODES]
    for change in ordered:
        row, node = rows[change.iri], scene.add_change(change)
        node["facts"][:0] = [["In this upgrade", f"{row.effect}: {row.evidence}"]]
        if risks := _risks(row):
            node.update({"type": "RiskyChange", "size": 11})
            node["facts"][:0] = [["May break", ", ".join(risks)]]
    arrange_by_release(scene, {change: version_of(rows[change.iri].release) for change in ordered})
    scene.key.append(_KEY)
    return scene
