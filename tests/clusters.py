"""A real API server with etcd, on loopback. It has no nodes and no controllers."""

import json
import os
import subprocess
from contextlib import ExitStack, contextmanager

from support import free_port, need, wait_until

USERS = {"admin": "system:masters", "auditor": "auditors", "nobody": "guests"}


class Server:
    def __init__(self, folder, port):
        self.kubeconfig = folder / "kubeconfig"
        place = {"server": f"https://127.0.0.1:{port}", "insecure-skip-tls-verify": True}
        settings = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "admin",
            "clusters": [{"name": "test", "cluster": place}],
            "users": [{"name": one, "user": {"token": f"CANARY-{one}"}} for one in USERS],
            "contexts": [
                {"name": one, "context": {"cluster": "test", "user": one}} for one in USERS
            ],
        }
        self.kubeconfig.write_text(json.dumps(settings))
        homes = ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
        own = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        self.env = own | dict.fromkeys(homes, str(folder)) | {"KUBECONFIG": str(self.kubeconfig)}

    def run(self, program, *arguments, stdin=None, check=True):
        command = [need(program), *map(str, arguments)]
        done = subprocess.run(command, input=stdin, env=self.env, capture_output=True, text=True)
        assert not (check and done.returncode), done.stderr
        return done.stdout

    def create(self, text, *options):
        self.run("kubectl", "create", "--validate=false", "-f", "-", *options, stdin=text)


@contextmanager
def api_server(folder, *options):
    client, peer, port = free_port(), free_port(), free_port()
    etcd = f"""--data-dir {folder}/etcd --listen-client-urls http://127.0.0.1:{client}
        --advertise-client-urls http://127.0.0.1:{client} --listen-peer-urls http://127.0.0.1:{peer}
        --initial-advertise-peer-urls http://127.0.0.1:{peer} --initial-cluster default=http://127.0.0.1:{peer}"""
    apiserver = f"""--etcd-servers=http://127.0.0.1:{client} --bind-address=127.0.0.1 --secure-port={port}
        --cert-dir={folder} --advertise-address=192.0.2.1 --endpoint-reconciler-type=none
        --token-auth-file={folder}/tokens --authorization-mode=RBAC --service-cluster-ip-range=10.0.0.0/24
        --service-account-key-file={folder}/key --service-account-signing-key-file={folder}/key
        --service-account-issuer=https://issuer.test --disable-admission-plugins=ServiceAccount"""
    commands = [
        [need("etcd"), *etcd.split()],
        [need("kube-apiserver"), *apiserver.split(), *options],
    ]
    (folder / "tokens").write_text("".join(f"CANARY-{n},{n},{n},{g}\n" for n, g in USERS.items()))
    server = Server(folder, port)
    server.run("openssl", "genrsa", "-out", folder / "key", "2048")
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("w"))
        for command in commands:
            process = stack.enter_context(subprocess.Popen(command, stderr=log, env=server.env))
            stack.callback(process.kill)
        wait_until(lambda: server.run("kubectl", "get", "--raw", "/readyz", check=False) == "ok")
        wait_until(lambda: server.run("kubectl", "get", "namespace", "default", check=False))
        yield server
