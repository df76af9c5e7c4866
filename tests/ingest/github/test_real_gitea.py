"""A real Gitea, for its issues and as a git host."""

import base64
import getpass
import os
import subprocess

import httpx
import pytest

from incidents.models import Incident
from tests.ingest.standins.syncing import sync, titles
from tests.support.connections import save_connection
from tests.support.services import free_port, is_listening, require, running, wait_for

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("serve")]

PASSWORD = "only-for-this-test"
CONFIG = """
RUN_USER = {user}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://localhost:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = 2
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
"""


class Gitea:
    def __init__(self, url, client):
        self.url, self._client = f"{url}/user-1/queue", client

    def call(self, method, path, **body):
        reply = self._client.request(method, path, json=body or None)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def post(self, path, **body):
        return self.call("POST", f"/repos/user-1/queue{path}", **body)

    def commit(self, path, text, message, **options):
        content = base64.b64encode(text.encode()).decode()
        return self.post(f"/contents/{path}", content=content, message=message, **options)["commit"]["sha"]

    def token(self, scope):
        return self.call("POST", "/users/user-1/tokens", name=scope, scopes=[scope])["sha1"]

    def is_closed(self, number):
        return self.call("GET", f"/repos/user-1/queue/issues/{number}")["state"] == "closed"

    def merge(self, number):
        """It refuses until it has checked for conflicts."""
        path = f"/repos/user-1/queue/pulls/{number}/merge"
        wait_for(lambda: self._client.post(path, json={"Do": "squash"}).is_success, "the merge")


@pytest.fixture(scope="module")
def gitea(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("gitea"), free_port()
    (folder / "app.ini").write_text(CONFIG.format(user=getpass.getuser(), port=port))
    command = [require("gitea"), "--work-path", folder, "--config", folder / "app.ini"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "USER": getpass.getuser()}
    with running([*command, "web"], folder / "gitea.log", env=environment):
        wait_for(lambda: is_listening(port), "Gitea")
        account = ["--username", "user-1", "--password", PASSWORD, "--email", "user-1@example.org"]
        subprocess.run([*command, "admin", "user", "create", *account], env=environment, check=True)
        url = f"http://127.0.0.1:{port}"
        with httpx.Client(
            base_url=f"{url}/api/v1", auth=("user-1", PASSWORD), trust_env=False, timeout=60
        ) as client:
            gitea = Gitea(url, client)
            gitea.call(
                "POST", "/user/repos", name="queue", private=True, auto_init=True, default_branch="trunk"
            )
            yield gitea


def test_issues_arrive_with_their_comments_and_what_closed_them(gitea):
    label = gitea.post("/labels", name="incident", color="#ff0000")["id"]
    for title in ("Queue stalls", "Disk fills", "Stalls again", "Deleted"):
        gitea.post("/issues", title=title, body="```\nERROR queue is full\n```", labels=[label])
    gitea.post("/issues", title="Unlabelled")
    for number in range(3):
        gitea.post("/issues/1/comments", body=f"Note {number}")
    gitea.commit("limit.conf", "9", "Raise it", new_branch="fix")
    gitea.merge(
        gitea.post("/pulls", title="Raise the limit", body="Fixes #1", head="fix", base="trunk")["number"]
    )
    commit = gitea.commit("prune.conf", "7d", "Prune segments, fixes #2")
    gitea.post("/issues/3/comments", body="Duplicate of #1")
    gitea.call("PATCH", "/repos/user-1/queue/issues/3", state="closed")
    wait_for(lambda: gitea.is_closed(1) and gitea.is_closed(2), "the closings")
    values = {"url": f"{gitea.url}/issues/1", "kind": "gitea", "requests_per_minute": 60_000}

    assert "no repository" in sync(save_connection(values)).source.sync_error
    assert "refused" in sync(save_connection(values | {"token": "wrong"})).source.sync_error
    values["token"] = gitea.token("read:issue")
    assert "“incidnet”" in sync(save_connection(values | {"labels": "incidnet"})).source.sync_error
    connection = sync(save_connection(values | {"labels": "incident"}))

    assert connection.source.sync_error == ""
    stalls, fills, again, _ = Incident.objects.order_by("key")
    assert [entry.text for entry in stalls.entries.all()[1:]] == ["Note 0", "Note 1", "Note 2"]
    assert [(c["name"], c["title"], c["url"]) for c in stalls.changes] == [
        ("#6", "Raise the limit", f"{gitea.url}/pulls/6")
    ]
    assert [(c["name"], c["title"]) for c in fills.changes] == [(commit, "Prune segments, fixes #2")]
    assert (stalls.status, again.status, again.original) == ("fixed", "duplicate", stalls)

    gitea.call("DELETE", "/repos/user-1/queue/issues/4")
    gitea.call("PATCH", "/repos/user-1/queue/issues/2", title="Disk fills up")
    sync(connection, reconcile=True)
    assert titles() == {"Queue stalls", "Disk fills up", "Stalls again"}


def test_its_private_repository_is_a_source_of_runbooks(gitea, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    gitea.commit("runbooks/Disk full.md", "# Disk full\n\nDelete old logs.", "Add a runbook")
    values = {"url": f"{gitea.url}/src/branch/trunk/runbooks"}
    assert "refused" in sync(save_connection(values)).source.sync_error

    sync(save_connection(values | {"token": gitea.token("read:repository")}))
    assert Incident.objects.get().url == f"{gitea.url}/src/branch/trunk/runbooks/Disk%20full.md"
