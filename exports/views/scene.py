"""What a view draws, and how changes and other things are described in it."""

from dataclasses import dataclass, field
from typing import Any

from relgraph.exports import cells
from relgraph.exports.pages import note_html
from relgraph.graph.errors import RelgraphError
from relgraph.graph.text import excerpt
from relgraph.graph.versions import Line, line_name
from relgraph.graph.vocabulary import GITHUB, pr_iri
from relgraph.queries.changes import Change
from relgraph.queries.names import Thing, noun

DEFAULT_NODES, MOST_NODES = 80, 500

Node = dict[str, Any]
ProjectLine = tuple[str, Line]


@dataclass
class Scene:
    title: str
    lead: str = ""
    nodes: dict[str, Node] = field(default_factory=dict)
    edges: dict[str, dict[str, Any]] = field(default_factory=dict)
    # What was left out, and how the input was read.
    notes: list[str] = field(default_factory=list)
    lanes: list[dict[str, str]] = field(default_factory=list)
    _lines: set[ProjectLine] = field(default_factory=set)

    def connect(self, source: str, target: str, **style: Any) -> None:
        key = f"{source} {target}"
        self.edges[key] = {"id": key, "from": source, "to": target, **style}

    def named_lines(self, lines: set[ProjectLine]) -> list[str]:
        """Names for the version-range filter, which also learns of these lines."""
        self._lines |= lines
        return list(map(_line_label, sorted(lines)))

    @property
    def lines(self) -> list[str]:
        return list(map(_line_label, sorted(self._lines)))


def check_budget(budget: int) -> None:
    if not 2 <= budget <= MOST_NODES:
        raise RelgraphError(f"A view has from 2 to {MOST_NODES} nodes; more would be a hairball.")


def _line_label(line: ProjectLine) -> str:
    repository = line[0].partition("/")[2]
    return (
        line_name(line[1]) if repository == "kubernetes" else f"{repository} {line_name(line[1])}"
    )


def lines_of(change: Change) -> set[ProjectLine]:
    return {(change.project, release.line) for release in change.releases}


def change_node(change: Change) -> Node:
    picks = [f"{one}: {one.evidence}" for one in change.listings if one.role == "backport"]
    facts = {
        "First release in each line": ", ".join(map(str, change.first_releases)),
        "Action required": "yes" if change.action_required else "",
        "Authors": ", ".join(change.authors),
        "Kinds": ", ".join(change.facts["kind"]),
        "SIGs": ", ".join(change.names("sig")),
        "Components": ", ".join(change.names("component")),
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


def thing_node(thing: Thing, size: float = 11) -> Node:
    is_text = thing.kind in ("Entry", "Change")
    return {
        "iri": thing.iri,
        "type": thing.kind,
        "label": excerpt(thing.label, 36),
        "summary": thing.label if is_text else "",
        "html": str(note_html(thing.label)) if is_text else "",
        "facts": [
            ["Type", noun(thing.kind)],
            *([["Project", thing.project]] if thing.project else []),
        ],
        "links": [["On GitHub", thing.iri]] if thing.iri.startswith(GITHUB) else [],
        "size": size,
    }
