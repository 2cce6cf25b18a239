"""Reads what is kept in base64: Helm's stored releases, and the files in a Secret or cloud-init."""

import base64
import contextlib
import json
import re
from collections.abc import Callable
from urllib.parse import unquote

from relgraph.graph.sources.unpacking import text_of
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.yaml_tree import Node
from relgraph.queries.audit.inputs.uses import UNREAD, Use

HELM_TYPE = "helm.sh/release.v1"


def decoded(written: str, name: str) -> str:
    """Empty for what is no text, such as a key."""
    with contextlib.suppress(ValueError, RelgraphError):
        return text_of(base64.b64decode(written), name, may_be_mail=False)
    return ""


def in_data_url(url: str) -> str:
    """How Ignition gives a file."""
    head, _, body = url.partition(",")
    return decoded(unquote(body), "file") if head.endswith(";base64") else unquote(body)


def is_helm_release(document: Node, kind: str) -> bool:
    if kind not in ("Secret", "ConfigMap"):
        return False
    is_helms = document.at("metadata", "labels", "owner").text.lower() in ("helm", "tiller")
    return document.at("type").text == HELM_TYPE or (
        is_helms and "release" in document.at("data").fields
    )


def in_helm_release(
    document: Node, kind: str, read_inner: Callable[[str, str], list[Use]]
) -> list[Use]:
    """Helm upgrades from the deployed revision's manifest. Its values are never looked at."""
    status = document.at("metadata", "labels", "status").text.lower()
    if status not in ("", "deployed"):
        return []
    plain, stored = document.at("stringData", "release"), document.at("data", "release")
    packed = plain.text or (decoded(stored.text, "release") if kind == "Secret" else stored.text)
    line = plain.line or stored.line or document.line
    try:
        release = json.loads(decoded(packed, "release"))
        name, manifest = release["name"], str(release.get("manifest") or "")
        status = status or release.get("info", {}).get("status", "deployed")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return [Use(UNREAD, "a Helm release that is damaged, of Helm 2, or over 32 MiB", line)]
    if status != "deployed":
        return []
    where = "in the Helm release" + f" {name}" * bool(re.fullmatch(r"[a-z0-9.-]{1,60}", str(name)))
    return [use._replace(line=line, context=where) for use in read_inner(manifest, "release.yaml")]
