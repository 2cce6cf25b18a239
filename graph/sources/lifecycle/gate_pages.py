"""A feature gate's page, whose front matter gives its stages."""

import re
from collections.abc import Iterator

from relgraph.graph.model.lifecycles import (
    DEPRECATED,
    GATE,
    GATE_PAGE,
    LOCKED,
    REMOVED,
    RENAMED,
    STAGES,
    UNLOCKED,
    Milestone,
    Thing,
)
from relgraph.graph.model.projects import KUBERNETES
from relgraph.graph.model.records import Batch, Diagnostic, Record
from relgraph.graph.sources.lifecycle.pages import front_matter, line_in
from relgraph.graph.support.files import Source
from relgraph.graph.support.yaml_tree import Node

_MARK = re.compile(r"""(?m)^content_type: *["']?feature_gate\b""")


def recognise(source: Source) -> bool:
    return bool(_MARK.search(source.text[:2000]))


def read(source: Source) -> Batch:
    head = front_matter(source)
    name = head.at("title").text.strip() or source.path.rpartition("/")[2].partition(".")[0]
    records = list(_milestones(Thing(GATE, name), head, source.name))
    if not records:
        records.append(Diagnostic(source.name, 1, "unread", f"the page of {name} has no stages"))
    return Batch(KUBERNETES, records)


def _milestones(gate: Thing, head: Node, file: str) -> Iterator[Record]:
    was_locked, first, end = False, None, None
    for stage in head.at("stages").items:
        event, line = stage.at("stage").text.lower(), line_in(stage.at("fromVersion").text)
        if not line or event not in (*STAGES, DEPRECATED):
            yield Diagnostic(file, stage.line, "unread", "a stage with no known name or version")
            continue
        default = stage.at("defaultValue").text.lower()
        value = default if default in ("true", "false") else None
        begun = Milestone(gate, event, line, GATE_PAGE, file, stage.line, value)
        yield begun
        is_locked = "true" in (stage.at(key).text.lower() for key in ("locked", "lockToDefault"))
        if is_locked != was_locked:
            yield begun._replace(event=LOCKED if is_locked else UNLOCKED)
        was_locked, first, end = is_locked, first or line, line_in(stage.at("toVersion").text)
    if not first:
        return
    for former in head.at("former_titles").items:
        old = Thing(GATE, former.text)
        yield Milestone(old, RENAMED, first, GATE_PAGE, file, former.line, None, gate.name)
    removed = head.at("removed")
    if removed.text.lower() == "true" and end:
        yield Milestone(gate, REMOVED, (end[0], end[1] + 1), GATE_PAGE, file, removed.line)
    elif removed.text.lower() == "true":
        yield Diagnostic(file, removed.line, "unread", "removed, but its last stage has no end")
