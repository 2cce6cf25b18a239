"""Writes Kubernetes' references in their real layouts, and a small world that has them all."""

import json

from support import note, release

MOVED = "(DEPRECATED: Better set via the config file.)"


def flag_page(binary, flags, gates=(), generated=True):
    """A flag is `--name`, or `--name|default|description`. A gate is `Name STAGE default`."""
    rows = [(*one.split("|"), "", "")[:3] for one in flags]
    if gates:
        listed = (
            f"{n}=true|false ({stage} - default={on})" for n, stage, on in map(str.split, gates)
        )
        rows.append(("--feature-gates", "", "The gates:<br/>" + "<br/>".join(listed)))
    table = "".join(
        f'<tr>\n<td colspan="2">{name} string{"&nbsp;&nbsp;Default: " * bool(default)}{default}</td>\n</tr>\n'
        f"<tr>\n<td></td><td><p>{words}</p></td>\n</tr>\n"
        for name, default, words in rows
    )
    mark = "auto_generated: true\n" * generated
    return f"---\ntitle: {binary}\ncontent_type: tool-reference\n{mark}---\n\n<table>\n<tbody>\n{table}</tbody>\n</table>\n"


def metric_page(line, metrics):
    """A metric is `name`, or `name 1.29.0` if that version deprecated it."""
    parts = []
    for name, _, since in (one.partition(" ") for one in metrics):
        mark = f'<li class="metric_deprecated_version"><span>{since}</span></li>' * bool(since)
        parts.append(
            f'<div class="metric">\n<div class="metric_name">{name}</div>\n'
            f'<ul><li><span class="metric_stability_level">ALPHA</span></li>{mark}</ul>\n</div>\n'
        )
    return f"---\ntitle: Metrics\n---\n\n## Metrics (v{line})\n\n{''.join(parts)}"


def gate_page(name, *stages, removed=False):
    """A stage is `beta true 1.29`, then maybe its last version, then maybe `locked`."""
    text = f"---\ntitle: {name}\ncontent_type: feature_gate\n\nstages:\n"
    for stage, default, first, *more in map(str.split, stages):
        text += f'  - stage: {stage}\n    defaultValue: {default}\n    fromVersion: "{first}"\n'
        for one in more:
            text += "    locked: true\n" if one == "locked" else f'    toVersion: "{one}"\n'
    return text + "removed: true\n" * removed + "---\n"


def swagger(apis):
    """For each `GROUP/VERSION Kind`, the fields of its spec with their descriptions."""
    definitions = {}
    for api, fields in apis.items():
        group_version, kind = api.split()
        group, _, version = group_version.rpartition("/")
        name = f"io.k8s.api.{group.partition('.')[0] or 'core'}.{version}.{kind}"
        spec = {"spec": {"$ref": f"#/definitions/{name}Spec"}} if fields else {}
        definitions[name] = {
            "properties": {"kind": {"type": "string"}, **spec},
            "x-kubernetes-group-version-kind": [{"group": group, "kind": kind, "version": version}],
        }
        if fields:
            properties = {key: {"description": words} for key, words in fields.items()}
            definitions[f"{name}Spec"] = {"properties": properties}
    content = {"definitions": definitions, "info": {"version": "unversioned"}, "swagger": "2.0"}
    return json.dumps(content, indent=1) + "\n"


def guide(*removals):
    """A removal is (line, version, kinds, successor, since)."""
    sections = (
        f"#### {kinds}\n\nThe **{old}** API version of {kinds} is no longer served as of v{line}.\n\n"
        f"* Migrate to **{new}**, available since v{since}.\n"
        for line, old, kinds, new, since in removals
    )
    return "## Removed APIs by release\n\n" + "\n".join(sections)


def kep(number, title, sig, gate, **stages):
    reached = "".join(f'  {stage}: "v{line}"\n' for stage, line in stages.items())
    return (
        f"title: {title}\nkep-number: {number}\nowning-sig: sig-{sig}\nstatus: implementable\n"
        f"stage: {list(stages)[-1]}\nmilestone:\n{reached}feature-gates:\n  - name: {gate}\n"
    )


def ends(key="branches", **days):
    """`ends(v1_29="2025-02-28")`."""
    lines = (
        f'- endOfLifeDate: "{day}"\n  release: "{name[1:].replace("_", ".")}"\n'
        for name, day in days.items()
    )
    return f"{key}:\n{''.join(lines)}"


