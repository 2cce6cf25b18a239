"""Each form of a cluster's file gives the same finding, on the line where it stands."""

import gzip
import json
import os
from base64 import b64encode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import write_files

OLD = "apiVersion: batch/v1beta1 # HERE\nkind: CronJob\n"
API, FLAG, GATE, METRIC = "batch/v1beta1 CronJob", "--valve", "Fading", "kubelet_valves_total"
POD = "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - name: main\n"
MAP = "apiVersion: v1\nkind: ConfigMap\ndata:\n"
APPLIED = json.dumps({"apiVersion": "batch/v1beta1", "kind": "CronJob"})
# The file's name, its text and what breaks. The marked line, or else the last to name it, has it.
FORMS = {
    "documents": ("a.yaml", f"---\n# none\n---\n{POD}---\n\n{OLD}---\n", API),
    "list": ("a.yml", "apiVersion: v1\nkind: List\nitems:\n- kind: CronJob\n  apiVersion: batch/v1beta1\n", API),
    "json": ("a", '{\n\t"x": "\\ud83d\\ude00",\n\t"apiVersion": "batch\\/v1beta1", "y": "HERE",\n\t"kind": "CronJob"\n}', API),
    "json lines": ("a.json", f'{{"apiVersion":"v1","kind":"Pod"}}\n{APPLIED}\n', API),
    "a prompt on top": ("a.txt", f"$ kubectl get cronjob -o yaml\n{OLD}", API),
    "in a fence": ("a", f"```yaml\n{OLD}```\n", API),
    "merge key": ("a.yaml", "x: &old\n  apiVersion: batch/v1beta1\n<<: *old\nkind: CronJob\n", API),
    "last applied": ("a.yaml", f"apiVersion: batch/v1\nkind: CronJob\nmetadata:\n  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: |\n      {APPLIED}\n", API),
    "here document": ("a.sh", f"#!/bin/sh\nkubectl apply -f - <<'END'\n{OLD}END\n", API),
    "scrape": ("m", '# TYPE up_time gauge\napiserver_requested_deprecated_apis{group="batch",removed_release="1.25",resource="cronjobs",version="v1beta1"} 1 HERE\n', API),
    "command": ("a.yaml", f"{POD}    command:\n    - /bin/kubelet\n    - --steady\n    - --valve=1\n", FLAG),
    "args": ("a.yaml", f"{POD}    command: [kubelet]\n    args:\n    - --valve\n    - '1'\n", FLAG),
    "image": ("a.yaml", f"{POD}    image: example.invalid/kubelet:v1\n    args: [--valve=1]\n", FLAG),
    "runner": ("a.yaml", f"{POD}    command: [/go-runner, --log-file=x, /bin/kubelet]\n    args: [--valve]\n", FLAG),
    "shell block": ("a.yaml", f"{POD}    command:\n    - sh\n    - -c\n    - |\n      mkdir -p --mode=1 x\n      exec kubelet --steady \\\n        --valve=1 2>&1 | tee --append x\n", FLAG),
    "folded shell": ("a.yaml", f"{POD}    command:\n    - /bin/sh\n    - -c\n    - mkfifo x; exec /bin/kubelet --steady\n      --valve=1 > x\n", FLAG),
    "unit": ("a.service", "[Service]\nExecStartPre=/bin/mkdir /var/lib/kubelet --parents\nExecStart=-/bin/kubelet \\\n# --gone\n  --steady=$(curl --silent x) \\\n  --valve 1\n", FLAG),
    "drop-in": ("10.conf", '[Service]\nEnvironment="A=1" "KUBELET_ARGS=--steady --valve=1"\nExecStart=\n', FLAG),
    "environment": ("sysconfig/kubelet", '# --old\nDAEMON_ARGS="--steady\n  --valve=1"\nCURL_OPTS="--silent"\n', FLAG),
    "quoted signs": ("a.service", 'ExecStart=/var/lib/bin/kubelet --steady="a?b&c; d" --steady=a<1&b \\\n --valve\n', FLAG),
    "escaped quotes": ("a.env", 'KUBELET_ARGS="--steady=\\"a=b\\" --valve"\n', FLAG),
    "its own variable": ("a.sh", 'MORE=(\n  "--valve=1"\n)\nALL="$MORE --steady"\nif ! sudo -E nice -n 5 kubelet ${ALL}; then exit; fi\n', FLAG),
    "a container's variable": ("a.yaml", f"{POD}    image: a/kubelet:v1\n    args: ['$(MORE)', --steady]\n    env:\n    - {{name: MORE, value: --valve}}\n", FLAG),
    "a container engine": ("a.service", "ExecStart=/bin/podman run --name kubelet --privileged -v /var/lib/kubelet:/var/lib/kubelet \\\n a/kubelet:v1 --valve\n", FLAG),
    "a shell's string": ("a.service", "ExecStart=/bin/sh -ec 'cd /; exec kubelet \\\n --valve'\n", FLAG),
    "passed on": ("a.sh", "bootstrap.sh --region x --kubelet-extra-args '--steady --valve=1'\n", FLAG),
    "a unit in a script": ("a.sh", "cat > a <<END\n# it's new\nIt's x\nEND\ncat > b <<END\nExecStart=kubelet --valve\nEND\n", FLAG),
    "flow style": ("a", "--- {apiVersion: batch/v1beta1, kind: CronJob}\n", API),
    "bare flags": ("args/kubelet", "--steady\n--valve=1\n", FLAG),
    "kubeadm map": ("a.yaml", "kind: InitConfiguration\nnodeRegistration:\n  kubeletExtraArgs:\n    valve: '1'\n", FLAG),
    "kubeadm list": ("a.yaml", "kind: JoinConfiguration\nnodeRegistration:\n  kubeletExtraArgs:\n  - value: '1'\n    name: valve\n", FLAG),
    "gates apart": ("a.sh", 'kube-proxy --feature-gates \\\n  "Steady=true, Fading=true"\n', GATE),
    "gates quoted": ("a.sh", "kube-proxy --feature-gates='Steady=true, kube:Fading=true'\n", GATE),
    "kubelet configuration": ("a.json", '{"kind": "KubeletConfiguration", "featureGates": {\n"Fading": true}}', GATE),
    "configuration in a map": ("a.yaml", f"{MAP}  config.conf: |\n    kind: KubeProxyConfiguration\n    featureGates:\n      Fading: true\n", GATE),
    "rules": ("a.yaml", "groups:\n- rules:\n  - annotations: {text: '{{ $value }} kubelet_old_total'}\n    expr: |\n      sum by (kubelet_old_total) (a:b{kubelet_old_total=\"kubelet_old_total\"})\n      / kubelet_valves_total\n", METRIC),
    "dashboard": ("a.json", '{"panels": [], "templating": {"list": [\n{"query": "label_values(kubelet_valves_total{a=\\"$b\\"}, kubelet_old_total)"}]}}', METRIC),
    "dashboard in a map": ("a.yaml", f'{MAP}  d.json: |-\n    {{"panels": [\n      {{"expr": "{{__name__=\\"kubelet_valves_total\\"}}"}}]}}\n', METRIC),
    "node list": ("a.json", '{"kind": "NodeList", "apiVersion": "v1", "items": [{"metadata": {"name": "n1"},\n"status": {"nodeInfo": {"kubeletVersion": "v1.26.1+k3s1"}}, "x": "HERE"}]}', "n1"),
    "an apostrophe in a unit": ("a.service", "[Unit]\nDescription=A node's agent\n[Service]\nExecStart=/bin/kubelet --valve\nExecStop=/bin/sh -c 'echo x'\n", FLAG),
    "an apostrophe in a comment": ("a.sh", "true #it's so\nkubelet --valve\necho 'x'\n", FLAG),
    "an apostrophe in a message": ("a.sh", "echo don't\nkubelet --valve\necho 'x'\n", FLAG),
    "a stray quote": ("a.sh", "echo 5' tall\nkubelet --valve\necho 'x'\n", FLAG),
    "an indented here document": ("a.sh", "f() {\n\tcat <<-'E' | kubectl apply -f -\n\t\tapiVersion: batch/v1beta1\n\t\tkind: CronJob\n\tE\n}\n", API),
    "a here document's file": ("a.sh", "cat >/etc/default/kubelet <<E\nARGS=--valve\nE\n", FLAG),
    "json in a script": ("a.sh", f"echo '{APPLIED}' | kubectl apply -f -\n", API),
    "cloud-init": ("user-data", "#cloud-config\nwrite_files:\n- path: /etc/default/kubelet\n  content: |\n    ARGS=--valve\n", FLAG),
    "cloud-init's commands": ("a.yaml", "runcmd:\n- [ls, -l]\n- bootstrap.sh --kubelet-extra-args '--valve=1'\n", FLAG),
    "cloud-init in base64": ("a.yaml", f"write_files:\n- encoding: b64\n  content: {b64encode(OLD.encode()).decode()} # HERE\n", API),
    "a secret's file": ("a.yaml", f"apiVersion: v1\nkind: Secret\ndata:\n  a: {b64encode(OLD.encode()).decode()} # HERE\n", API),
    "a playbook's object": ("a.yml", "- tasks:\n  - k8s:\n      definition:\n        apiVersion: batch/v1beta1\n        kind: CronJob\n        metadata: {name: '{{ n }}'}\n", API),
    "a playbook's command": ("a.yml", "- tasks:\n  - shell: /usr/bin/kubelet --valve={{ v }}\n", FLAG),
    "an installer's variable": ("a.yml", "kubelet_custom_flags:\n- --steady\n- --valve=1\n", FLAG),
    "a distribution's arguments": ("config.yaml", "kubelet-arg:\n- valve=1\n", FLAG),
    "a template": ("a.yaml.j2", f"{OLD}metadata:\n  name: {{{{ name }}}}\n", API),
    "a template in a map": ("a.yaml", f"{MAP}  a: |\n    apiVersion: batch/v1beta1\n    kind: CronJob\n    x: {{{{ y }}}}\n", API),
    "a unit's template": ("kubelet.service.j2", "ExecStart={{ bin }}/kubelet \\\n{% if a %}\n --valve={{ a | b }} \\\n{% endif %}\n --steady\n", FLAG),
    "a process after a manifest": ("a.txt", f"{POD}---\nme@n1:~$ ps -ef | grep kubelet\nroot 81 1 0 09:14 ? 00:01:02 /usr/bin/kubelet --valve\n", FLAG),
    "a manifest after words": ("a.txt", "Here is the job: it's old\n\n    apiVersion: batch/v1beta1\n    kind: CronJob\n\nAnd the unit\nkubelet --steady\n", API),
    "a manifest after a scrape": ("a.txt", f"# TYPE a_b gauge\na_b 1\n{OLD}", API),
    "a service's status": ("a.txt", "   Active: active (running)\n   CGroup: /system.slice/kubelet.service\n           └─812 /usr/bin/kubelet --valve\n", FLAG),
    "a writer": ("a.yaml", "apiVersion: batch/v1\nkind: CronJob\nmetadata:\n  managedFields:\n  - {manager: kubelet, apiVersion: batch/v2alpha1}\n  - {manager: ci, apiVersion: batch/v1beta1}\n", API),
    "a part of user data": ("a.txt", 'MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\nhello\n--B\nContent-Type: text/x-shellscript\n\nkubelet --valve\n--B--\n', FLAG),
    "ignition": ("a.json", '{"files": [{"contents": {"source": "data:,KUBELET_ARGS%3D--valve"}}]}', FLAG),
    "powershell": ("a.ps1", "& c:\\k\\kubelet.exe --steady `\n --valve\n", FLAG),
    "a program in a variable": ("a.sh", 'more=(--valve)\n"${KUBELET_BIN}" "${more[@]}"\n', FLAG),
    "an installer's gates": ("a.yml", "kube_feature_gates:\n- Fading=true\n", GATE),
    "a node group's gates": ("a.yml", "kubeletExtraConfig:\n  featureGates:\n    Fading: true\n", GATE),
    "an installer's one flag": ("a.yaml", "kubelet-arg+: valve=1\n", FLAG),
    "a node's flags": ("a.yaml", "spec:\n  kubelet:\n    flags: [--steady, SECRET, --valve=1]\n", FLAG),
    "a node's gates": ("a.yaml", "machine:\n  kubelet:\n    extraConfig:\n      featureGates: {Fading: true}\n", GATE),
    "configz": ("a.json", '{"kubeletconfig": {"featureGates": {"Fading": true}}}', GATE),
    "a controller's gates": ("a.yaml", "kube_kubeadm_controller_extra_args:\n  feature-gates: Fading=true\n", GATE),
    "a patch with no version": ("a.yaml", "patches:\n- |\n  kind: KubeletConfiguration\n  featureGates: {Fading: true}\n", GATE),
    "terraform's variables": ("a.tfvars", 'kubelet_extra_args = "--valve=1"\n', FLAG),
    "k3s' installer": ("a.sh", 'curl x | INSTALL_K3S_EXEC="server --kubelet-arg=valve=1" sh -\n', FLAG),
    "minikube": ("a.sh", "minikube start --extra-config=kubelet.valve=1\n", FLAG),
    "a json patch": ("kubelet0+json.yaml", "- {op: add, path: /spec/containers/0/command/-, value: --valve=1}\n", FLAG),
    "a task's edit": ("a.yml", "- lineinfile:\n    path: /etc/default/kubelet\n    line: '    - --valve=1'\n", FLAG),
    "sed": ("a.sh", "sed -i 's/ARGS=/ARGS=--valve=1 /' /etc/default/kubelet\n", FLAG),
    "compose": ("a.yml", "services:\n  a:\n    entrypoint: kubelet\n    command: --steady --valve=1\n", FLAG),
    "a mirrored image": ("a.yaml", f"{POD}  - name: kubelet\n    image: a/b\n    args: [--valve]\n", FLAG),
    "a task's object": ("a.yml", "- k8s: {api_version: batch/v1beta1, kind: CronJob, name: a}\n", API),
    "node table": ("a", "NAME STATUS ROLES AGE VERSION IP\nn0 Ready <none> 1d v1.29.0 x\nn1   Ready,SchedulingDisabled   a,b   9d   v1.26.1   x\n", "n1"),
}  # fmt: skip
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "gzip with a mark": lambda text: gzip.compress(text.encode("utf-8-sig")),
}


