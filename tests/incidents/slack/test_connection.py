from datetime import timedelta
from pathlib import Path

import pytest
import yaml
from django.core.management import CommandError, call_command
from slack_bolt import BoltRequest

from incidents.lessons.models import Lesson
from incidents.notifications.dispatch import dispatch
from incidents.slack.app import SHORTCUT, slack_app
from incidents.slack.connection import SCOPES, check, listening_to_slack
from tests.support.alerts import CPUSET_ERROR, fire, incoming
from tests.support.services import PATIENCE, free_port

MANIFEST = Path(__file__).parents[3] / "deploy/slack/manifest.yml"


def acknowledge(app, payload):
    return app.dispatch(BoltRequest(mode="socket_mode", body=payload)).status


@pytest.mark.django_db(transaction=True)
def test_command_shortcut_and_button_work_over_the_websocket(slack, oncall, member, monkeypatch):
    """Though Slack is down at first, later moves the connection, and NO_PROXY exempts it from a proxy."""
    monkeypatch.setattr("incidents.slack.connection.FIRST_PAUSE", timedelta(0))
    monkeypatch.setenv("HTTPS_PROXY", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    fire(incoming())
    dispatch()
    posted = slack.posts.get_nowait()
    slack.outages = 1

    def reply_to(payload):
        envelope_id = socket.deliver(payload)
        assert slack.acks.get(timeout=PATIENCE) == envelope_id
        return slack.replies.get(timeout=PATIENCE)["text"]

    with listening_to_slack():
        socket = slack.sockets.get(timeout=PATIENCE)
        assert reply_to(slack.command(member, CPUSET_ERROR)).startswith("Known: this text matches OPS-7")
        socket.send_json({"type": "disconnect", "reason": "refresh_requested"})
        socket = slack.sockets.get(timeout=PATIENCE)
        assert reply_to(slack.shortcut(member, posted)).startswith("Known: JobLaunchFailed on node-1")
        assert reply_to(slack.click(member, posted, "This is it")) == "editor-1 confirmed this match."

    assert Lesson.objects.get(kind="confirm").author == "editor-1"


@pytest.mark.django_db(transaction=True)
def test_slow_work_delays_no_acknowledgement_and_each_request_gets_one_reply(slack):
    slack.answering.clear()
    with slack_app() as app:
        assert [acknowledge(app, slack.command("U9", "error")) for _ in range(12)] == [200] * 12
        assert slack.replies.empty()
        slack.answering.set()

    assert slack.replies.qsize() == 12


def test_it_starts_without_asking_slack_and_is_not_switched_to_oauth(slack, monkeypatch, tmp_path):
    for name, value in (("SLACK_CLIENT_ID", "1"), ("SLACK_CLIENT_SECRET", "2"), ("HOME", str(tmp_path))):
        monkeypatch.setenv(name, value)
    with slack_app() as app:
        assert acknowledge(app, slack.command("U9", "help") | {"command": "/staging"}) == 200

    assert "after /staging" in slack.replies.get_nowait()["text"]
    assert slack.calls == []


def test_a_fault_is_told_to_whoever_asked(slack, monkeypatch):
    monkeypatch.setattr("incidents.slack.users.SlackUsers.account", lambda *_: 1 / 0)
    with slack_app() as app:
        acknowledge(app, slack.command("U9", "error"))

    assert "That did not work" in slack.replies.get_nowait()["text"]


@pytest.mark.parametrize(
    ("changes", "works", "words"),
    [
        ({}, True, "installed in Example"),
        ({"SLACK_BOT_TOKEN": "", "SLACK_APP_TOKEN": ""}, True, "not set up"),
        ({"SLACK_APP_TOKEN": ""}, False, "needs both"),
        ({"SLACK_BOT_TOKEN": "wrong"}, False, "BOT_TOKEN does not work: Slack answered invalid_auth"),
        ({"SLACK_APP_TOKEN": "wrong"}, False, "APP_TOKEN does not work: Slack answered invalid_auth"),
    ],
)
def test_the_check_names_what_is_wrong(slack, settings, changes, works, words):
    for name, value in changes.items():
        setattr(settings, name, value)
    is_ok, found = check()

    assert is_ok == works
    assert words in found


def test_the_check_names_a_missing_scope(slack):
    slack.scopes = "chat:write,commands,users:read"

    assert check() == (False, "The app lacks users:read.email. Add that, and install it again.")


def test_the_command_says_what_it_needs(db):
    with pytest.raises(CommandError, match="SEENBEFORE_SLACK_APP_TOKEN"):
        call_command("slack")


def test_the_manifest_asks_for_what_the_app_uses_and_names_no_address():
    manifest = yaml.safe_load(MANIFEST.read_text())

    assert set(manifest["oauth_config"]["scopes"]["bot"]) == SCOPES
    assert [(item["type"], item["callback_id"]) for item in manifest["features"]["shortcuts"]] == [
        ("message", SHORTCUT)
    ]
    assert manifest["settings"]["socket_mode_enabled"]
    assert manifest["settings"]["interactivity"] == {"is_enabled": True}
    assert "url" not in yaml.dump(manifest)
