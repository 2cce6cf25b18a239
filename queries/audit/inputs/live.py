"""What the server adds to an object: who wrote it in which version, and what runs on a node."""

import re
from collections.abc import Iterator

from relgraph.graph.model.lifecycles import API
from relgraph.graph.support.text import excerpt
from relgraph.graph.support.yaml_tree import Node
from relgraph.queries.audit.inputs.uses import CONTROL_PLANE, VERSION, Use

# `kubectl get` shows the server's version of an object. These hold the one that was applied.
APPLIED = {
    "kubectl.kubernetes.io/last-applied-configuration": "kubectl",
    "kapp.k14s.io/original": "kapp",
}
# These are upgraded with the cluster, and then write in a version that it serves.
_OWN_WRITER = re.compile(
    r"kube-(?:apiserver|controller-manager|scheduler|proxy)|kubelet|kubeadm|cloud-controller-manager"
    r"|api-priority-and-fairness-config-[\w-]+|clusterrole-aggregation-controller"
)
_VERSIONS = {"clientVersion": "kubectl", "serverVersion": "kube-apiserver"}
_ROLES = ("node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master")


def is_live(document: Node) -> bool:
    return "uid" in document.at("metadata").fields


def writers(document: Node, kind: str) -> list[Use] | None:
    """The versions that others than the cluster itself wrote it in. None if it does not tell."""
    metadata = document.at("metadata")
    entries = [one for one in metadata.at("managedFields").items if one.at("apiVersion").text]
    if not entries:
        is_kept_up = metadata.at("annotations", "apf.kubernetes.io/autoupdate-spec").text == "true"
        return [] if is_kept_up and is_live(document) else None
    found: dict[str, tuple[int, dict[str, None]]] = {}
    for entry in entries:
        version, manager = entry.at("apiVersion"), entry.at("manager").text
        if not _OWN_WRITER.fullmatch(manager):
            found.setdefault(version.text, (version.line, {}))[1][excerpt(manager, 60)] = None
    return [
        Use(
            API,
            f"{version} {kind}",
            line,
            context=f"written so by {', '.join(names)}, as managedFields shows",
        )
        for version, (line, names) in found.items()
    ]


def is_history(document: Node, kind: str) -> bool:
    """An earlier revision of a workload, from which no Pod is made."""
    is_idle = kind == "ReplicaSet" and document.at("spec", "replicas").text == "0"
    return (is_idle or kind == "ControllerRevision") and is_live(document)


def versions(document: Node, kind: str) -> Iterator[Use]:
    if (kubelet := document.at("status", "nodeInfo", "kubeletVersion")).text:
        name, labels = document.at("metadata", "name").text, document.at("metadata", "labels")
        role = None if labels.fields.keys().isdisjoint(_ROLES) else CONTROL_PLANE
        yield Use(VERSION, name or kind, kubelet.line, "kubelet", kubelet.text, role=role)
    for key, program in _VERSIONS.items() if not kind else ():
        if (version := document.at(key, "gitVersion")).text:
            yield Use(VERSION, program, version.line, program, version.text)
    for container in (
        document.at("spec", "containers").items if kind == "Pod" and is_live(document) else ()
    ):
        image = container.at("image")
        if tag := re.search(r"/kube-apiserver(?:-\w+)?:(v1\.\d+)", image.text):
            name = document.at("metadata", "name").text
            yield Use(VERSION, name, image.line, "kube-apiserver", tag[1], role=CONTROL_PLANE)
