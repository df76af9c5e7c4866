"""The real OpenSearch on loopback."""

import contextlib
import json
import os
import shutil
import tempfile
from pathlib import Path

import httpx

from tests.support.services import free_port, is_listening, require, running, wait_for

# Its own options would log to its installation. Without the optimising compiler it starts twice as fast.
JVM_OPTIONS = """\
-Xms400m
-Xmx400m
-XX:+UseSerialGC
-XX:TieredStopAtLevel=1
-Djava.io.tmpdir=${OPENSEARCH_TMPDIR}
-javaagent:agent/opensearch-agent.jar
"""


@contextlib.contextmanager
def opensearch_server():
    """Yields a client."""
    program = Path(require("opensearch"))
    installed = program.resolve().parents[1]
    # The one that was installed with it, as the system's may be too old.
    java = Path(shutil.which("java", path=program.parent) or require("java")).resolve().parents[1]
    # It refuses to run as root, and the other user cannot enter pytest's folders.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as scratch:
        home, port = Path(scratch), free_port()
        for name in ("bin", "config"):
            shutil.copytree(installed / name, home / name)
        for name in ("agent", "lib", "modules"):
            (home / name).symlink_to(installed / name)
        for name in ("plugins", "logs", "tmp"):
            (home / name).mkdir()
        (home / "config" / "jvm.options").write_text(JVM_OPTIONS)
        for name in ("", "config", "logs", "tmp") if user else ():
            shutil.chown(home / name, user)
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        command = [home / "bin" / "opensearch", *(f"-E{name}={value}" for name, value in settings.items())]
        env = {
            "PATH": os.environ["PATH"],
            "OPENSEARCH_JAVA_HOME": str(java),
            "OPENSEARCH_TMPDIR": str(home / "tmp"),
        }
        with (
            running(command, home / "output.log", env=env, user=user, cwd=home) as process,
            httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as client,
        ):
            wait_for(lambda: process.poll() is not None or is_listening(port), "OpenSearch", 600)
            assert process.poll() is None, (home / "output.log").read_text()[-3000:]
            client.get("/_cluster/health", params={"wait_for_status": "yellow"}).raise_for_status()
            yield client


def index(client, name, documents, **definition):
    client.put(f"/{name}", json=definition).raise_for_status()
    body = "".join(f'{{"index": {{}}}}\n{json.dumps(document)}\n' for document in documents)
    reply = client.post(
        f"/{name}/_bulk?refresh=true", content=body, headers={"Content-Type": "application/x-ndjson"}
    )
    assert not reply.json()["errors"], reply.text[:2000]
