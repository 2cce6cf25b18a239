"""Finds what the documents of a YAML or JSON file use."""

import re
from collections.abc import Callable, Iterable
from itertools import pairwise

from relgraph.graph.model.lifecycles import API, FIELD, METRIC
from relgraph.graph.support.yaml_tree import Node
from relgraph.queries.audit.inputs.commands import binary_of_image, flags_of, in_script, started_by
from relgraph.queries.audit.inputs.configuration import in_configuration
from relgraph.queries.audit.inputs.promql import metrics_in_query
from relgraph.queries.audit.inputs.shell import Word, is_script_option, variables_in
from relgraph.queries.audit.inputs.uses import UNREAD, VERSION, Use

# `kubectl get` shows the server's version of an object. These hold the one that was applied.
_APPLIED = ("kubectl.kubernetes.io/last-applied-configuration", "kapp.k14s.io/original")
_VERSIONS = {"clientVersion": "kubectl", "serverVersion": "kube-apiserver"}
# Their keys are the user's own, or are what the server wrote.
_NO_FIELDS = ("status", "managedFields", "data", "stringData", "openAPIV3Schema")


class Manifests:
    def __init__(
        self, text: str, watched: frozenset[str], read_inner: Callable[[str, str], list[Use]]
    ) -> None:
        """Only keys in `watched` are fields worth a look. `read_inner` reads a file in a string."""
        self._text, self._watched, self._read_inner = text, watched, read_inner
        self._lines: list[str] = []
        self.uses: list[Use] = []
        # The metrics that the file's own rules make.
        self.recorded: set[str] = set()

    def read(self, document: Node, api_version: str = "", kind: str = "") -> None:
        """The items of a typed list, such as a NodeList, have its version and kind."""
        stated = document.at("apiVersion")
        api_version, kind = stated.text or api_version, document.at("kind").text or kind
        items = document.at("items")
        is_list = kind.endswith("List") and "items" in document.fields
        if is_list or document.items:
            for item in items.items or document.items:
                self.read(item, api_version, kind.removesuffix("List"))
            return
        api = f"{api_version} {kind}" if api_version and kind else None
        if api:
            self.uses.append(Use(API, api, stated.line or document.line))
        elif "metadata" in document.fields and (
            api_version or (kind and not kind.endswith("Configuration"))
        ):
            self.uses.append(
                Use(UNREAD, "an object that lacks `apiVersion` or `kind`", document.line)
            )
        is_live = self._applied(document, api)
        self._versions(document, kind)
        self.uses += in_configuration(document, kind)
        is_dashboard = not document.fields.keys().isdisjoint(("panels", "rows", "dashboard"))
        self._walk(document, None if is_live or not api else f"{api} ", is_dashboard)
        for name, content in document.at("data").fields.items() if kind == "ConfigMap" else ():
            self._inner(content, self._read_inner(content.text, name))

    def _applied(self, document: Node, api: str | None) -> bool:
        """Its fields stand for the object's, among which are the server's defaults."""
        annotations = document.at("metadata", "annotations").fields
        found = [(key, annotations[key]) for key in _APPLIED if key in annotations]
        for key, content in found:
            uses = self._read_inner(content.text, "applied.json")
            own = (
                one for one in uses if one.kind == FIELD or (one.kind == API and one.name != api)
            )
            self._inner(
                content, (one._replace(context=f"applied so, as {key} shows") for one in own)
            )
        return bool(found)

    def _versions(self, document: Node, kind: str) -> None:
        kubelet = document.at("status", "nodeInfo", "kubeletVersion")
        if kubelet.text:
            name = document.at("metadata", "name").text or kind
            self.uses.append(Use(VERSION, name, kubelet.line, "kubelet", kubelet.text))
        for key, program in _VERSIONS.items():
            if (version := document.at(key, "gitVersion")).text:
                self.uses.append(Use(VERSION, program, version.line, program, version.text))

    def _walk(self, node: Node, path: str | None, is_dashboard: bool) -> None:
        """`path` is the API and the keys so far, or None where no field counts."""
        value = node.value
        if isinstance(value, list):
            for item in value:
                self._walk(item, path, is_dashboard)
        if not isinstance(value, dict):
            return
        if "command" in value or "args" in value:
            self._container(node)
        for key, child in value.items():
            if path and key in self._watched:
                self.uses.append(Use(FIELD, key if "/" in key else path + key, child.line))
            if not isinstance(child.value, str):
                inner = f"{path}{key}." if path and key not in _NO_FIELDS else None
                self._walk(child, inner, is_dashboard)
            elif key == "record":
                self.recorded.add(child.value)
            elif key == "json" and '"expr"' in child.value:
                self._inner(child, self._read_inner(child.value, "dashboard.json"))
            elif key == "expr" or (is_dashboard and key in ("query", "definition")):
                found = metrics_in_query(child.value)
                self._inner(child, (Use(METRIC, name, 1 + breaks) for name, breaks in found))

    def _container(self, container: Node) -> None:
        command = container.at("command")
        parts = [*command.items, *container.at("args").items]
        words = [Word(part.text, part.first) for part in parts]
        scripts = [part for option, part in pairwise(parts) if is_script_option(option.text)]
        binary, arguments = started_by(words) or (None, words)
        if not (binary or command.value):
            binary = binary_of_image(container.at("image").text)
        if binary:
            self.uses += flags_of(binary, arguments)
        used = variables_in(words)
        for script in (one for one in (*scripts, command) if "kube" in one.text):
            self._inner(script, uses := in_script(script.text, ""))
            binary = next((use.component for use in uses), binary)
            used.update(re.findall(r"\s\$[{(]?(\w+)", script.text))
        for variable in container.at("env").items if binary else ():
            if variable.at("name").text in used:
                value = variable.at("value")
                self._inner(value, in_script(f"{binary} {value.text}", ""))

    def _inner(self, text: Node, uses: Iterable[Use]) -> None:
        """Adds uses whose lines count from the start of a text."""
        line = text.first
        for use in uses:
            if text.is_literal:
                line = text.first + use.line - 1
            elif line < text.last:
                line = self._line_with(use.name, line, text.last)
            self.uses.append(use._replace(line=line))

    def _line_with(self, name: str, first: int, last: int) -> int:
        """Folding a text loses its lines, so the name is looked for, a little way on."""
        self._lines = self._lines or self._text.split("\n")
        near = enumerate(self._lines[first - 1 : min(last, first + 200)], first)
        return next((number for number, line in near if name.partition(" ")[0] in line), first)
