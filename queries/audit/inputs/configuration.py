"""Reads the configuration files of kubeadm, the kubelet and the other binaries."""

import re
from collections.abc import Iterator

from relgraph.graph.lexicon.binaries import KUBEADM, binary_called
from relgraph.graph.model.lifecycles import FIELD
from relgraph.graph.support.yaml_tree import Node
from relgraph.queries.audit.inputs.uses import Use, flag_uses, gate_use

_PROGRAMS = {
    "KubeletConfiguration": "kubelet",
    "KubeProxyConfiguration": "kube-proxy",
    "KubeSchedulerConfiguration": "kube-scheduler",
}
# Cluster API's objects hold kubeadm's configuration too.
_OF_KUBEADM = re.compile(r"(?:Init|Join|Cluster|Master|Node|Upgrade|Reset)Configuration|Kubeadm\w+")


def in_configuration(document: Node, kind: str) -> Iterator[Use]:
    program = KUBEADM if _OF_KUBEADM.fullmatch(kind) else _PROGRAMS.get(kind)
    return _within(document, program, "") if program else iter(())


def _within(node: Node, program: str, parent: str) -> Iterator[Use]:
    for item in node.items:
        yield from _within(item, program, parent)
    for key, value in node.fields.items():
        owner = parent if key == "extraArgs" else key.removesuffix("ExtraArgs")
        if key == "featureGates":
            for name, state in value.fields.items():
                yield gate_use(name, state.text, state.line, program)
        elif key.endswith("xtraArgs"):
            yield from _arguments(value, binary) if (binary := binary_called(owner)) else ()
        else:
            yield Use(FIELD, key, value.line, program)
            yield from _within(value, program, key)


def _arguments(node: Node, binary: str) -> Iterator[Use]:
    """A map up to v1beta3, and a list from v1beta4 on."""
    named = [(name, value.line, value) for name, value in node.fields.items()]
    named += [(one.at("name").text, one.at("name").line, one.at("value")) for one in node.items]
    for name, line, value in named:
        if name:
            flag, *gates = flag_uses(name, value.text, value.first, binary)
            yield flag._replace(line=line)
            yield from gates