@pytest.fixture
def audit(world, tmp_path):
    def audit_files(files, as_folder=False):
        paths = write_files(tmp_path / "cluster", files)
        return world.graph.audit("1.30", "1.31", tmp_path / "cluster" if as_folder else paths)

    return audit_files


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", FORMS)
def test_each_form(audit, form, saved):
    name, text, broken = FORMS[form]
    mark = "HERE" if "HERE" in text else broken.split()[0].lstrip("-")
    answer = audit({name: SAVED[saved](text)})
    found = [(row.name, row.verdict, row.line) for row in answer]
    assert found == [(broken, "breaks", text[: text.rindex(mark)].count("\n") + 1)]
    assert answer.status == 1 and not answer.tables["files"].rows


@pytest.mark.parametrize(
    "text",
    [
        "systemctl enable kubelet --now\njournalctl -u kubelet --valve\n",
        f"{POD}    command: [exporter, --valve]\n    image: example.invalid/kube-proxy-exporter\n",
        "apiVersion: acme.example/v1\nkind: Airflow\nscheduler:\n  extraArgs: {valve: x}\n",
        f"{POD}    args: [--kubeconfig=/x, --valve]\n",
        f"{MAP}  users: |\n    - name: a\n  least: '-1'\n  own: 'kind: [x'\n  run: OPTS='--valve'\n",
        'DAEMON_ARGS="--valve"\nmytool $DAEMON_ARGS\ndocker logs kubelet --valve\n',
        "sed -i 's/KUBELET_ARGS=--valve//' x\n",
        "groups:\n- rules:\n  - {record: kubelet_valves_total, expr: up}\n  - {expr: kubelet_valves_total}\n",
        f"{POD.replace('main', 'kubelet')}    image: a.invalid/kube-rbac-proxy\n    args: [--valve]\n",
        "apiVersion: v1\nkind: Config\n",
        "args: []\ncontrollerManager:\n  extraArgs: [--port=9443]\n",
        "apiVersion: 1\ndatasources: []\n",
    ],
)
def test_what_is_another_programs_is_left_alone(audit, text):
    answer = audit({"file": text, "other.yaml": POD})
    assert (answer.rows, answer.status) == ([], 0)


