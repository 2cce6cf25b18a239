"""Reads a live cluster as if each of its objects were a file. Nothing of an object is kept."""

from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from relgraph.graph.model.api_names import ApiName
from relgraph.graph.support.errors import RelgraphError
from relgraph.graph.support.yaml_tree import node_of
from relgraph.queries.audit.inputs.contents import uses_in_object
from relgraph.queries.audit.inputs.encoded import HELM_TYPE
from relgraph.queries.audit.inputs.files import ClusterFile
from relgraph.queries.audit.inputs.kubectl import (
    ForbiddenError,
    Kubectl,
    KubectlError,
    NotFoundError,
)
from relgraph.queries.audit.inputs.outputs import in_scrape
from relgraph.queries.audit.inputs.uses import REQUEST, VERSION, WATCHED, Use

TIMEOUT = 60.0
_PAGE, _PAGE_OF_RELEASES, _AT_ONCE = 250, 10, 4
# The core group has one version, so only these can hold something that stops working.
_CORE = {
    "nodes": "Node",
    "pods": "Pod",
    "persistentvolumes": "PersistentVolume",
    "replicationcontrollers": "ReplicationController",
    "services": "Service",
}
_CONFIG_MAPS = ("kubeadm-config", "kubelet-config", "kube-proxy", "kube-proxy-config")
# They are written by the thousand, and nothing is made from them.
_LEFT_OUT = ("events", "controllerrevisions")
_DEPLOYED = "owner=helm,status=deployed"


class Cluster(NamedTuple):
    """The cluster of a context of the user's kubeconfig, in place of a path."""

    context: str | None = None
    timeout: float = TIMEOUT
    progress: Callable[[str], None] = lambda _: None


class _Resource(NamedTuple):
    api: ApiName
    plural: str

    @property
    def name(self) -> str:
        return ".".join(filter(None, (self.plural, self.api.group)))

    @property
    def path(self) -> str:
        return f"/{'apis' if self.api.group else 'api'}/{self.api.group_version}/{self.plural}"


def read_cluster(
    cluster: Cluster, watched: frozenset[str], groups: Collection[str]
) -> list[ClusterFile]:
    """`groups` are Kubernetes' own. No source speaks of custom resources."""
    return _Reader(cluster, watched).read(groups)


def _unread(name: str, error: RelgraphError, permission: str) -> ClusterFile:
    cause = (
        f"the account lacks the permission to {permission}"
        if isinstance(error, ForbiddenError)
        else str(error)
    )
    return ClusterFile(f"cluster/{name}", [], cause.rstrip("."), True)


class _Reader:
    def __init__(self, cluster: Cluster, watched: frozenset[str]) -> None:
        self._kubectl = Kubectl(cluster.context, cluster.timeout)
        self._watched, self._progress = watched, cluster.progress

    def read(self, groups: Collection[str]) -> list[ClusterFile]:
        version = self._kubectl.server_version()
        try:
            served = self._kubectl.json("/apis").get("groups") or []
        except KubectlError as error:
            raise RelgraphError(f"Cannot ask the cluster what it serves: {error}.") from None
        server = Use(VERSION, "kube-apiserver", 1, "kube-apiserver", str(version.get("gitVersion")))
        # Listing a deprecated API shows in the metrics, so they come first.
        scrape, files = self._scrape(), [ClusterFile("cluster/version", [server])]
        resources = [_Resource(ApiName("", "v1", kind), name) for name, kind in _CORE.items()]
        own = [group for group in served if _is_built_in(str(group.get("name")), groups)]
        self._progress("Asking the cluster what it serves")
        pool = ThreadPoolExecutor(_AT_ONCE)
        try:
            for found, unread in pool.map(self._resources, own):
                resources += found
                files += unread
            for count, objects in enumerate(pool.map(self._objects, resources), 1):
                files += objects
                if count % 10 == 0 or count == len(resources):
                    self._progress(
                        f"Listed {count} of {len(resources)} kinds: {len(files):,} objects"
                    )
        finally:
            pool.shutdown(cancel_futures=True)
        listed = {str(one.api._replace(kind=one.plural)) for one in resources}
        uses = [
            u._replace(role=WATCHED) if u.kind == REQUEST and u.name in listed else u
            for u in scrape.uses
        ]
        minor = str(version.get("minor", "")).rstrip("+")
        return [*files, scrape._replace(uses=uses), *self._configuration(minor), *self._releases()]

    def _scrape(self) -> ClusterFile:
        try:
            uses = in_scrape(self._kubectl.text("/metrics"))[0]
        except KubectlError as error:
            return _unread("metrics", error, "get the URL /metrics")
        return ClusterFile("cluster/metrics", [use._replace(line=1) for use in uses])

    def _resources(self, group: dict[str, Any]) -> tuple[list[_Resource], list[ClusterFile]]:
        """Each in its preferred version, which the server names first."""
        found: dict[str, _Resource] = {}
        try:
            for version in (one["groupVersion"] for one in group["versions"]):
                for one in self._kubectl.json(f"/apis/{version}")["resources"]:
                    if "list" in one["verbs"] and one["name"] not in _LEFT_OUT:
                        api = ApiName.of(f"{version} {one['kind']}")
                        found.setdefault(one["name"], _Resource(api, one["name"]))
        except (KubectlError, LookupError, TypeError) as error:
            cause = (
                error
                if isinstance(error, KubectlError)
                else KubectlError("its list of kinds is damaged")
            )
            return [*found.values()], [
                _unread(group["name"], cause, f"get the URL /apis/{group['name']}")
            ]
        return list(found.values()), []

    def _objects(
        self, resource: _Resource, page_size: int = _PAGE, **selectors: str
    ) -> list[ClusterFile]:
        files = []
        try:
            for item in self._kubectl.items(resource.path, page_size, **selectors):
                files.append(self._file(resource, item))
        except RelgraphError as error:
            files.append(_unread(resource.name, error, f"list {resource.name} in all namespaces"))
        return files

    def _file(self, resource: _Resource, item: object) -> ClusterFile:
        document = node_of(item)
        place = (document.at("metadata", key).text for key in ("namespace", "name"))
        uses = uses_in_object(
            document, self._watched, resource.api.group_version, resource.api.kind
        )
        name = "/".join(filter(None, ("cluster", resource.name, *place)))
        return ClusterFile(name, [use._replace(line=1) for use in uses])

    def _configuration(self, minor: str) -> Iterator[ClusterFile]:
        """Before 1.24, the kubelet's has the line in its name."""
        resource = _Resource(ApiName("", "v1", "ConfigMap"), "configmaps")
        old = [f"kubelet-config-1.{minor}"] if minor.isdecimal() and int(minor) < 24 else []
        for name in (*_CONFIG_MAPS, *old):
            try:
                yield self._file(
                    resource,
                    self._kubectl.json(f"/api/v1/namespaces/kube-system/configmaps/{name}"),
                )
            except NotFoundError:
                continue
            except RelgraphError as error:
                yield _unread(
                    f"configmaps/kube-system/{name}", error, f"get configmaps/{name} in kube-system"
                )

    def _releases(self) -> list[ClusterFile]:
        secrets = _Resource(ApiName("", "v1", "Secret"), "secrets")
        self._progress("Reading Helm's releases")
        selectors = {"labelSelector": _DEPLOYED, "fieldSelector": f"type={HELM_TYPE}"}
        return self._objects(secrets, _PAGE_OF_RELEASES, **selectors)


def _is_built_in(group: str, known: Collection[str]) -> bool:
    return group in known or "." not in group
