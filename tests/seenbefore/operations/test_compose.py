"""No container is started. Compose resolves the file, and its commands run as local processes."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml
from django.conf import settings

from tests.support.installation import ROOT
from tests.support.services import is_listening, require, running, wait_for
from tests.support.tickets import ORIGIN

SECRETS = f"SEENBEFORE_SECRET_KEY={'0123456789abcdef' * 4}\nSEENBEFORE_POSTGRES_PASSWORD=5ec2e7\n"


def resolve(folder, env_file):
    shutil.copy(ROOT / "docker-compose.yml", folder)
    (folder / ".env").write_text(env_file)
    command = [require("docker-compose"), "--profile", "trial", "config"]
    return subprocess.run(command, cwd=folder, env={"PATH": os.defpath}, capture_output=True, text=True)


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    done = resolve(tmp_path_factory.mktemp("compose"), SECRETS)
    assert done.returncode == 0, done.stderr
    return yaml.safe_load(done.stdout)["services"]


def words(command):
    return shlex.split(command) if isinstance(command, str) else command


def test_it_does_not_start_without_secrets(tmp_path):
    done = resolve(tmp_path, "")

    assert done.returncode
    assert "set it in .env" in done.stderr


def test_ports_are_published_on_loopback_only(services):
    ports = [str(port) for service in services.values() for port in service.get("ports", [])]

    assert ports
    assert all("127.0.0.1" in port for port in ports)


def test_each_queue_has_workers_of_its_own(services):
    commands = [words(service.get("command", "")) for service in services.values()]
    queues = [command[command.index("--queues") + 1] for command in commands if "--queues" in command]

    assert sorted(queues) == sorted(settings.QUEUES)


def test_the_image_is_given_everything_that_the_wheel_holds():
    wheel = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]["targets"]["wheel"]
    given = (ROOT / ".dockerignore").read_text().split()

    assert {f"!{Path(path).parts[0]}" for path in (*wheel["packages"], *wheel["force-include"])} <= set(given)


def test_the_trial_alertmanager_has_a_valid_configuration():
    done = subprocess.run([require("amtool"), "check-config", ROOT / "deploy/compose/alertmanager.yml"])

    assert done.returncode == 0


class LocalStack:
    """Only addresses differ from the file's."""

    def __init__(self, services, installation, redis_url):
        self.services, self.installation = services, installation
        installation.env = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}",
            "SEENBEFORE_DATA_DIR": installation.env["SEENBEFORE_DATA_DIR"],
            "DATABASE_URL": installation.env["DATABASE_URL"],
            "REDIS_URL": redis_url,
        }

    def _local(self, word):
        return word.replace("0.0.0.0", "127.0.0.1").replace("8000", str(self.installation.port))

    def _options(self, name):
        own = {key: self._local(value) for key, value in self.services[name]["environment"].items()}
        return {"env": own | self.installation.env | {"HOSTNAME": name}, "cwd": self.installation.folder}

    def start(self, name):
        command = [self._local(word) for word in words(self.services[name]["command"])]
        # In a container, the host name differs by itself.
        node = ["--hostname", name] if "worker" in command else []
        return running([*command, *node], self.installation.folder / f"{name}.log", **self._options(name))

    def is_healthy(self, name):
        test = self.services[name]["healthcheck"]["test"]
        probe = self._local(test if isinstance(test, str) else test[-1]).replace("$$", "$")
        return subprocess.run(probe, shell=True, capture_output=True, **self._options(name)).returncode == 0


def test_the_services_answer_an_alert_together(services, installation, redis_url, tmp_path):
    stack = LocalStack(services, installation, redis_url)
    lasting = [name for name, service in services.items() if "build" in service and name != "migrate"]
    error = "java.io.IOException: Lease on segment ledger expired before the flush completed"
    ticket = {"key": "OPS-1", "title": "Ledger flush fails", "description": error, "status": "fixed"}
    (tmp_path / "tickets.jsonl").write_text(json.dumps(ticket))
    alert = {"labels": {"alertname": "LedgerErrors"}, "annotations": {"description": error}}

    with stack.start("migrate") as migrate:
        assert migrate.wait() == 0, installation.log("migrate")
    with ExitStack() as started:
        for name in lasting:
            started.enter_context(stack.start(name))
        installation.run("ingest", "--origin", ORIGIN, tmp_path / "tickets.jsonl")
        api = started.enter_context(installation.api())
        wait_for(lambda: is_listening(installation.port), "web")
        api.post(
            "/api/v1/webhooks/alertmanager", json={"alerts": [alert]}, headers={"Host": "web"}
        ).raise_for_status()

        matches = wait_for(lambda: api.get("/api/v1/alerts").json()["results"][0]["matches"], "the verdict")
        assert matches[0]["key"] == "OPS-1"
        wait_for(lambda: api.get("/metrics").text.count("{queue=") == len(settings.QUEUES), "heartbeats")
        # All workers have the same probe.
        assert [name for name in ("web", "beat", "sync") if not stack.is_healthy(name)] == []
        installation.run("doctor")

    logs = [line for name in lasting if name != "web" for line in installation.log(name).splitlines()]
    assert [line for line in logs if line.startswith("{") and json.loads(line)["level"] == "ERROR"] == []
