"""Tells whom a change to Kubernetes hits."""

import re
from collections.abc import Collection

from relgraph.graph.lexicon.tables import table

# From the widest to the narrowest.
AUDIENCES = WORKLOADS, NODES, CONTROL_PLANE, KUBEADM, ALPHA_USERS, DEVELOPERS = (
    "workloads, clients", "nodes", "control plane", "kubeadm", "alpha features", "Go code",
)  # fmt: skip
# What a managed service runs for its customers.
MANAGED = (CONTROL_PLANE, KUBEADM)

_NODE_PARTS = {"kube-proxy", "cni", *table("components")["regions"]["Nodes"]} - {"dra"}
_CONTROL_PLANE_PARTS = {
    "cloud-controller-manager",
    *table("components")["regions"]["Control plane"],
}
_LIBRARIES = set(table("components")["regions"]["Libraries and build"]) - {"base-images"}
_GO_CODE = re.compile(
    r"(?i:\bplugin (?:developers|authors)|\b(?:custom|external|out-of-tree) (?:\w+ )?plugins?"
    r"|\b(?:struct|fake client|clientsets?|staging|downstream|fixture|signatures?)\b"
    r"|\bgo (?:client|api|module|package|type)s?\b)|\bk8s\.io/[a-z]"
    r"|\b[A-Z][a-z]+[A-Z]\w+\.[A-Z]\w+\b(?<!Spec)(?! field)|\w\(\)"
)
_OPTS_OUT = re.compile(
    r"(?i)\b(?:previous|original) behaviou?r|\bregression\b|\bopt\w*[ -](?:out|back)\b"
)
_API_GROUP = re.compile(r"[\w.-]+\.k8s\.io\S*|https?://\S+")
_ALPHA = re.compile(r"(?i)\balpha\b(?! (?:version|to beta))|v\d+alpha\d")
_OPENS_WITH_KUBEADM = re.compile(r"(?i).{0,40}\bkubeadm\b")
_FOR_WORKLOADS = re.compile(
    r"(?i)\bvolume (?:plugin|type)|\bno longer served|\bpod api\b|\bkubectl\b"
    r"|\badmission (?:plugin|controller)\b.*\bmigrate\b"
)
_SETTING = re.compile(
    r"(?i)--\w|\bflags?\b|\bconfig(?:uration)?\b|\bplugins?\b|\betcd\b|\bauthenticator|\boidc\b"
    r"|\bwatch cache|\b(?:CLI|command.line) (?:option|argument)"
)
_PROVIDER = re.compile(r"(?i)\bcloud[ -]provider|\betcd\b")
_NODE_WORD = re.compile(r"(?i)\bkubelet|\bkube-?proxy|\bcontainerd?\b|\bCRI\b")
_CONTROL_PLANE_WORD = re.compile(r"(?i)api ?server|controller[ -]manager|scheduler|\betcd\b")


def audience_of(plain: str, components: Collection[str], is_opt_in: bool = False) -> str:
    """`is_opt_in` is for a note whose feature gates are all off by default."""
    if _OPENS_WITH_KUBEADM.match(plain) or set(components) == {KUBEADM}:
        return KUBEADM
    is_library = components and _LIBRARIES.issuperset(components)
    if is_library or _GO_CODE.search(_API_GROUP.sub("", plain)):
        return DEVELOPERS
    # A gate that is off by default may also be the way back to how it was.
    is_opt_in = is_opt_in and not _OPTS_OUT.search(plain)
    if is_opt_in or (_ALPHA.search(plain[:200]) and not re.search(r"(?i)\b(?:beta|GA)\b", plain)):
        return ALPHA_USERS
    if _FOR_WORKLOADS.search(plain[:200]):
        return WORKLOADS
    on_nodes = not _NODE_PARTS.isdisjoint(components)
    is_central = not _CONTROL_PLANE_PARTS.isdisjoint(components)
    if on_nodes and is_central:
        node, central = _NODE_WORD.search(plain), _CONTROL_PLANE_WORD.search(plain)
        on_nodes = not central or bool(node and node.start() < central.start())
    if on_nodes:
        return NODES
    is_setting = _PROVIDER.search(plain) or (is_central and _SETTING.search(plain))
    return CONTROL_PLANE if is_setting else WORKLOADS


def audience_of_program(program: str | None) -> str:
    """Of a binary's flag, plugin or gate."""
    if program in (KUBEADM, *_NODE_PARTS):
        return KUBEADM if program == KUBEADM else NODES
    return CONTROL_PLANE if program in _CONTROL_PLANE_PARTS else WORKLOADS
