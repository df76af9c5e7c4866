"""The real kube-apiserver with etcd, on loopback. Only the kubelet, which serves logs, is a stand-in."""

import contextlib
import json
import os
import secrets
import ssl
import subprocess
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import httpx
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.support.clock import ago
from tests.support.installation import ROOT
from tests.support.services import free_port, in_background, is_listening, require, running, wait_for

CHART = ROOT / "deploy" / "helm" / "seenbefore"


def crash_loop(name="app", reason="Error", code=1):
    """A container's status."""
    waiting = {"reason": "CrashLoopBackOff", "message": "back-off 5m0s restarting failed container"}
    ended = {"reason": reason, "exitCode": code, "finishedAt": ago(minutes=2)}
    return {"name": name, "ready": False, "state": {"waiting": waiting}, "lastState": {"terminated": ended}}


class Cluster:
    def __init__(self, folder, url, token):
        self.folder, self.url = folder, url
        self.authority = (folder / "apiserver.crt").read_text()
        self.api = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {token}"},
            verify=ssl.create_default_context(cadata=self.authority),
            trust_env=False,
            timeout=60,
        )
        self.logs = {}  # by pod, container and whether it is the previous run's
        self.kubelet_port = 0
        cluster = {"server": url, "certificate-authority": str(folder / "apiserver.crt")}
        config = {
            "current-context": "test",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        }
        (folder / "kubeconfig").write_text(yaml.safe_dump(config))

    def is_ready(self):
        return self.api.get("/readyz").is_success and self.api.get("/api/v1/namespaces/default").is_success

    def helm(self, *words):
        env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.folder),
            "KUBECONFIG": str(self.folder / "kubeconfig"),
        }
        done = subprocess.run([require("helm"), *map(str, words)], env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    def create(self, path, name, status=None, labels=None, **fields):
        reply = self.api.post(path, json={"metadata": {"name": name, "labels": labels}, **fields})
        assert reply.is_success, reply.text
        if status:
            merge = {"Content-Type": "application/merge-patch+json"}
            reply = self.api.patch(f"{path}/{name}/status", json={"status": status}, headers=merge)
            assert reply.is_success, reply.text
        return reply.json()

    def token_of(self, namespace, account):
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token"
        return self.api.post(path, json={"spec": {}}).raise_for_status().json()["status"]["token"]

    def install_chart(self, namespace, **values):
        """Into a namespace that warns of any pod that is not restricted."""
        self.create("/api/v1/namespaces", namespace, labels={"pod-security.kubernetes.io/warn": "restricted"})
        (path := self.folder / "values.json").write_text(json.dumps({"image": "seenbefore:test"} | values))
        output = self.helm("install", "seenbefore", CHART, f"--namespace={namespace}", f"--values={path}")
        assert "PodSecurity" not in output, output
        assert "unknown field" not in output, output

    def wait_for_rights(self, token):
        """The server learns of a role binding a moment after it has stored it."""
        headers = {"Authorization": f"Bearer {token}"}
        wait_for(lambda: self.api.get("/api/v1/pods", headers=headers).is_success, "the right to list pods")

    def node(self, name, *conditions):
        status = {
            "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": self.kubelet_port}},
            "conditions": [{"type": "Ready", "status": "True"}, *conditions],
        }
        self.create("/api/v1/nodes", name, status)

    def pod(self, name, *containers, init=(), labels=None, node="worker-1", **status):
        def specs(statuses):
            secret = [{"name": "KEPT_IN_SPEC", "value": "never-collected"}]
            return [{"name": each["name"], "image": "app", "env": secret} for each in statuses]

        spec = {
            "nodeName": node,
            "containers": specs(containers or [{"name": "app"}]),
            "initContainers": specs(init),
        }
        status = {"phase": "Running", "containerStatuses": containers, "initContainerStatuses": init} | status
        self.create("/api/v1/namespaces/shop/pods", name, status, labels, spec=spec)

    def log(self, pod, text, *, container="app", previous=False, **delay):
        stamp = ago(**delay or {"minutes": 2}).replace("Z", ".123456789Z")
        self.logs.setdefault((pod, container, previous), []).extend(
            f"{stamp} {line}" for line in text.splitlines()
        )

    def event(self, kind, name, reason, message, **fields):
        namespace = "" if kind == "Node" else "shop"
        about = {"kind": kind, "name": name, "namespace": namespace}
        fields = {"type": "Warning", "reason": reason, "message": message, "involvedObject": about} | fields
        self.create(f"/api/v1/namespaces/{namespace or 'default'}/events", secrets.token_hex(8), **fields)


class Kubelet(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        asked = dict(parse_qsl(address.query))
        pod, container = address.path.split("/")[-2:]
        rows = self.server.cluster.logs.get((pod, container, asked.get("previous") == "true"))
        body = "".join(f"{row}\n" for row in (rows or ["it has no log"])[-int(asked["tailLines"]) :]).encode()
        self.send_response(200 if rows else 400)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def kubernetes_cluster(folder):
    """With the namespace `shop` and the healthy node `worker-1`."""
    etcd, peer, port, token = free_port(), free_port(), free_port(), secrets.token_hex(16)
    (folder / "tokens").write_text(f"{token},admin,1,system:masters\n")
    key = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    (folder / "accounts.key").write_bytes(key)
    store = [
        require("etcd"),
        f"--data-dir={folder / 'etcd'}",
        f"--listen-client-urls=http://127.0.0.1:{etcd}",
        f"--advertise-client-urls=http://127.0.0.1:{etcd}",
        f"--listen-peer-urls=http://127.0.0.1:{peer}",
        "--unsafe-no-fsync",
    ]
    server = [
        require("kube-apiserver"),
        f"--etcd-servers=http://127.0.0.1:{etcd}",
        f"--secure-port={port}",
        f"--cert-dir={folder}",
        f"--token-auth-file={folder / 'tokens'}",
        f"--service-account-key-file={folder / 'accounts.key'}",
        f"--service-account-signing-key-file={folder / 'accounts.key'}",
        f"--service-account-issuer=https://127.0.0.1:{port}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        "--endpoint-reconciler-type=none",
        "--service-cluster-ip-range=10.96.0.0/24",
        "--authorization-mode=RBAC",
        "--disable-admission-plugins=ServiceAccount",
        "--kubelet-preferred-address-types=InternalIP",
    ]
    with (
        running(store, folder / "etcd.log"),
        running(server, folder / "apiserver.log") as process,
        ThreadingHTTPServer(("127.0.0.1", 0), Kubelet) as kubelet,
    ):
        wait_for(lambda: process.poll() is not None or is_listening(port), "kube-apiserver", 300)
        assert process.poll() is None, (folder / "apiserver.log").read_text()[-2000:]
        kubelet.cluster = cluster = Cluster(folder, f"https://127.0.0.1:{port}", token)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(folder / "apiserver.crt", folder / "apiserver.key")
        kubelet.socket, cluster.kubelet_port = (
            tls.wrap_socket(kubelet.socket, server_side=True),
            kubelet.server_port,
        )
        try:
            wait_for(cluster.is_ready, "kube-apiserver", 300)
            cluster.create("/api/v1/namespaces", "shop")
            cluster.node("worker-1")
            with in_background(kubelet):
                yield cluster
        finally:
            cluster.api.close()
            # Its graceful end waits for every open connection.
            process.kill()
