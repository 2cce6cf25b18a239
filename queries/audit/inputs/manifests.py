"""Finds what the documents of a YAML or JSON file use."""

import re
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise

from relgraph.graph.lexicon.binaries import BINARIES, binary_in
from relgraph.graph.model.lifecycles import API, FIELD, FLAG, METRIC
from relgraph.graph.support.yaml_tree import Node
from relgraph.queries.audit.inputs import installers, live, scheduling
from relgraph.queries.audit.inputs.commands import binary_of_image, flags_of, in_script, started_by
from relgraph.queries.audit.inputs.configuration import has_own_reader, in_configuration
from relgraph.queries.audit.inputs.encoded import (
    decoded,
    in_data_url,
    in_helm_release,
    is_helm_release,
)
from relgraph.queries.audit.inputs.promql import metrics_in_query
from relgraph.queries.audit.inputs.shell import Word, is_script_option, variables_in
from relgraph.queries.audit.inputs.unrendered import API_VERSION_KEY, why_unread
from relgraph.queries.audit.inputs.uses import AS_SERVED, CHECKED, UNREAD, Use

# What the server wrote, or a schema's descriptions.
_SKIPPED = frozenset(("status", "managedFields", "openAPIV3Schema", *live.APPLIED))
# Their keys are the user's own.
_NO_FIELDS = ("data", "stringData")
_OF_A_CLUSTER = re.compile(
    API_VERSION_KEY + r"""|kube[a-z-]{3,20}["']?\s+(?:\\\s+)?(?:--|\$)|KUBE\w{0,60}\+?=|kubeadm """
    r"|--kube[a-z-]{3,30}-(?:extra-args|arg)\b|kind: (?:Kube\w+|Cluster|Init|Join)Configuration"
    r"|minikube "
)
# A patch or a task adds these to the file that it names.
_EDITS = ("value", "line", "block", "replace")


def is_of_a_cluster(text: str) -> bool:
    """Whether a text seems to hold a manifest, or a binary's flags."""
    return ("apiVersion" in text or "kube" in text or "KUBE" in text or "kind: " in text) and bool(
        _OF_A_CLUSTER.search(text)
    )