def _line(minor):
    def until(last, *things):
        return list(things) if minor <= last else []

    def since(first, *things):
        return list(things) if minor >= first else []

    flags = [
        "--steady",
        f"--pump-rate|{5 if minor < 31 else 50}|",
        f"--old-style||{MOVED}",
        "--still-listed",
        "--port",
        *until(29, "--valve", "--hidden", "--back-again"),
    ]
    gates = [
        "Steady ALPHA false",
        "RipeFruit " + ("ALPHA false" if minor < 30 else "BETA true"),
        *until(29, "Locking BETA true", "Fading BETA true", "Loose BETA true"),
        *since(31, "Late ALPHA false"),
    ]
    spec = {"size": "", "colour": "Deprecated: use shade instead."}
    spec |= dict.fromkeys(until(29, "handle"), "")
    apis = {"apps/v1 Deployment": spec, "batch/v1 CronJob": {}, "apps/v1 ControllerRevision": {}}
    apis |= {f"v1 {kind}": {} for kind in ("Pod", "Node", "ConfigMap", "Secret")}
    apis |= {
        name: {}
        for name in (*until(30, "pump.k8s.io/v1beta1 Policy"), *since(30, "pump.k8s.io/v1 Policy"))
    }
    metrics = ["kubelet_steady_seconds", "kubelet_aging_total 1.29.0"]
    metrics += until(29, "kubelet_valves_total", "kubelet_silent_total", "kubelet_old_total 1.28.0")
    return {
        f"1.{minor}/kubelet.md": flag_page("kubelet", flags, generated=False),
        f"1.{minor}/kube-proxy.md": flag_page(
            "kube-proxy", [*flags[:2], *until(29, "--valve", "--port")], gates
        ),
        f"1.{minor}/swagger.json": swagger(apis),
        f"1.{minor}/metrics.md": metric_page(f"1.{minor}", metrics),
    }


WORLD_NOTES = "".join(
    (
        release("v1.29.0", note("Added the `RipeFruit` feature gate as alpha (KEP-9001).", 70001)),
        release(
            "v1.30.0",
            note("Kubelet: removed the deprecated `--valve` flag. Use `--tap` instead.", 70010),
            note("Kubelet: removed the `--still-listed` flag.", 70011),
            note("Kube-proxy: removed the `--port` flag.", 70012),
            note("Kubeadm: removed the `--hidden` flag.", 70013),
            note("Removed the metric `kubelet_valves_total`.", 70014),
            note("Kubeadm: removed the deprecated v1beta2 API.", 70015),
            note("Kubeadm: removed the field `pumpSize` in v1beta3.", 70016),
            note("Kubelet: removed the `--back-again` flag.", 70017),
            note("Promoted the `RipeFruit` feature gate to beta.", 70018),
            note("Removed the `OldPump` feature gate.", 70019),
            note("Kubeadm: removed the `OwnPump` feature gate.", 70020),
        ),
        release("v1.30.1", note("Reverts #70017.", 70030)),
        release("v1.31.0", note("The pump.k8s.io/v1beta1 Policy API is no longer served.", 70040)),
    )
)
WORLD = {name: text for minor in (29, 30, 31) for name, text in _line(minor).items()} | {
    "CHANGELOG.md": WORLD_NOTES,
    "guide.md": guide(
        ("1.25", "batch/v1beta1", "CronJob", "batch/v1", "1.21"),
        ("1.16", "apps/v1beta2", "Deployment", "apps/v1", "1.9"),
    ),
    "gates/Steady.md": gate_page("Steady", "alpha false 1.20"),
    "gates/RipeFruit.md": gate_page("RipeFruit", "alpha false 1.29 1.29", "beta true 1.30"),
    "gates/Locking.md": gate_page("Locking", "beta true 1.20 1.29", "stable true 1.30 locked"),
    "gates/Loose.md": gate_page("Loose", "beta true 1.20 1.29", "stable true 1.30"),
    "gates/Fading.md": gate_page(
        "Fading", "beta true 1.20 1.29", "stable true 1.30 1.30", removed=True
    ),
    "gates/OldPump.md": gate_page("OldPump", "stable true 1.28 1.30", removed=True),
    "gates/Late.md": gate_page("Late", "alpha false 1.31"),
    "keps/9001-ripen/kep.yaml": kep(
        9001, "Ripen slowly", "node", "RipeFruit", alpha="1.29", beta="1.30"
    ),
    "eol.yaml": ends(v1_29="2025-02-28"),
    "schedule.yaml": ends("schedules", v1_31="2999-01-01"),
}


def gate_list(**gates):
    """A gate's stages are `Beta true 1.29`, with `locked` behind, and commas between them."""
    text = "# Generated.\n\n"
    for name, stages in gates.items():
        text += f"- name: {name}\n  versionedSpecs:\n"
        for stage, default, line, *locked in map(str.split, stages.split(",")):
            text += f"  - default: {default}\n    lockToDefault: {str(bool(locked)).lower()}\n"
            text += f'    preRelease: {stage}\n    version: "{line}"\n'
    return text
