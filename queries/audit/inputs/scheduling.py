"""What a workload needs of its node and of storage: labels, taints and volume plugins."""

import re
from collections.abc import Iterator

from relgraph.graph.lexicon.in_tree import VOLUMES
from relgraph.graph.model.lifecycles import LABEL, TAINT, VOLUME
from relgraph.graph.support.yaml_tree import Node
from relgraph.queries.audit.inputs.uses import AVOIDS, CSI_DRIVER, Use

KEYS = frozenset(("volumes", "nodeSelector", "nodeSelectorTerms", "topologyKey", "tolerations"))
_PROVISIONERS = {f"kubernetes.io/{one.provisioner}": name for name, one in VOLUMES.items()}
_WELL_KNOWN = re.compile(r"[\w.-]*(?:kubernetes|k8s)\.io/[\w.-]+")


def in_storage(document: Node, kind: str) -> Iterator[Use]:
    if kind == "PersistentVolume":
        yield from _volumes([document.at("spec")])
    elif kind == "StorageClass" and (name := _PROVISIONERS.get(document.at("provisioner").text)):
        yield Use(VOLUME, name, document.at("provisioner").line)
    elif kind == "CSIDriver":
        yield Use(CSI_DRIVER, document.at("metadata", "name").text, document.line)


def in_pod(key: str, node: Node) -> Iterator[Use]:
    """A use's value has the keys that would do in its place."""
    if key == "volumes":
        yield from _volumes([one for one in node.items if "name" in one.fields])
    elif key == "tolerations":
        yield from _tolerations(node.items)
    elif key == "nodeSelectorTerms":
        yield from _terms(node.items)
    else:
        lines = {node.text: node.line} | {name: one.line for name, one in node.fields.items()}
        yield from (Use(LABEL, name, n) for name, n in lines.items() if _WELL_KNOWN.fullmatch(name))


def _volumes(volumes: list[Node]) -> Iterator[Use]:
    for volume in volumes:
        yield from (
            Use(VOLUME, key, one.line) for key, one in volume.fields.items() if key in VOLUMES
        )


def _tolerations(tolerations: list[Node]) -> Iterator[Use]:
    keys = [one.at("key") for one in tolerations]
    # One with no key tolerates every taint.
    if not any(
        not one.at("key").text and one.at("effect").text in ("", "NoSchedule")
        for one in tolerations
    ):
        known = [key for key in keys if _WELL_KNOWN.fullmatch(key.text)]
        others = " ".join(sorted({key.text for key in known}))
        yield from (Use(TAINT, key.text, key.line, value=others) for key in known)


def _terms(terms: list[Node]) -> Iterator[Use]:
    """One term is enough, and it needs all its expressions."""
    expressions = [one for term in terms for one in term.at("matchExpressions").items]
    known = [one for one in expressions if _WELL_KNOWN.fullmatch(one.at("key").text)]
    others = " ".join(sorted({one.at("key").text for one in known}))
    for one in known:
        key, avoids = one.at("key"), one.at("operator").text in ("DoesNotExist", "NotIn")
        has_others = avoids or len(terms) > 1
        yield Use(
            LABEL,
            key.text,
            key.line,
            value=others if has_others else None,
            role=AVOIDS if avoids else None,
        )
