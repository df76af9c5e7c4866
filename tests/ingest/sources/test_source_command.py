import io
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from incidents.models import Source
from incidents.notifications.models import Destination
from ingest.management.commands import source as command
from tests.ingest.standins.server import Response
from tests.ingest.standins.syncing import connect, titles
from tests.support.installation import ROOT
from tests.support.services import wait_for


def source(*words):
    output = io.StringIO()
    call_command("source", *map(str, words), stdout=output)
    return output.getvalue()


def test_add_sync_list_and_remove(jira, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{jira.token}\n"))
    added = source(
        "add", f"{jira.url}/browse/OPS-1", "--token=-", "--name=[b]Ours", "--requests-per-minute=60000"
    )
    assert "Connected as user-3.\n  OPS-1  Queue" in added
    assert "up to date, 1 incident." in source("sync")
    assert "[b]Ours" in source("list")

    with pytest.raises(CommandError, match="--yes"):
        source("remove", "[b]Ours")
    source("remove", jira.url, "--yes")
    assert not Source.objects.exists()


def test_a_connection_that_fails_its_test_is_not_saved(jira):
    with pytest.raises(CommandError, match="refused the token"):
        source("add", jira.url, "--kind=jira", "--token=wrong")

    assert not Source.objects.exists()


def test_sync_waits_out_a_short_pause_and_leaves_a_long_one_to_the_schedule(jira, clock, monkeypatch):
    monkeypatch.setattr(command.time, "sleep", clock.shift)
    connect(jira)
    jira.on("/search", lambda: Response(b"", 429, {"Retry-After": 20}))
    assert "Waiting" in source("sync")
    assert len(titles()) == 1

    jira.on("/search", lambda: Response(b"", 429, {"Retry-After": 3600}))
    with pytest.raises(CommandError, match="next try"):
        source("sync")


def test_the_server_finishes_a_sync_whose_process_was_killed(installation, jira):
    for _ in range(39):
        jira.create(status="fixed")
    installation.run("migrate")
    installation.run("source", "add", jira.url, "--kind=jira", "--requests-per-minute=60000")
    with subprocess.Popen(
        [sys.executable, ROOT / "manage.py", "source", "sync"], env=installation.env
    ) as process:
        jira.on("/remotelink", process.kill, skip=30)
        assert process.wait(90) != 0
    end_lease = "from ingest.models import Connection; Connection.objects.update(leased_until=None)"
    installation.run("shell", "--command", end_lease)

    with installation.api() as api, installation.serve():
        # Sooner than the schedule would.
        api.post(f"/api/v1/sources/{api.get('/api/v1/sources').json()['results'][0]['id']}/sync")
        wait_for(
            lambda: api.get("/api/v1/sources").json()["results"][0]["sync_state"] == "current", "the sync"
        )
        assert api.get("/api/v1/incidents").json()["count"] == 40


def test_add_says_who_may_not_quote_the_source_unless_it_is_told(jira):
    chat = Destination.objects.create(name="Chat", kind="webhook")
    assert "Chat may not quote" in source("add", jira.url, "--kind=jira")

    assert "may not quote" not in source("add", jira.url, "--quoted-by=all")
    assert chat.sources.count() == 1
