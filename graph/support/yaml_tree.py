"""Reads YAML or JSON as plain text values with their lines. It builds no objects from tags."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from relgraph.graph.support.errors import RelgraphError

MAX_DEPTH, MAX_ALIASED = 200, 100_000
# A long text that an alias repeats costs its readers as much as many short ones.
_CHARACTERS_OF_A_VALUE = 100
_SURROGATE = re.compile(r"(?<!\\)\\u[dD][89a-fA-F][0-9a-fA-F]{2}")


class YamlError(RelgraphError):
    """The text is no YAML, as against YAML past a limit."""


@dataclass(slots=True, eq=False)
class Node:
    value: "str | list[Node] | dict[str, Node]"
    # That of its key, if it has one.
    line: int
    # Where a text's own words begin and end.
    first: int = 0
    last: int = 0
    # Whether each line of the text is a line of the file.
    is_literal: bool = False

    @property
    def text(self) -> str:
        return self.value if isinstance(self.value, str) else ""

    @property
    def items(self) -> "list[Node]":
        return self.value if isinstance(self.value, list) else []

    @property
    def fields(self) -> "dict[str, Node]":
        return self.value if isinstance(self.value, dict) else {}

    def at(self, *keys: str) -> "Node":
        """What the keys lead to, or an empty text."""
        node = self
        for key in keys:
            node = node.fields.get(key, _NOTHING)
        return node


_NOTHING = Node("", 0)


@dataclass(slots=True)
class _Open:
    """A list or a map whose end has not come."""

    node: Node
    anchor: str | None
    size_before: int
    height: int = 0
    key: Node | None = None


def read_yaml(
    text: str, name: str, most_aliased: int = MAX_ALIASED, *, splits_lists: bool = False
) -> Iterator[Node]:
    """Each document in turn. `name` is for errors.

    With `splits_lists`, the objects among a document's `items` come as documents of their own, so
    that a dump of a whole cluster is never in memory at once.
    """
    import yaml

    # JSON may spell an emoji as two halves, and follow one object with the next. YAML may not.
    text = _SURROGATE.sub("?", text) if "\\u" in text else text
    text = re.sub(r"\}([ \t]*\n\s*)(?<=\n)(?=\{)", r"}\1--- ", text) if "\n{" in text else text
    try:
        yield from _Builder(name, most_aliased).documents(
            yaml.parse(text, yaml.CSafeLoader), splits_lists
        )
    except yaml.MarkedYAMLError as error:
        place = f":{error.problem_mark.line + 1}" if error.problem_mark else ""
        cause = " ".join(filter(None, (error.problem, error.context)))
        raise YamlError(f"{name}{place}: this is not valid YAML or JSON: {cause}.") from error
    except yaml.YAMLError as error:
        raise YamlError(f"{name}: it has a character that YAML does not allow.") from error


def node_of(value: object, depth: int = 0) -> Node:
    """What `json.loads` gave, all on line 1."""
    if depth > MAX_DEPTH:
        raise RelgraphError(f"it is nested past the limit of {MAX_DEPTH} levels.")
    if isinstance(value, dict):
        return Node({key: node_of(one, depth + 1) for key, one in value.items()}, 1)
    if isinstance(value, list):
        return Node([node_of(one, depth + 1) for one in value], 1)
    return Node(value if isinstance(value, str) else json.dumps(value), 1, 1, 1)


class _Builder:
    """Works from events, as the library's own composer has no limit on depth or aliases."""

    def __init__(self, name: str, most_aliased: int) -> None:
        self._name, self._most_aliased = name, most_aliased
        self._size = self._aliased = 0
        # Each with its size and its height.
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._open: list[_Open] = []

    def documents(self, events: Iterator[Any], splits_lists: bool) -> Iterator[Node]:
        import yaml

        for event in events:
            kind, line, height = type(event), event.start_mark.line + 1, 0
            if kind is yaml.ScalarEvent:
                node = self._scalar(event, line)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                self._check_depth(1, line)
                empty = Node({} if kind is yaml.MappingStartEvent else [], line)
                self._open.append(_Open(empty, event.anchor, self._size))
                self._size += 1
                continue
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                node, height = self._close()
                if splits_lists and len(self._open) == 2 and self._is_item(node):
                    yield node
                    continue
            elif kind is yaml.AliasEvent:
                node, height = self._alias(event.anchor, line)
            else:
                self._anchors.clear()
                continue
            if self._open:
                self._attach(node, height)
            else:
                yield node

    def _is_item(self, node: Node) -> bool:
        key = self._open[0].key
        is_listed = key and key.value == "items" and isinstance(self._open[1].node.value, list)
        return bool(is_listed and "kind" in node.fields and "apiVersion" in node.fields)

    def _scalar(self, event: Any, line: int) -> Node:
        style, size = event.style, 1 + len(event.value) // _CHARACTERS_OF_A_VALUE
        first = line + (style == "|" or style == ">")
        node = Node(event.value, line, first, event.end_mark.line + 1, style == "|")
        self._size += size
        if event.anchor:
            self._anchors[event.anchor] = node, size, 0
        return node

    def _close(self) -> tuple[Node, int]:
        done = self._open.pop()
        if isinstance(fields := done.node.value, dict) and (merged := fields.pop("<<", None)):
            for other in merged.items or [merged]:
                done.node.value = fields = other.fields | fields
        if done.anchor:
            self._anchors[done.anchor] = done.node, self._size - done.size_before, done.height + 1
        return done.node, done.height + 1

    def _alias(self, anchor: str, line: int) -> tuple[Node, int]:
        if anchor not in self._anchors:
            raise YamlError(f"{self._name}:{line}: an alias names no finished value.")
        node, size, height = self._anchors[anchor]
        self._size += size
        self._aliased += size
        if self._aliased > self._most_aliased:
            raise RelgraphError(
                f"{self._name}:{line}: its aliases expand past the limit of "
                f"{self._most_aliased:,} values."
            )
        self._check_depth(height, line)
        return Node(node.value, line, node.first, node.last, node.is_literal), height

    def _check_depth(self, more: int, line: int) -> None:
        if len(self._open) + more > MAX_DEPTH:
            raise RelgraphError(
                f"{self._name}:{line}: it is nested past the limit of {MAX_DEPTH} levels."
            )

    def _attach(self, node: Node, height: int) -> None:
        parent = self._open[-1]
        if height > parent.height:
            parent.height = height
        siblings = parent.node.value
        if isinstance(siblings, list):
            siblings.append(node)
        elif parent.key is None:
            parent.key = node
        elif isinstance(siblings, dict):
            key, node.line, parent.key = parent.key.value, parent.key.line, None
            if not isinstance(key, str):
                raise YamlError(f"{self._name}:{node.line}: a map or a list stands as a key.")
            if key == "kind" and key in siblings:
                raise YamlError(
                    f"{self._name}:{node.line}: `kind` is given twice. Is a `---` missing?"
                )
            siblings[key] = node