BOMB = "kind: x\na0: &a0 [x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)
)
UNREADABLE = {
    "apiVersion: v1\nkind: [": "line 3: this is not valid YAML",
    OLD + OLD: "Is a `---` missing?",
    "{{- if .Values.on }}\n" + OLD + "{{- end }}\n": "helm template",
    "apiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ .Release.Name }}\n": "helm template",
    'apiVersion: v1\nkind: Pod\nmetadata:\n  name: "{{ .Release.Name }}"\n': "helm template",
    BOMB: "aliases expand past the limit",
    "kind: " + "[" * 300 + "]" * 300: "nested past the limit",
    "kind: &a [*a]": "names no finished value",
    "kind: x\n" + " " * 34_000_000: "limit of 32 MiB",
    "\0": "binary file",
    "error: You must be logged in\n": "an error message",
    "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n": "helm template",
    "apiVersion: ENC[a]\nkind: ENC[b]\n": "sops --decrypt",
    "- kube-apiserver\n- --valve\n": "looks like a cluster's configuration",
    f"Error from server (Forbidden): no\n{POD}": "an error message",
    "kind: Status\napiVersion: v1\nstatus: Failure\n": "an error of the API server",
    "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n": "kubectl kustomize",
    "{% if a %}\napiVersion: batch/v1beta1\n{% else %}\napiVersion: batch/v1\n{% endif %}\nkind: Job\nx: {{ a }} {\n  b: [": "has to be rendered",
    "apiVersion: ${VERSION}\nkind: CronJob\n": "is a variable",
    "apiVersion: kops.k8s.io/v1alpha2\nkind: Cluster\n": "--cluster",
    "apiVersion: v1\nkind: Secret\ntype: helm.sh/release.v1\ndata: {release: AAAA}\n": "a Helm release that is damaged",
    "": "it is empty",
    f"{MAP}  inner.yaml: 'kind: ['\n": "line 4: this is not valid YAML",
    f"{POD}    command: [kubelet, --feature-gates=$(GATES)]": "comes from the variable GATES",
    "apiversion: v1\nkind: Pod\nmetadata: {}": "lacks `apiVersion` or `kind`",
    "kind: x\na: &a "
    + "[" * 150
    + "]" * 150
    + "\nb: "
    + "[" * 60
    + "*a"
    + "]" * 60: "limit of 200 levels",
}


