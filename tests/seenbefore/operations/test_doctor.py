import re
from datetime import timedelta

import pytest
from django.conf import settings as configured
from django.core.management import CommandError, call_command
from django.utils import timezone

from incidents.alerts.models import Alert
from incidents.notifications.models import Delivery, DeliveryState
from seenbefore.operations.tasks import record_heartbeat
from tests.support.connections import save_connection
from tests.support.services import free_port
from tests.support.smtp import smtp_server


@pytest.fixture
def complaint(db, capsys):
    def complaint(*checks):
        with pytest.raises(CommandError, match="Needs attention"):
            call_command("doctor", *checks)
        return capsys.readouterr().out

    return complaint


def test_a_running_installation_passes(db, capsys):
    for queue in configured.QUEUES:
        record_heartbeat(queue)

    call_command("doctor")

    assert "Add a source" in capsys.readouterr().out


def test_a_silent_queue_is_named(complaint):
    for queue in {*configured.QUEUES} - {"notify"}:
        record_heartbeat(queue)

    assert [line for line in complaint().splitlines() if "FAIL" in line] == [
        "FAIL  workers    notify: no worker takes its tasks."
    ]


def test_a_stuck_alert_and_failed_messages_are_reported(complaint, lived_in):
    Alert.objects.update(pending=True, match=None, received=timezone.now() - timedelta(minutes=5))
    Delivery.objects.update(state=DeliveryState.FAILED)

    report = complaint("alerts", "messages")

    assert "5 minutes ago has no verdict" in report
    assert "On call: 1 failed" in report


def test_a_digest_that_is_refused_or_overdue_is_reported(complaint, lived_in, time_machine):
    call_command("doctor", "digests")
    lived_in.subscription.mailings.update(state="failed", error="550: No such user")
    assert "Team: 1 not delivered. 550: No such user" in complaint("digests")

    time_machine.move_to(timezone.now() + timedelta(days=8))

    report = complaint("digests")
    assert "One was due" in report
    assert "not delivered" not in report


def test_a_source_is_really_tried(complaint, tmp_path, capsys):
    (folder := tmp_path / "runbooks").mkdir()
    (folder / "disk.md").write_text("# Disk\nIt is full.")
    save_connection({"url": str(folder), "kind": "folder", "name": "Runbooks"})
    call_command("doctor", "sources")
    assert "1 document" in capsys.readouterr().out

    folder.rename(tmp_path / "moved")

    assert "FAIL  sources    Runbooks" in complaint("sources")


def test_the_mail_server_is_really_tried(complaint, settings):
    with smtp_server(settings):
        call_command("doctor", "mail")

    assert "SEENBEFORE_SMTP_URL" in complaint("mail")


def test_servers_that_are_down_are_named_without_their_passwords(installation):
    installation.env["DATABASE_URL"] = f"postgresql://user:hidden-word@127.0.0.1:{free_port()}/none"
    installation.env["REDIS_URL"] = f"redis://:hidden-word@127.0.0.1:{free_port()}/0"

    done = installation.run("doctor", check=False)

    assert done.returncode == 1
    assert "and DATABASE_URL" in done.stdout
    assert "and REDIS_URL" in done.stdout
    assert "hidden-word" not in done.stdout + done.stderr
    assert "Traceback" not in done.stderr


def test_a_collector_that_does_not_answer_or_has_no_worker_is_named(complaint, lived_in):
    assert re.search(r"FAIL +collectors +Loki: ", complaint("collectors"))
    assert "collect: no worker" in complaint("workers")
    lived_in.collector.delete()
    assert "collect:" not in complaint("workers")


def test_a_reader_that_fails_is_named(complaint, lived_in, settings, api):
    settings.READER_URL = f"http://127.0.0.1:{free_port()}/v1"

    assert "It timed out." in complaint("reader")
    assert "seenbefore_reader_failing 1" in api.get("/metrics").text
