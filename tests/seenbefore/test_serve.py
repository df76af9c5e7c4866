import re
import signal
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from waitress.server import create_server

from seenbefore.management.commands.serve import MAX_REQUEST_BYTES, _own_url
from tests.support.connections import hanging_sync
from tests.support.installation import Installation
from tests.support.services import wait_for


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM], ids=lambda stop: stop.name)
def test_the_demo_runs_matches_new_alerts_and_stops_cleanly(installation, stop):
    with installation.serve("--demo") as process, installation.api() as api:
        assert re.search(rf"first admin: {installation.url}/\S+", installation.log("serve"))
        demo = {alert["labels"]["alertname"]: alert for alert in api.get("/api/v1/alerts").json()["results"]}
        cpuset = demo["SlurmJobLaunchFailures"]
        assert cpuset["verdict"] == "known"
        assert "cpuset.mems" in cpuset["matches"][0]["cause"]["text"]

        api.post(
            "/api/v1/webhooks/alertmanager",
            json={"alerts": [{"labels": {"alertname": "Fresh"}, "fingerprint": "f1"}]},
        )
        wait_for(
            lambda: api.get("/api/v1/alerts?fingerprint=f1").json()["results"][0]["verdict"], "a verdict"
        )

        process.send_signal(stop)
        assert process.wait(60) == 0
    assert "Traceback" not in installation.log("serve")


def test_a_port_in_use_is_named(installation):
    with socket.create_server(("127.0.0.1", installation.port)):
        refused = installation.run("serve", "--port", installation.port, check=False)
    assert refused.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{installation.port}" in refused.stderr


def test_two_first_commands_at_once_both_work(tmp_path):
    with ThreadPoolExecutor() as threads:
        runs = list(threads.map(lambda name: Installation(tmp_path).run("token", name), ["one", "two"]))

    assert len({run.stdout.split()[-1] for run in runs}) == 2


def test_a_name_with_two_addresses_gets_its_link(settings):
    settings.ALLOWED_HOSTS = []
    server = create_server(lambda *_: [], listen="127.0.0.1:0 127.0.0.2:0")
    try:
        assert _own_url("localhost", server) == f"http://localhost:{server.effective_listen[0][1]}"
    finally:
        server.close()


def interrupt_impatiently(process):
    for _ in range(5):
        process.send_signal(signal.SIGINT)
        time.sleep(0.02)
    assert process.wait(60) in (0, -signal.SIGINT)


def test_a_second_ctrl_c_ends_the_wait_for_a_running_task_quietly(installation):
    with installation.serve() as process, installation.api() as api, hanging_sync(api):
        interrupt_impatiently(process)

    assert "Traceback" not in installation.log("serve")


def test_one_process_as_people_meet_it(installation):
    """Its links, its log, an oversized body, and an impatient Ctrl-C."""
    del installation.env["SEENBEFORE_BASE_URL"]
    with installation.serve() as process, installation.client() as client:
        link = installation.run("user", "user-1", "--role", "viewer").stdout.split()[-1]
        assert link.startswith(f"{installation.url}/login/")

        assert client.post(link).status_code == 403

        with socket.create_connection(("127.0.0.1", installation.port)) as upload:
            upload.sendall(
                f"POST /upload HTTP/1.1\r\nContent-Length: {MAX_REQUEST_BYTES + 1}\r\n\r\n".encode()
            )
            assert b" 413 " in upload.recv(100)
        assert MAX_REQUEST_BYTES < 2**27

        interrupt_impatiently(process)

    log = installation.log("serve")
    assert "Traceback" not in log
    assert "Forbidden" in log
    assert link.rpartition("/")[2] not in log
