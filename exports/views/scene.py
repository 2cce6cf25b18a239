"""What a view draws, and how changes and other entities are described in it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NotRequired, TypedDict, Unpack

from relgraph.exports.html.notes import note_html
from relgraph.exports.tabular import cells
from relgraph.graph.model.versions import Line, line_name
from relgraph.graph.rdf.vocabulary import GITHUB, local_name
from relgraph.graph.support.text import excerpt, opening
from relgraph.queries.profiles.lists import kinds_of, words_of
from relgraph.queries.store.changes import Change
from relgraph.queries.store.names import Entity, noun


# Nodes and edges go to the page as JSON, for vis-network and view.js.
class SceneNode(TypedDict):
    iri: NotRequired[str]
    type: str
    # In a family: origin, backport and so on.
    role: NotRequired[str]
    label: str
    summary: str
    html: str
    # Pairs of a name and a value, and of a name and an address.
    facts: list[list[str]]
    links: list[list[str]]
    size: float
    # What the filters and Find look at. Only changes, and nodes that stand for many, have kinds.
    lines: NotRequired[list[str]]
    kinds: NotRequired[list[str]]
    words: NotRequired[str]
    # How many of its changes to warn of, and their share.
    badge: NotRequired[int]
    share: NotRequired[float]
    # Only in the free layout. The page works out the others, to fit its width.
    x: NotRequired[int]
    y: NotRequired[int]


class EdgeStyle(TypedDict, total=False):
    arrows: str | dict[str, dict[str, float]]
    width: float
    backport: bool
    dashes: bool
    faint: bool
    lines: list[str]


class Edge(NamedTuple):
    source: str
    target: str
    style: EdgeStyle


class Box(TypedDict):
    """A lane, cluster or column."""

    name: str
    remark: str
    members: list[str]
    # In a timeline: "above" or "below" for what is not a column.
    band: str


ProjectLine = tuple[str, Line]


@dataclass
class Scene:
    title: str
    lead: str = ""
    # free, lanes, clusters or timeline.
    layout: str = "free"
    # How many changes it is about, if it draws them one by one.
    total: int = 0
    nodes: dict[str, SceneNode] = field(default_factory=dict)
    edges: dict[str, Edge] = field(default_factory=dict)
    boxes: list[Box] = field(default_factory=list)
    # The legend, beyond the types of nodes: the class of a sample, and what that means.
    key: list[tuple[str, str]] = field(default_factory=list)
    # The scenes that nodes open into.
    inner: dict[str, "Scene"] = field(default_factory=dict)
    changes: list[Change] = field(default_factory=list)
    # What its filters offer.
    kinds: set[str] = field(default_factory=set)
    _lines: set[ProjectLine] = field(default_factory=set)

    def connect(self, source: str, target: str, **style: Unpack[EdgeStyle]) -> None:
        self.edges[f"{source} {target}"] = Edge(source, target, style)

    def add_box(self, name: str, remark: str, members: list[str], band: str = "") -> None:
        if members:
            self.boxes.append(Box(name=name, remark=remark, members=members, band=band))

    def has_label(self, typed: str) -> bool:
        return any(is_label(typed, node["label"]) for node in self.nodes.values())

    def add_change(self, change: Change) -> SceneNode:
        self.changes += [change] * (change.iri not in self.nodes)
        self.offer([change])
        node = self.nodes[change.iri] = change_node(change)
        node["lines"] = self.named_lines(lines_of(change))
        return node

    def offer(self, changes: Iterable[Change]) -> None:
        """Let the filters choose among these changes."""
        for change in changes:
            self._lines |= lines_of(change)
            self.kinds.update(kinds_of(change))

    def named_lines(self, lines: set[ProjectLine]) -> list[str]:
        """Names for the version-range filter, which also learns of these lines."""
        self._lines |= lines
        return list(map(line_label, sorted(lines)))

    def as_json(self) -> dict[str, Any]:
        return {
            "title": self.title,
            "lead": self.lead,
            "layout": self.layout,
            "total": self.total,
            "nodes": [{**node, "id": key} for key, node in self.nodes.items()],
            "edges": [
                {"id": key, "from": edge.source, "to": edge.target, **edge.style}
                for key, edge in self.edges.items()
            ],
            "boxes": self.boxes,
            "key": self.key,
            "inner": {key: scene.as_json() for key, scene in self.inner.items()},
            "kinds": sorted(self.kinds),
            "lines": list(map(line_label, sorted(self._lines))),
        }


def is_label(typed: str, label: str) -> bool:
    """As view.js has it: in any case, and with or without a login's @ or a PR's #."""
    plain = [" ".join(one.lower().split()).lstrip("@#").rstrip("… ") for one in (typed, label)]
    return plain[0] == plain[1]


def line_label(line: ProjectLine) -> str:
    repository = line[0].partition("/")[2]
    return (
        line_name(line[1]) if repository == "kubernetes" else f"{repository} {line_name(line[1])}"
    )


def lines_of(change: Change) -> set[ProjectLine]:
    return {(change.project, release.line) for release in change.releases}


def change_node(change: Change) -> SceneNode:
    cherry_picks = [f"{one}: {one.evidence}" for one in change.entries if one.role == "backport"]
    facts = {
        "First release in each line": ", ".join(map(str, change.first_releases)),
        "PRs": cells.display("prs", change.prs, None) if change.prs[1:] else "",
        "Action required": "yes" if change.action_required else "",
        "Authors": ", ".join(change.authors),
        "Kinds": ", ".join(change.kinds),
        "SIGs": ", ".join(map(local_name, change.sigs)),
        "Components": ", ".join(map(local_name, change.components)),
        "Evidence for its backports": "; ".join(cherry_picks),
    }
    return {
        "iri": change.iri,
        "type": "Change",
        "label": change.label if change.prs else excerpt(cells.display("text", change.text), 24),
        "summary": opening(cells.display("text", change.text), 300),
        "html": str(note_html(change.text)),
        "facts": facts_from(facts),
        "links": [[f"{change.label} on GitHub", change.url]] if change.url else [],
        "size": 6 + min(len(change.backported_to), 3),
        "kinds": kinds_of(change),
        "words": words_of(change),
    }


def plain_node(kind: str, label: str) -> SceneNode:
    return SceneNode(type=kind, label=label, summary="", html="", facts=[], links=[], size=1)


def entity_node(entity: Entity, size: float = 11) -> SceneNode:
    node = plain_node(entity.kind, excerpt(entity.label, 36)) | {"iri": entity.iri, "size": size}
    node["words"] = entity.label
    if entity.kind in ("Entry", "Change"):
        node |= {"summary": entity.label, "html": str(note_html(entity.label))}
    node["facts"] = facts_from({"Type": noun(entity.kind), "Project": entity.project})
    node["links"] = [["On GitHub", entity.iri]] if entity.iri.startswith(GITHUB) else []
    return node


def facts_from(values: Mapping[str, str | None]) -> list[list[str]]:
    return [[name, value] for name, value in values.items() if value]
