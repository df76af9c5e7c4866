from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from threading import Barrier

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from incidents.alerts.models import Alert
from incidents.digests import dispatch
from incidents.digests.forms import configure_subscription
from incidents.digests.models import Mailing
from incidents.digests.tasks import send_digests
from incidents.models import Incident
from tests.support.alerts import CPUSET_FIX, fire, incoming
from tests.support.services import free_port, wait_for
from tests.support.smtp import HANG_UP, body, smtp_server

A, B, C = ALL = ["a@example.org", "b@example.org", "c@example.org"]


@pytest.fixture
def later(time_machine):
    def run_after(**span):
        time_machine.move_to(timezone.now() + timedelta(**span))
        send_digests()

    return run_after


def states():
    return list(Mailing.objects.values_list("state", flat=True))


def test_each_address_gets_it_once_when_it_is_due(team, smtp, monday, later):
    send_digests()
    assert smtp.mails == []

    monday()
    send_digests()
    later(minutes=1)
    later(days=6)

    assert smtp.recipients == ALL
    assert states() == ["sent"] * 3
    mail = smtp.mails[0]
    assert mail["Subject"] == "Team: 1 alert, 1 fixed problem back"
    assert CPUSET_FIX in body(mail, "plain")
    assert CPUSET_FIX in body(mail, "html")


@pytest.mark.django_db(transaction=True)
def test_schedulers_and_workers_that_race_send_it_once(team, smtp, monday):
    monday()
    start = Barrier(4)

    def tick(_):
        start.wait()
        try:
            send_digests()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(tick, range(4)))

    assert smtp.recipients == ALL


def test_after_weeks_of_downtime_only_the_latest_is_sent(team, smtp, later):
    fire(incoming(starts_at=datetime(2026, 3, 25, tzinfo=UTC), instance="node-2"))

    later(days=24)

    assert smtp.recipients == ALL
    assert "Mon 23 Mar to Mon 30 Mar 2026, 08:00 UTC" in body(smtp.mails[0], "plain")


def test_an_hour_that_the_clocks_repeat_sends_once(incident, smtp, time_machine, later):
    time_machine.move_to(datetime(2026, 10, 24, 23, tzinfo=UTC))
    fire(incoming(starts_at=timezone.now()))
    timing = {"weekday": "sunday", "hour": 2, "time_zone": "Europe/Berlin"}
    configure_subscription({"name": "Team", "addresses": [A], **timing})

    for _ in range(8):
        later(minutes=30)

    assert smtp.recipients == [A]


def test_moving_it_to_a_later_hour_sends_no_second_one_that_day(team, smtp, monday, later):
    monday()
    send_digests()
    configure_subscription({"name": "Team", "addresses": ALL, "hour": 10})

    later(hours=3)

    assert smtp.recipients == ALL


def test_a_quiet_week_sends_nothing(team, smtp, monday):
    Alert.objects.all().delete()
    monday()

    send_digests()

    assert (smtp.mails, states()) == ([], ["quiet"] * 3)


@pytest.mark.parametrize("stage", ["RCPT", "DATA"])
def test_a_refused_address_fails_alone_until_someone_retries_it(team, smtp, monday, later, stage):
    smtp.faults[stage, A] = "550 No such user"
    monday()
    send_digests()
    smtp.faults.clear()
    later(hours=5)

    assert smtp.recipients == [B, C]
    assert Mailing.objects.get(state="failed").error == "The mail server answered 550: No such user"

    assert dispatch.retry_failed(team) == 1
    send_digests()
    assert smtp.recipients == ALL


@pytest.mark.parametrize("stage", ["RCPT", "DATA"])
@pytest.mark.parametrize(("fault", "error"), [("451 Greylisted", "451: Greylisted"), (HANG_UP, "broke")])
def test_a_passing_fault_is_retried_after_a_pause(team, smtp, monday, later, stage, fault, error):
    smtp.faults[stage, A] = fault
    monday()
    send_digests()
    smtp.faults.clear()
    later(seconds=10)

    assert smtp.recipients == [B, C]
    assert error in Mailing.objects.get(state="pending").error

    later(seconds=70)
    assert smtp.recipients == ALL
    assert len({mail["Message-ID"] for mail in smtp.offered}) == 3


def test_a_connection_that_drops_after_the_mail_was_taken_does_not_repeat_it(team, smtp, monday, later):
    smtp.faults["QUIT", A] = HANG_UP
    monday()
    send_digests()

    later(hours=5)

    assert smtp.recipients == ALL


def test_a_server_that_stays_down_is_given_up_on_after_three_days(team, smtp, settings, monday, later):
    settings.EMAIL_PORT = free_port()
    configure_subscription({"name": "Team", "addresses": [A]})
    monday()
    began = timezone.now()
    send_digests()
    while waiting := Mailing.objects.filter(state="pending").order_by("due").last():
        later(seconds=(waiting.due - timezone.now()).total_seconds() + 1)

    assert round((timezone.now() - began) / timedelta(days=1)) == 3
    assert states() == ["failed"]
    assert "could not be reached" in Mailing.objects.first().error