@pytest.mark.parametrize("text", UNREADABLE, ids=list(UNREADABLE.values()))
def test_a_file_that_cannot_be_read_is_named_and_the_others_are_checked(audit, text):
    answer = audit({"bad.yaml": text, "good.yaml": POD})
    (row,) = answer.tables["files"].rows
    assert row.file.endswith("bad.yaml") and UNREADABLE[text] in row.reason
    assert answer.status == 2 and "bad.yaml" in answer.headline
    assert [one.file for one in answer if one.verdict == "unread"] == [row.file]
    assert audit({"bad.yaml": text, "good.yaml": OLD}).status == 1


def test_flags_of_no_known_binary_are_named(audit):
    answer = audit({"defaults": 'DAEMON_ARGS="--valve"'})
    assert answer.status == 2 and "which binary" in answer.tables["files"].rows[0].reason


def test_the_servers_own_defaults_are_not_the_users_fields(audit):
    applied = json.dumps({"apiVersion": "apps/v1", "kind": "Deployment", "spec": {"handle": 1}})
    live = json.loads(applied) | {"spec": {"colour": 1}}
    live["metadata"] = {"annotations": {"kapp.k14s.io/original": applied}}
    assert [row.name for row in audit({"a": json.dumps(live)})] == ["Deployment spec.handle"]


