"""Reads what a cluster printed as plain text: a scrape, a table of nodes, its version."""

import re
from collections.abc import Iterable, Iterator

from relgraph.graph.model.api_names import ApiName
from relgraph.queries.audit.inputs.unrendered import API_VERSION_KEY
from relgraph.queries.audit.inputs.uses import (
    CHECKED,
    CONTROL_PLANE,
    GATE_STATE,
    REQUEST,
    UNREAD,
    VERSION,
    Use,
)

DEPRECATED_REQUESTS = "apiserver_requested_deprecated_apis"
_SCRAPE = re.compile(
    r"(?m)^(?:# (?:HELP|TYPE) [a-z]\w+_\w+ "
    rf"|(?:{DEPRECATED_REQUESTS}|kubernetes_feature_enabled)\{{)"
)
_SAMPLE = re.compile(r"(?m)^([a-z][\w:]*+)(?:\{(.*)\})? ([-+\d.e]+|NaN|[+-]Inf)(?: .*)?$")
_NODE = re.compile(
    r"(?im)^[ \t]*+(\S++)[ \t]++(?:Ready|NotReady|Unknown)\S*+[ \t]++"
    r"((?:\S++[ \t]++){1,2})(v1\.\d+\.\S+)"
)
_PRINTED_VERSION = re.compile(
    r'(?im)^[ \t]*+(Client|Server) Version: (?:.*GitVersion:")?(v1\.\d+\.[^\s"]+)'
)
_FAILURE = (
    r"Error from server|The connection to the server|Unable to connect to the server"
    r"|E\d{4} \d\d:\d\d|Error: (?:[A-Z ]{5,30}FAILED|Kubernetes cluster unreachable)"
)
_KNOWN_FAILURE = re.compile(rf"(?m)^(?:{_FAILURE}).*")
_ANY_FAILURE = re.compile(rf"(?m)^(?:{_FAILURE}|[Ee]rror: |\S*sh: .*command not found).*")
_TOP_OF_AN_OBJECT = re.compile(rf"(?m)^{API_VERSION_KEY}")


def is_scrape(text: str) -> bool:
    return bool(_SCRAPE.search(text))


def with_lines(found: Iterable[re.Match[str]]) -> Iterator[tuple[re.Match[str], int]]:
    line, position = 1, 0
    for one in found:
        line, position = line + one.string.count("\n", position, one.start()), one.start()
        yield one, line


def in_scrape(text: str) -> tuple[list[Use], str]:
    """With the text that is no part of it. Its other metrics do not show what anyone relies on."""
    uses, is_of_a_server = [], False
    build = re.search(r'(?m)^kubernetes_build_info\{.*git_version="(v1\.\d{1,3})', text)
    for sample, line in with_lines(_SAMPLE.finditer(text)):
        is_of_a_server = is_of_a_server or sample[1] == "apiserver_request_total"
        if sample[1] not in (DEPRECATED_REQUESTS, "kubernetes_feature_enabled"):
            continue
        labels, is_on = dict(re.findall(r'\b(\w+)="([^"]*)"', sample[2] or "")), sample[3] != "0"
        if sample[1] != DEPRECATED_REQUESTS:
            name, state = labels.get("name", ""), str(is_on).lower()
            uses.append(Use(GATE_STATE, name, line, None, state, role=build[1] if build else None))
        elif is_on:
            api = ApiName(*(labels.get(key, "") for key in ("group", "version", "resource")))
            context = "clients have called it"
            uses.append(Use(REQUEST, str(api), line, None, labels.get("removed_release"), context))
    return uses + [Use(CHECKED, "scrape", 1)] * is_of_a_server, _SAMPLE.sub("", text)


def in_table(text: str) -> Iterator[Use]:
    """`kubectl get nodes` and `kubectl version`."""
    for node, line in with_lines(
        _NODE.finditer(text) if "Ready" in text or "Unknown" in text else ()
    ):
        role = CONTROL_PLANE if re.search("control-plane|master", node[2]) else None
        yield Use(VERSION, node[1], line, "kubelet", node[3], role=role)
    for printed, line in with_lines(
        _PRINTED_VERSION.finditer(text) if " Version: " in text else ()
    ):
        program = "kubectl" if printed[1].lower() == "client" else "kube-apiserver"
        yield Use(VERSION, program, line, program, printed[2])


def failures_in(text: str, name: str, is_yaml: bool) -> tuple[list[Use], str]:
    """What kubectl or Helm printed in place of an answer, and the text without it."""
    if (
        not any(mark in text for mark in ("rror", "connect", "not found", "\nE0", "\nE1"))
        and text[0] != "E"
    ):
        return [], text
    # In YAML, `error` can be a key; and another program's log is full of errors.
    is_output = (
        text.lstrip().lower().startswith("error: ")
        or (not is_yaml and "kube" in text)
        or name in ("stdin", "pasted")
    )
    is_open = is_output and not name.endswith(".log") and not (is_yaml and text.count("\n") > 3)
    # No object has that key at its top.
    is_open = is_open or (is_yaml and bool(_TOP_OF_AN_OBJECT.search(text)))
    pattern = _ANY_FAILURE if is_open else _KNOWN_FAILURE
    words = "an error message, where a command's output should be"
    uses = [Use(UNREAD, words, line) for _, line in with_lines(pattern.finditer(text))]
    return uses, pattern.sub("", text) if uses else text
