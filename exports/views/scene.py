"""What a view draws, and how changes and other entities are described in it."""

from dataclasses import dataclass, field
from typing import NamedTuple, NotRequired, TypedDict, Unpack

from relgraph.exports.html.pages import note_html
from relgraph.exports.tabular import cells
from relgraph.graph.rdf.vocabulary import GITHUB, local_name, pr_iri
from relgraph.graph.text import excerpt
from relgraph.graph.versions import Line, line_name
from relgraph.queries.records.changes import Change
from relgraph.queries.records.names import Entity, noun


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
    lines: NotRequired[list[str]]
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


class Lane(TypedDict):
    name: str
    remark: str


ProjectLine = tuple[str, Line]


@dataclass
class Scene:
    title: str
    lead: str = ""
    nodes: dict[str, SceneNode] = field(default_factory=dict)
    edges: dict[str, Edge] = field(default_factory=dict)
    # What was left out, and how the input was read.
    notes: list[str] = field(default_factory=list)
    lanes: list[Lane] = field(default_factory=list)
    _lines: set[ProjectLine] = field(default_factory=set)

    def connect(self, source: str, target: str, **style: Unpack[EdgeStyle]) -> None:
        self.edges[f"{source} {target}"] = Edge(source, target, style)

    def edges_as_json(self) -> list[dict[str, object]]:
        return [
            {"id": key, "from": edge.source, "to": edge.target, **edge.style}
            for key, edge in self.edges.items()
        ]

    def named_lines(self, lines: set[ProjectLine]) -> list[str]:
        """Names for the version-range filter, which also learns of these lines."""
        self._lines |= lines
        return list(map(_line_label, sorted(lines)))

    @property
    def lines(self) -> list[str]:
        return list(map(_line_label, sorted(self._lines)))


def _line_label(line: ProjectLine) -> str:
    repository = line[0].partition("/")[2]
    return (
        line_name(line[1]) if repository == "kubernetes" else f"{repository} {line_name(line[1])}"
    )


def lines_of(change: Change) -> set[ProjectLine]:
    return {(change.project, release.line) for release in change.releases}


def change_node(change: Change) -> SceneNode:
    picks = [f"{one}: {one.evidence}" for one in change.listings if one.role == "backport"]
    facts = {
        "First release in each line": ", ".join(map(str, change.first_releases)),
        "Action required": "yes" if change.action_required else "",
        "Authors": ", ".join(change.authors),
        "Kinds": ", ".join(change.kinds),
        "SIGs": ", ".join(map(local_name, change.sigs)),
        "Components": ", ".join(map(local_name, change.components)),
        "Evidence for its backports": "; ".join(picks),
    }
    return {
        "iri": change.iri,
        "type": "Change",
        "label": change.label if change.prs else excerpt(cells.display("text", change.text), 24),
        "summary": excerpt(cells.display("text", change.text), 300),
        "html": str(note_html(change.text)),
        "facts": [[name, value] for name, value in facts.items() if value],
        "links": [[f"#{n} on GitHub", pr_iri(change.project, n)] for n in change.prs],
        "size": 6 + min(len(change.backported_to), 3),
    }


def entity_node(entity: Entity, size: float = 11) -> SceneNode:
    is_text = entity.kind in ("Entry", "Change")
    return {
        "iri": entity.iri,
        "type": entity.kind,
        "label": excerpt(entity.label, 36),
        "summary": entity.label if is_text else "",
        "html": str(note_html(entity.label)) if is_text else "",
        "facts": [
            ["Type", noun(entity.kind)],
            *([["Project", entity.project]] if entity.project else []),
        ],
        "links": [["On GitHub", entity.iri]] if entity.iri.startswith(GITHUB) else [],
        "size": size,
    }
