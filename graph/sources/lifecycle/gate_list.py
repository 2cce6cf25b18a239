"""`versioned_feature_list.yaml`, which Kubernetes generates from the source of its gates."""

from collections.abc import Iterator

from relgraph.graph.model.lifecycles import (
    DEPRECATED,
    GATE,
    GATE_LIST,
    LOCKED,
    STABLE,
    STAGES,
    UNLOCKED,
    Item,
    Milestone,
    Reference,
    Thing,
)
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Batch, Diagnostic, Record
from relgraph.graph.sources.lifecycle.pages import line_in, line_in_path
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.files import Source
from relgraph.graph.support.yaml_tree import Node, read_yaml

# A gate that guards old behaviour is dated to this line, whenever it was added.
_ALWAYS = (1, 0)


def recognise(source: Source) -> bool:
    return all(mark in source.text[:3000] for mark in (" versionedSpecs:", " preRelease:"))


def read(source: Source) -> Batch:
    start = source.text.rfind("\n", 0, max(source.text.find("- name:"), 0)) + 1
    text = "\n" * source.text.count("\n", 0, start) + source.text[start:]
    entries = [one for document in read_yaml(text, source.name) for one in document.items]
    gates = {Thing(GATE, one.at("name").text): one for one in entries if one.at("name").text}
    records = [one for gate, node in gates.items() for one in _stages(gate, node, source.name)]
    lines = [one.line for one in records if isinstance(one, Milestone)]
    if not lines:
        raise RelgraphError(f"{source.name}: this list of gates has no gate with a version.")
    # A list from the main branch is ahead of the last release, and cannot show that a gate is gone.
    own = line_in_path(source.path)
    line = own or (1, max(lines)[1] - 1)
    items = {gate: Item(node.line) for gate, node in gates.items()}
    records.append(Reference(GATE_LIST, GATE, None, line, source.name, items, bool(own)))
    return Batch(KUBERNETES, records)


def _stages(gate: Thing, entry: Node, file: str) -> Iterator[Record]:
    was_locked = False
    for spec in entry.at("versionedSpecs").items:
        stage = spec.at("preRelease").text.lower().replace("ga", STABLE) or STABLE
        line, default = line_in(spec.at("version").text), spec.at("default").text.lower()
        if not line or stage not in (*STAGES, DEPRECATED) or default not in ("true", "false"):
            yield Diagnostic(file, spec.line, "unread", "a stage with no known name or version")
        elif line != _ALWAYS:
            begun = Milestone(gate, stage, line, GATE_LIST, file, spec.line, default)
            yield begun
            is_locked = spec.at("lockToDefault").text.lower() == "true"
            if is_locked != was_locked:
                yield begun._replace(event=LOCKED if is_locked else UNLOCKED)
            was_locked = is_locked