def test_a_tag_builds_nothing(audit, tmp_path):
    answer = audit({"a.yaml": f"{OLD}x: !!python/object/apply:os.mkdir [{tmp_path}/made]\n"})
    assert answer.status == 1 and not (tmp_path / "made").exists()


def test_a_folder_accounts_for_every_file(audit, tmp_path):
    idle = {
        "README.md": OLD,
        "values.yaml": "a: 1",
        "empty.yaml": "",
        "main.py": "print('kind: a')",
        "logo": b"\0",
        "tsconfig.json": '{\n// a\n"a": [1,],}',
        "app.yml.j2": "{% if tls %}\na: b\n{% endif %}\n",
        "build.log": "error: could not compile\n",
        "pay.tsx": "new Client(key, {\n  apiVersion: '2023-10-16',\n});\n",
    }
    answer = audit(idle | {".deploy/.a.yaml": POD, ".git/a": OLD}, as_folder=True)
    named = {row.file.split("/")[-1] for row in answer.tables["files"].rows}
    assert named == {name.split("/")[0] for name in idle}
    assert answer.status == 0 and "Checked 1 object" in answer.headline
    os.mkfifo(tmp_path / "cluster/pipe")
    assert audit({}, as_folder=True).status == 2


PIECES = [*"\n\n \"'\\{}[]:-=$(&*|", "kind: ", "kubelet ", "--valve", "command: ", "expr: ", "A_ARGS=", "<<E\n", "items:", "--feature-gates=", "<<: "]  # fmt: skip


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_is_checked_or_named(world, tmp_path_factory, text):
    paths = write_files(tmp_path_factory.getbasetemp(), {"any": text})
    answer = world.graph.audit("1.30", "1.31", paths)
    assert all(1 <= row.line <= text.count("\n") + 1 for row in answer)
    assert bool(answer.rows) >= bool(answer.status) >= ("Checked nothing" in answer.headline)