class Manifests:
    def __init__(
        self,
        text: str,
        name: str,
        watched: frozenset[str],
        read_inner: Callable[[str, str], list[Use]],
    ) -> None:
        """Only keys in `watched` are fields worth a look. `read_inner` reads a file in a string."""
        self._text, self._watched, self._read_inner = text, watched, read_inner
        self._name = name.rpartition("/")[2]
        self._lines: list[str] = []
        self._is_dashboard = self._has_own_reader = False
        self.uses: list[Use] = []
        # The metrics that the file's own rules make.
        self.recorded: set[str] = set()

    @cached_property
    def _has_control_plane(self) -> bool:
        return installers.has_control_plane(self._text)

    def read(self, document: Node, api_version: str = "", kind: str = "") -> None:
        """The items of a typed list, such as a NodeList, have its version and kind."""
        stated = document.fields.get("apiVersion") or document.at("api_version")
        api_version, kind = stated.text or api_version, document.at("kind").text or kind
        if kind.endswith("List") and "items" in document.fields:
            for item in document.at("items").items:
                self.read(item, api_version, kind.removesuffix("List"))
        elif document.items:
            for item in document.items:
                self.read(item)
        elif document.text:
            self._loose_text(document)
        elif unread := why_unread(document, api_version, kind):
            self.uses.append(Use(UNREAD, unread, stated.line or document.line))
            self._contents(document, None, kind)
        else:
            api = f"{api_version} {kind}" if api_version and kind else None
            self._object(document, api, kind, stated.line or document.line)

    def _object(self, document: Node, api: str | None, kind: str, line: int) -> None:
        written = live.writers(document, kind) if api else None
        applied = self._applied(document, {use.name for use in written or ()})
        if written is not None:
            self.uses += written or [Use(CHECKED, "object", line)]
        elif api and not (applied and live.is_live(document)):
            self.uses.append(
                Use(API, api, line, role=AS_SERVED if live.is_live(document) else None)
            )
        self.uses += live.versions(document, kind)
        if is_helm_release(document, kind):
            self.uses += in_helm_release(document, kind, self._read_inner)
        elif not live.is_history(document, kind):
            # Its fields are the server's defaults too, unless what was applied stands for them.
            has_fields = api and not applied and written != []
            start = len(self.uses)
            self._contents(document, f"{api} " if has_fields else None, kind)
            if written == [] and kind == "ConfigMap":
                # kubeadm converts its own stored configuration.
                self.uses[start:] = [one for one in self.uses[start:] if one.kind != API]

    def _contents(self, document: Node, path: str | None, kind: str) -> None:
        self.uses += [*in_configuration(document, kind), *scheduling.in_storage(document, kind)]
        outer = self._is_dashboard, self._has_own_reader
        self._is_dashboard = not document.fields.keys().isdisjoint(("panels", "rows", "dashboard"))
        self._has_own_reader = has_own_reader(kind)
        files = document.at("data").fields if kind in ("ConfigMap", "Secret") else {}
        rest = {key: one for key, one in document.fields.items() if not (files and key == "data")}
        self._walk(Node(rest, document.line), path, "")
        self._is_dashboard, self._has_own_reader = outer
        for name, content in files.items():
            text = content.text if kind == "ConfigMap" else decoded(content.text, name)
            if kind == "ConfigMap" or is_of_a_cluster(text):
                self._inner(content, self._read_inner(text, name))
        for key in (key for key in document.fields if " --" in key):
            self._inner(Node("", 0, document.at(key).line), self._read_inner(key, "text"))

    def _applied(self, document: Node, known: set[str]) -> bool:
        annotations = document.at("metadata", "annotations").fields
        found = [(key, annotations[key]) for key in live.APPLIED if key in annotations]
        for key, content in found:
            uses = self._read_inner(content.text, "applied.json")
            own = (u for u in uses if u.kind in (FIELD, API, UNREAD) and u.name not in known)
            context = f"applied so by {live.APPLIED[key]}, as {key} shows"
            self._inner(content, (one._replace(context=context) for one in own))
        return bool(found)

    def _loose_text(self, text: Node) -> None:
        """YAML takes pasted output for one long value, and folds its lines."""
        self._lines = self._lines or self._text.split("\n")
        lines = self._lines[text.first - 1 : text.last] if text.last > text.first else [text.text]
        uses = self._read_inner("\n".join(lines), "pasted.sh")
        self.uses += [use._replace(line=text.first + use.line - 1) for use in uses]

    def _walk(self, node: Node, path: str | None, parent: str) -> None:
        """`path` is the API and the keys so far, or None where no field counts."""
        fields = node.fields
        if "command" in fields or "args" in fields:
            self._container(node)
        for key, child in fields.items():
            if path and key in self._watched:
                self.uses.append(Use(FIELD, key if "/" in key else path + key, child.line))
            elif path and "/" in key and (prefix := key[: key.index("/") + 1]) in self._watched:
                # A note can remove all the annotations under one prefix.
                self.uses.append(Use(FIELD, prefix, child.line))
            if key.endswith(installers.ENDINGS) and key != "args" and not self._has_own_reader:
                self.uses += installers.in_setting(key, child, parent, self._has_control_plane)
            if isinstance(value := child.value, str):
                if key == "record":
                    self.recorded.add(value)
                elif key in scheduling.KEYS:
                    self.uses += scheduling.in_pod(key, child)
                elif key == "expr" or (self._is_dashboard and key in ("query", "definition")):
                    found = metrics_in_query(value)
                    self._inner(child, (Use(METRIC, name, 1 + breaks) for name, breaks in found))
                elif len(value) > 4 and key not in _SKIPPED and key != "command":
                    self._text_in(child, key, node)
            elif key not in _SKIPPED:
                self._below(
                    key, child, f"{path}{key}." if path and key not in _NO_FIELDS else None, parent
                )

    def _below(self, key: str, node: Node, path: str | None, parent: str) -> None:
        if key in scheduling.KEYS:
            self.uses += scheduling.in_pod(key, node)
        for one in node.items or [node]:
            if isinstance(one.value, dict):
                if "kind" in one.value and _is_object(one):
                    self.read(one)
                else:
                    self._walk(one, path, parent if key in installers.WRAPPERS else key)
            elif key in ("command", "args"):
                continue
            elif one.text:
                self._text_in(one, key, node)
            elif one is not node:
                self._below(key, one, path, parent)
        if key == "runcmd":
            for words in (one.items for one in node.items if one.items):
                self._container(Node({"command": Node(words, node.line)}, node.line))

    def _text_in(self, node: Node, key: str, around: Node) -> None:
        """A file, a script or a manifest in a value, as in cloud-init and playbooks."""
        text = node.text
        if key == "content" and "64" in around.at("encoding").text:
            text = decoded(text, key)
        elif key == "source" and text.startswith("data:"):
            text = in_data_url(text)
        if key == "json" and '"expr"' in text:
            self._inner(node, self._read_inner(text, "dashboard.json"))
        elif key in _EDITS and text.lstrip(" -")[:1].isalpha() and re.match(r"\s*(?:- )?--", text):
            edited = around.at("dest").text or around.at("path").text
            binary = binary_in(edited) or (binary_in(self._name) if "op" in around.fields else None)
            self._inner(node, in_script(f"{binary} {' '.join(text.split())}", "") if binary else ())
        elif is_of_a_cluster(text) or (key == "content" and "--" in text):
            name = around.at("path").text or around.at("dest").text or key
            self._inner(node, self._read_inner(text, name))

    def _container(self, container: Node) -> None:
        command = container.at("command")
        entrypoint = container.at("entrypoint")
        parts = [*entrypoint.items, *command.items, *container.at("args").items]
        words = [Word(part.text, part.first) for part in parts]
        if entrypoint.text or command.text.startswith("--"):
            typed = (
                Word(word, one.first) for one in (entrypoint, command) for word in one.text.split()
            )
            words[:0] = typed
        scripts = [part for option, part in pairwise(parts) if is_script_option(option.text)]
        binary, arguments = started_by(words) or (None, words)
        if not binary and words and words[0].text.startswith(("-", "$")):
            binary = _binary_of(container.at("image").text, container.at("name").text)
        if binary:
            self.uses += flags_of(binary, arguments)
        used = variables_in(words)
        scripts += [one for one in parts if "\n" in one.text.strip() and one not in scripts]
        for script in (one for one in (*scripts, command) if is_of_a_cluster(one.text)):
            self._inner(script, uses := self._read_inner(script.text, "script.sh"))
            binary = next((use.component for use in uses if use.kind == FLAG), binary)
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


def _binary_of(image: str, name: str) -> str | None:
    """The container's name tells, unless the image is named for another of Kubernetes' tools."""
    program = image.rpartition("/")[2]
    is_other = program.startswith("kube-") and name not in program
    return binary_of_image(image) or (name if name in BINARIES and not is_other else None)


def _is_object(node: Node) -> bool:
    """As against a reference to one, which has the same two keys."""
    if node.at("api_version").text:
        return True
    version = node.at("apiVersion").text
    has_body = not node.fields.keys().isdisjoint(("metadata", "spec", "items"))
    return bool(
        version
        and node.at("kind").text
        and (has_body or re.search(r"config\.k8s|kubeadm\.", version))
    )
