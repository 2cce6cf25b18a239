"""Reads the configuration files of kubeadm, the kubelet and the other binaries."""

import re
from collections.abc import Iterator
from itertools import pairwise

from relgraph.graph.lexicon.binaries import KUBEADM, binary_called
from relgraph.graph.model.lifecycles import API, FIELD, PLUGIN
from relgraph.graph.support.yaml_tree import Node
from relgraph.queries.audit.inputs.uses import UNREAD, Use, flag_uses, gate_use

_PROGRAMS = {
    "KubeletConfiguration": "kubelet",
    "KubeProxyConfiguration": "kube-proxy",
    "KubeSchedulerConfiguration": "kube-scheduler",
}
# Cluster API's objects hold kubeadm's configuration too.
_OF_KUBEADM = re.compile(r"(?:Init|Join|Cluster|Master|Node|Upgrade|Reset)Configuration|Kubeadm\w+")


def in_configuration(document: Node, kind: str) -> Iterator[Use]:
    if program := KUBEADM if _OF_KUBEADM.fullmatch(kind) else _PROGRAMS.get(kind):
        yield from _within(document, program, "")
    if kind == "KubeSchedulerConfiguration":
        yield from _scheduler_plugins(document)
    elif "users" in document.fields and kind in ("Config", ""):
        yield from _logins(document)
    elif kind == "Cluster":
        yield from _of_a_distribution(document)


def has_own_reader(kind: str) -> bool:
    return bool(_OF_KUBEADM.fullmatch(kind))


def _scheduler_plugins(document: Node) -> Iterator[Use]:
    """The scheduler does not mind an unknown plugin among those that are disabled."""
    for profile in document.at("profiles").items:
        points = profile.at("plugins").fields.values()
        enabled = (one for point in points for one in point.at("enabled").items)
        for name in (one.at("name") for one in (*enabled, *profile.at("pluginConfig").items)):
            if name.text.isalnum():
                yield Use(PLUGIN, name.text, name.line, "kube-scheduler")


def _logins(kubeconfig: Node) -> Iterator[Use]:
    for user in (one.at("user") for one in kubeconfig.at("users").items):
        version, provider = user.at("exec", "apiVersion"), user.at("auth-provider", "name")
        if re.fullmatch(r"client\.authentication\.k8s\.io/v\w{1,10}", version.text):
            yield Use(API, f"{version.text} ExecCredential", version.line)
        if provider.text in ("azure", "gcp", "openstack"):
            yield Use(PLUGIN, provider.text, provider.line, "kubectl")


def _of_a_distribution(cluster: Node) -> Iterator[Use]:
    group = cluster.at("apiVersion").text.partition("/")[0]
    if group == "kind.x-k8s.io":
        for name, state in cluster.at("featureGates").fields.items():
            yield gate_use(name, state.text, state.line, "kube-apiserver")
        for name, state in cluster.at("runtimeConfig").fields.items():
            setting = f"{name}={state.text}"
            yield from flag_uses("runtime-config", setting, state.line, "kube-apiserver")[1:]
    elif group.startswith("kops"):
        words = "kOps' own names for flags. Audit the cluster that it makes, with --cluster"
        yield Use(UNREAD, words, cluster.line)


def _within(node: Node, program: str, parent: str) -> Iterator[Use]:
    for item in node.items:
        yield from _within(item, program, parent)
    for key, value in node.fields.items():
        owner = parent if key == "extraArgs" else key.removesuffix("ExtraArgs")
        if key == "featureGates":
            for name, state in value.fields.items():
                yield gate_use(name, state.text, state.line, program)
        elif key.endswith("xtraArgs"):
            yield from arguments_in(value, binary) if (binary := binary_called(owner)) else ()
        else:
            yield Use(FIELD, key, value.line, program, value.text)
            yield from _within(value, program, key)


def arguments_in(node: Node, binary: str) -> Iterator[Use]:
    """A map or a list of names and values, as kubeadm has them; or flags as they are typed."""
    named = [(name, value.line, value) for name, value in node.fields.items()]
    named += [(one.at("name").text, one.at("name").line, one.at("value")) for one in node.items]
    items = node.items or [Node(word, node.line) for word in node.text.split()]
    # After a flag with dashes and no value comes its value, which is never taken for a name.
    written = [
        one
        for before, one in pairwise([Node("", 0), *items])
        if one.text[:1] not in "${"
        if one.text[0] == "-" or not re.fullmatch(r"-[^=]*", before.text)
        if node.items or one.text[0] == "-" or (len(items) == 1 and "=" in one.text)
    ]
    named += [(one.text, one.line, Node("", one.line, one.line)) for one in written]
    for name, line, value in named:
        if name:
            text = value.text or ",".join(one.text for one in value.items)
            flag, *values = flag_uses(name, text, value.first or line, binary)
            yield flag._replace(line=line)
            yield from values