def test_a_damaged_document_does_not_hide_the_others(audit):
    answer = audit({"a.yaml": f"kind: [\n---\n{OLD}"})
    assert [(row.verdict, row.line) for row in answer] == [("breaks", 3), ("unread", 2)]


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"shop/Chart.yaml": "name: shop", "shop/templates/a.yaml": "{{ x }}"}, "helm template"),
        ({"shop/kustomization.yaml": "resources: [a.yaml]"}, "kubectl kustomize"),
        ({"shop/helmfile.yaml": "releases: []"}, "helmfile -f"),
        ({"shop/deploy.py": f'JOB = """{OLD}"""'}, "name the file itself"),
        ({"nodes.txt": "The connection to the server a:1 was refused"}, "an error message"),
        (
            {"dump.yaml": f"{POD}error: the server doesn't have a resource type\n"},
            "an error message",
        ),
        ({"shop/a.jsonnet": "{ apiVersion: 'v1' }"}, "jsonnet FILE"),
        ({"shop/a.sh": r"printf 'apiVersion: v1\nkind: Pod'"}, "cannot be told from the text"),
    ],
)
def test_what_needs_rendering_is_one_row_with_its_command(audit, files, command):
    answer = audit(files | {"pod.yaml": POD}, as_folder=True)
    (row,) = answer
    assert (answer.status, row.verdict) == (2, "unread") and command in row.evidence


def helm_release(status, manifest):
    release = {"name": "shop", "manifest": manifest, "config": {"password": "CANARY"}}
    packed = b64encode(b64encode(gzip.compress(json.dumps(release).encode()))).decode()
    labels = f"metadata: {{labels: {{owner: helm, status: {status}}}}}"
    return f"apiVersion: v1\nkind: Secret\ntype: helm.sh/release.v1\n{labels}\ndata: {{release: {packed}}}\n"


@pytest.mark.parametrize(("status", "expected"), [("deployed", 1), ("superseded", 0)])
def test_only_the_deployed_revision_of_a_release_counts(audit, status, expected):
    answer = audit({"a.yaml": helm_release(status, OLD)})
    assert answer.status == expected == sum("Helm release shop" in row.evidence for row in answer)


@pytest.mark.parametrize(
    "text",
    [
        helm_release("deployed", "kind: *CANARY"),
        "kind: *CANARY",
        "kind: !CANARY!x [CANARY",
        "kubelet --steady=CANARY --valve=CANARY --stedy CANARY",
        "kubelet --feature-gates=CANARY,${A:-CANARY}=true,Steady=CANARY,x/CANARY=true",
        "kubelet --cloud-provider=CANARY",
        "kubelet --valve --pump-password --CANARY",
        "kube-apiserver --runtime-config=CANARY=1 --enable-admission-plugins=CANARY --emulated-version=CANARY",
        "kind: ClusterConfiguration\napiServer:\n  extraArgs:\n  - name: a=CANARY\n  - name: //b:CANARY@c\n",
        "kind: KubeletConfiguration\nfeatureGates: {'a=CANARY': true}\n",
        "apiVersion: v1\nkind: Node\nstatus: {nodeInfo: {kubeletVersion: CANARY}}\n",
        "n1 Ready worker 1d v1.20.1-CANARY\nClient Version: v1.20.1-CANARY\n",
        "error: the token CANARY was refused\n",
    ],
)
def test_no_value_is_printed(audit, text):
    answer = audit({"file": text})
    assert answer.rows and "CANARY" not in repr(answer)


@pytest.mark.parametrize(
    ("path", "more", "status"),
    [("/etc/a.env", {}, 2), ("-/etc/a.env", {}, 0), ("/etc/a.env", {"a.env": "A=1"}, 0)],
)
def test_a_unit_needs_the_file_that_has_its_flags(audit, path, more, status):
    unit = f"EnvironmentFile={path}\nExecStart=/bin/kubelet --steady $MORE\n"
    assert audit({"kubelet.service": unit} | more).status == status


def test_a_dump_without_its_writers_says_how_to_get_them(audit):
    notes = [" ".join(audit({"a.yaml": POD + more}).notes) for more in ("", "metadata: {uid: a}")]
    assert ["--show-managed-fields" in one for one in notes] == [False, True]
