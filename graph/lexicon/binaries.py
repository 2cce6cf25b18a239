"""Kubernetes' binaries, as notes and cluster files name them."""

import re

from relgraph.graph.lexicon.tables import table
from relgraph.graph.support.text import slug

_TABLE = table("binaries")
BINARIES: tuple[str, ...] = tuple(_TABLE["names"])
CONFIGURATION_GROUPS: dict[str, str] = _TABLE["configuration"]
OTHER_PROGRAMS = frozenset(_TABLE["lists"]["other_programs"])
KLOG_FLAGS: tuple[str, ...] = tuple(_TABLE["lists"]["klog_flags"])
METRIC_PREFIXES: tuple[str, ...] = tuple(_TABLE["lists"]["metric_prefixes"])
OUTLIVE_THEIR_VERSION = frozenset(_TABLE["lists"]["outlive_their_version"])
UNSERVED = frozenset([*_TABLE["lists"]["unserved"], *CONFIGURATION_GROUPS.values()])
KUBEADM = "kubeadm"

_BY_NAME = {name: binary for binary, names in _TABLE["names"].items() for name in (binary, *names)}
_WITH_PREFIX = [name for name in _BY_NAME if name.startswith("kube")]
_NAMED = re.compile(rf"(?<![a-z])(?:{'|'.join(_WITH_PREFIX)})(?![a-z])")


def binary_in(name: str) -> str | None:
    """The binary in the name of a file or a variable: `kubelet.service`, `KUBE_PROXY_ARGS`."""
    found = _NAMED.search(slug(name))
    return _BY_NAME[found[0]] if found else None


def binary_called(name: str) -> str | None:
    """The binary of just this name, short or whole: `scheduler`, `controllerManager`."""
    return _BY_NAME.get(slug(re.sub(r"(?<=controller)M", "-m", name)))


def programs_in(text: str) -> set[str]:
    """The binaries and the other programs that a note's words name."""
    words = slug(text).replace("api-server", "kube-apiserver")
    others = {name for name in (*OTHER_PROGRAMS, "cloud-controller-manager") if name in words}
    return others | {_BY_NAME[name] for name in _NAMED.findall(words)}