def test_a_data_folder_that_cannot_take_mail_is_named_and_retried(team, settings, monday, later, tmp_path):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    settings.EMAIL_FILE_PATH = tmp_path / "mail"
    settings.EMAIL_FILE_PATH.touch()
    monday()
    send_digests()
    assert "not a directory" in Mailing.objects.first().error

    settings.EMAIL_FILE_PATH.unlink()
    later(minutes=2)

    assert states() == ["filed"] * 3


def test_a_mail_that_the_next_week_overtakes_is_not_sent(team, smtp, monday, later):
    monday()
    dispatch.plan_mailings()
    fire(incoming(starts_at=timezone.now()))

    later(days=7)

    assert states() == ["sent"] * 3 + ["failed"] * 3


def test_a_worker_that_dies_delays_only_the_mail_that_it_held(team, smtp, monday, later, monkeypatch):
    def die(mail):
        raise SystemExit

    monday()
    monkeypatch.setattr(dispatch, "hand_over", die)
    with pytest.raises(SystemExit):
        send_digests()
    monkeypatch.undo()

    later(minutes=1)
    assert smtp.recipients == [B, C]
    later(minutes=15)
    assert smtp.recipients == ALL


def test_a_digest_that_cannot_be_composed_stops_no_other(team, smtp, monday):
    team.matchers = "not a matcher"
    team.save()
    configure_subscription({"name": "Other", "addresses": ["d@example.org"]})
    monday()

    send_digests()

    assert smtp.recipients == ["d@example.org"]
    assert set(team.mailings.values_list("state", flat=True)) == {"failed"}


def test_a_turn_that_is_over_leaves_the_rest_for_the_next(team, smtp, monday):
    monday()
    dispatch.plan_mailings()

    assert [dispatch.send_due(seconds=0) for _ in ALL] == [True, True, False]
    assert smtp.recipients == ALL


def test_what_changes_while_a_mail_waits_is_respected(team, smtp, monday):
    monday()
    dispatch.plan_mailings()
    team.opt_outs.create(address=A)
    Incident.objects.update(restricted=True)

    send_digests()

    assert smtp.recipients == [B, C]
    assert b"OPS-7" not in b"".join(smtp.raw)


@pytest.mark.parametrize(("is_active", "recipients"), [(True, ["viewer-1@example.org"]), (False, [])])
def test_a_person_gets_it_while_their_account_is_active(
    incident, viewer, smtp, monday, is_active, recipients
):
    viewer.user.subscriptions.create(name="Mine", next_due=datetime(2026, 3, 9, 8, tzinfo=UTC))
    viewer.user.is_active = is_active
    viewer.user.save()
    monday()

    send_digests()

    assert smtp.recipients == recipients


def test_the_command_sends_what_is_due_and_tells_of_a_refusal(team, smtp, monday, capsys):
    smtp.faults["RCPT", B] = "550 No such user"
    monday()

    with pytest.raises(CommandError, match="Not every"):
        call_command("digest")

    assert f"Team to {B}: Failed. The mail server answered 550" in capsys.readouterr().out
    assert smtp.recipients == [A, C]


def test_a_dry_run_prints_and_sends_nothing(team, smtp, monday, capsys):
    monday()

    call_command("digest", "--dry-run")
    assert CPUSET_FIX in capsys.readouterr().out
    call_command("digest", "--dry-run", "--list", "Team", "--html")
    assert "<title>Team: 1 alert" in capsys.readouterr().out
    with pytest.raises(CommandError, match="There are: Team"):
        call_command("digest", "--dry-run", "--list", "Taem")

    assert (smtp.mails, states()) == ([], [])


OVERDUE = """
from datetime import timedelta
from django.utils import timezone
from incidents.digests.forms import configure_subscription
from tests.support.alerts import fire, incoming
# Days from now, so that no further digest falls due during the test.
weekday = f"{timezone.now() + timedelta(days=5):%A}".lower()
team = configure_subscription({"name": "Team", "addresses": ["a@example.org"], "weekday": weekday})
team.next_due -= timedelta(weeks=1)
team.save()
fire(incoming(starts_at=team.next_due - timedelta(days=1)))
"""


@pytest.fixture
def overdue(installation):
    installation.run("shell", "-c", OVERDUE)
    return installation


def test_serve_sends_what_fell_due_while_it_was_down(overdue):
    with smtp_server() as mailbox:
        overdue.env["SEENBEFORE_SMTP_URL"] = f"smtp://127.0.0.1:{mailbox.port}"
        with overdue.serve():
            wait_for(lambda: mailbox.raw, "the digest")

        assert "No digest is due" in overdue.run("digest").stdout
    assert mailbox.recipients == [A]
    assert f"{overdue.url}/alerts/1" in body(mailbox.mails[0], "plain")


def test_without_a_mail_server_it_is_written_to_the_data_folder(overdue):
    assert "Written to the data folder" in overdue.run("digest").stdout

    [file] = (overdue.folder / "data/mail").iterdir()
    assert "Subject: Team: 1 alert" in file.read_text()
