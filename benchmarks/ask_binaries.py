"""Asks real binaries which settings they accept, for `benchmarks/audit.py --tables`.

python benchmarks/ask_binaries.py GRAPH OUTPUT BIN...

Each BIN is a folder with one version's binaries, oldest first. They are asked about every flag,
gate and API version that GRAPH has from a reference, and about the plugins that any of them knows.
Their only peer is a port of this script on loopback. No cloud provider is tried, as each would call
its cloud.
"""

import json
import re
import select
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import relgraph

_FLAGS = """SELECT DISTINCT ?program ?name {
  [] a rg:ComponentFlag ; rg:program ?program ; rg:name ?name } ORDER BY ?program ?name"""
_NAMES = """SELECT DISTINCT ?name {
  [] a rg:%s ; rg:name ?name ; rg:milestone/rg:statedBy ?source
  FILTER (?source != "release notes") } ORDER BY ?name"""
_SCHEDULER_PLUGINS = re.findall(
    r"\w+",
    """AzureDiskLimits CinderLimits EBSLimits GCEPDLimits ImageLocality InterPodAffinity
    NodeAffinity NodeLabel NodeName NodePorts NodePreferAvoidPods NodeResourcesFit
    NodeResourcesLeastAllocated
    NodeResourcesMostAllocated NodeUnschedulable NodeVolumeLimits PodTopologySpread SelectorSpread
    ServiceAffinity TaintToleration VolumeBinding VolumeRestrictions VolumeZone""",
)


def _said(*command: object) -> str:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=60)
    return done.stdout + done.stderr


def _state(folder: Path, gate: str) -> str:
    for value, other in (("false", "true"), ("true", "false")):
        said = _said(folder / "kube-scheduler", "--version", f"--feature-gates={gate}={value}")
        if "unrecognized feature gate" in said:
            return "unknown"
        if "feature is locked" in said:
            return f"locked-{other}"
    return "settable"


def _server_accepts(folder: Path, work: Path, setting: str) -> bool:
    """It checks its options before it calls etcd."""
    with socket.create_server(("127.0.0.1", 0)) as etcd:
        with socket.create_server(("127.0.0.1", 0)) as spare:
            port = spare.getsockname()[1]
        options = f"""--etcd-servers=http://127.0.0.1:{etcd.getsockname()[1]} --secure-port={port}
            --bind-address=127.0.0.1 --advertise-address=192.0.2.1 --endpoint-reconciler-type=none
            --cert-dir={work} --service-cluster-ip-range=10.0.0.0/24
            --service-account-issuer=https://issuer.test --service-account-key-file={work}/key
            --service-account-signing-key-file={work}/key {setting}"""
        command = [folder / "kube-apiserver", *options.split()]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
            while server.poll() is None:
                if select.select([etcd], [], [], 0.02)[0]:
                    server.kill()
                    return True
    return False


def _scheduler_accepts(folder: Path, work: Path, minor: int, plugin: str) -> tuple[str, bool]:
    version = "v1" if minor >= 25 else "v1beta3" if minor >= 23 else "v1beta1"
    enabled = {"enabled": [{"name": plugin, "weight": 1}]}
    text = json.dumps(
        {
            "apiVersion": f"kubescheduler.config.k8s.io/{version}",
            "kind": "KubeSchedulerConfiguration",
            "profiles": [{"plugins": {"score": enabled}}],
        }
    )
    (work / "config").write_text(text)
    # Nothing listens on it, so the scheduler does not wait.
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        said = _said(
            folder / "kube-scheduler",
            f"--config={work}/config",
            f"--write-config-to={work}/written",
            f"--master=http://127.0.0.1:{server.getsockname()[1]}",
            "--secure-port=0",
            *["--port=0"] * (minor < 23),
        )
    return text, not re.search("does not exist|was invalid in version", said)


def _settings(graph: relgraph.Graph, folders: dict[str, Path]) -> Iterator[list[str]]:
    """Each with a file that uses it."""
    helps = "".join(_said(one / "kube-apiserver", "--help") for one in folders.values())
    lists = re.findall(r"list of admission plugins: ([\w,\s]+)", helps)
    plugins = sorted({name for one in lists for name in re.findall(r"\w+", one)})
    versions = sorted({row["name"].split()[0] for row in graph.sparql(_NAMES % "Api")} - {"v1"})
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        _said("openssl", "genrsa", "-out", work / "key", "2048")
        for version, folder in folders.items():
            assert _server_accepts(folder, work, ""), f"{version} does not start"
            options = [
                *(
                    ("admission plugins", one, f"--disable-admission-plugins={one}")
                    for one in plugins
                ),
                *(("--runtime-config", one, f"--runtime-config={one}=true") for one in versions),
            ]
            for kind, thing, option in options:
                accepted = _server_accepts(folder, work, option)
                yield [kind, thing, version, "ny"[accepted], f"kube-apiserver {option}"]
            for plugin in _SCHEDULER_PLUGINS:
                text, accepted = _scheduler_accepts(
                    folder, work, int(version.split(".")[1]), plugin
                )
                yield ["scheduler plugins", plugin, version, "ny"[accepted], text]


def main(graph: relgraph.Graph, output: Path, paths: list[Path]) -> None:
    folders = {_said(one / "kube-scheduler", "--version").split()[1][1:]: one for one in paths}
    output.mkdir(exist_ok=True)

    def write(name: str, rows: list[list[str]]) -> None:
        (output / f"{name}-accepted.tsv").write_text("".join("\t".join(r) + "\n" for r in rows))

    write("settings", [["kind", "name", "version", "accepted", "text"], *_settings(graph, folders)])
    gates = [
        [row["name"], version, _state(folder, row["name"])]
        for row in graph.sparql(_NAMES % "FeatureGate")
        for version, folder in folders.items()
    ]
    write("gates", [["gate", "version", "state"], *gates])
    flags = [["component", "flag", *folders]]
    for row in graph.sparql(_FLAGS):
        answers = (_said(one / row["program"], "--help", row["name"]) for one in paths)
        accepted = ["n" if "unknown flag" in said else "y" for said in answers]
        flags.append([row["program"], row["name"][2:], *accepted])
    write("flags", flags)


if __name__ == "__main__":
    main(relgraph.open(sys.argv[1]), Path(sys.argv[2]), list(map(Path, sys.argv[3:])))
