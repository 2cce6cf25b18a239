"""Reads the flags and gates in the settings of installers: k3s, RKE, Talos, Kubespray and so on."""

import re
from collections.abc import Iterator

from relgraph.graph.lexicon.binaries import binary_called, binary_in
from relgraph.graph.support.text import slug
from relgraph.graph.support.yaml_tree import Node
from relgraph.queries.audit.inputs.configuration import arguments_in
from relgraph.queries.audit.inputs.uses import Use, flag_uses

ENDINGS = ("rgs", "arg", "arg+", "lags", "opts", "ates", "lugins")
# These only stand between a binary's name and its settings.
WRAPPERS = ("config", "extraConfig")
_PARTS = ("apiServer", "controllerManager", "scheduler", "kubelet", "kube-api", "etcd")
_SHORT = {
    "apiserver": "kube-apiserver",
    "controller": "kube-controller-manager",
    "scheduler": "kube-scheduler",
}


def has_control_plane(text: str) -> bool:
    """An operator's chart has a `controllerManager` too, but not these together."""
    return sum(f"{one}:" in text or f'"{one}"' in text for one in _PARTS) > 1


def binary_of(key: str, parent: str, is_of_a_control_plane: bool = False) -> str | None:
    words = slug(re.sub("(?=[A-Z][a-z])", "-", f"{parent} {key}")).replace("kubeletc", "kubelet-c")
    if binary := binary_in(key) or binary_in(words):
        return binary
    if "kube" in words.split("-"):
        return next((_SHORT[word] for word in words.split("-") if word in _SHORT), None)
    return binary_called(parent) if is_of_a_control_plane else None


def in_setting(key: str, value: Node, parent: str, is_of_a_control_plane: bool) -> Iterator[Use]:
    binary, name = binary_of(key, parent, is_of_a_control_plane), re.sub("[^a-z]", "", key.lower())
    if not name.endswith(("featuregates", "admissionplugins")):
        is_flags = binary and not name.endswith(("ates", "lugins"))
        yield from arguments_in(value, binary) if binary and is_flags else ()
    elif binary := binary or ("kube-apiserver" if key.startswith("kube_") else None):
        flag = "feature-gates" if name.endswith("gates") else "enable-admission-plugins"
        settings = [(one.text, one.line) for one in (value, *value.items)]
        settings += [(f"{gate}={one.text}", one.line) for gate, one in value.fields.items()]
        for text, line in settings:
            yield from flag_uses(flag, text, line, binary)[1:]
