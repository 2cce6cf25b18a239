"""Tells why a document does not show what would run, and what to do about that."""

from relgraph.graph.support.yaml_tree import Node

NEEDS_HELM = "a Helm chart, which has to be rendered: helm template {} | relgraph audit FROM TO -"
NEEDS_HELMFILE = (
    "charts, which have to be rendered: helmfile -f {} template | relgraph audit FROM TO -"
)
NEEDS_KUSTOMIZE = (
    "a Kustomize overlay, which has to be rendered: kubectl kustomize {} | relgraph audit FROM TO -"
)
# A version of a Kubernetes API, or a variable. Other programs have a key of that name too.
API_VERSION_KEY = r"""apiVersion\\?["']? ?: *\\?["']?(?:[\w.-]{1,100}/)?(?:v\d|[${%])"""


def why_unread(document: Node, api_version: str, kind: str) -> str | None:
    if kind == "Status" and document.at("status").text == "Failure":
        return "an error of the API server, where its answer should be"
    if api_version.startswith("kustomize.config.k8s.io/"):
        return NEEDS_KUSTOMIZE.format("FOLDER")
    if _installs_a_chart(document, api_version, kind):
        return NEEDS_HELM.format("CHART")
    if "ENC[" in api_version + kind:
        return "an encrypted object: sops --decrypt FILE | relgraph audit FROM TO -"
    if any(mark in api_version + kind for mark in "${"):
        return "an object whose `apiVersion` or `kind` is a variable. Render it first"
    is_object = api_version or (kind and not kind.endswith("Configuration"))
    if "metadata" in document.fields and is_object and not (api_version and kind):
        return "an object that lacks `apiVersion` or `kind`"
    return None


def _installs_a_chart(document: Node, api_version: str, kind: str) -> bool:
    """In a dump of a cluster, what it installed is there too."""
    if kind not in ("HelmRelease", "HelmChart", "Application"):
        return False
    sources = [document.at("spec", "source"), *document.at("spec", "sources").items]
    has_chart = api_version.startswith("helm.") or any(one.at("chart").text for one in sources)
    return has_chart and "uid" not in document.at("metadata").fields
