"""Reads what a cluster printed as plain text: a scrape, a table of nodes, its version."""

import re
from collections.abc import Iterator

from relgraph.graph.model.api_names import ApiName
from relgraph.queries.audit.inputs.uses import REQUEST, VERSION, Use

DEPRECATED_REQUESTS = "apiserver_requested_deprecated_apis"
_SCRAPE = re.compile(rf"(?m)^(?:# (?:HELP|TYPE) [a-z]\w+_\w+ |{DEPRECATED_REQUESTS}\{{)")
_NODE = re.compile(r"(?i)\s*(\S+)\s+(?:Ready|NotReady|Unknown)\S*\s+(?:\S+\s+){1,2}(v1\.\d+\.\S+)")
_PRINTED_VERSION = re.compile(
    r'(?i)\s*(Client|Server) Version: (?:.*GitVersion:")?(v1\.\d+\.[^\s"]+)'
)


def is_scrape(text: str) -> bool:
    return bool(_SCRAPE.search(text))


def in_scrape(text: str) -> Iterator[Use]:
    """Its other metrics show what the server exports, not what anyone relies on."""
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith(DEPRECATED_REQUESTS + "{") and not line.rstrip().endswith("} 0"):
            labels = dict(re.findall(r'\b(\w+)="([^"]*)"', line))
            api = ApiName(*(labels.get(key, "") for key in ("group", "version", "resource")))
            context = "clients have called it"
            yield Use(REQUEST, str(api), number, None, labels.get("removed_release"), context)


def in_table(text: str) -> Iterator[Use]:
    """`kubectl get nodes` and `kubectl version`."""
    for number, line in (
        enumerate(text.split("\n"), 1)
        if " v1." in text or ':"v1.' in text or "\tv1." in text
        else ()
    ):
        if node := _NODE.match(line):
            yield Use(VERSION, node[1], number, "kubelet", node[2])
        elif printed := _PRINTED_VERSION.match(line):
            program = "kubectl" if printed[1].lower() == "client" else "kube-apiserver"
            yield Use(VERSION, program, number, program, printed[2])
