import pytest

from incidents.notifications.forms import configure_destination
from tests.support.alerts import cpuset_ticket
from tests.support.slack import slack_server
from tests.support.tickets import add


@pytest.fixture
def slack(settings, monkeypatch):
    for name in ("HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"):
        monkeypatch.delenv(name, raising=False)
    with slack_server() as server:
        for name, value in server.environment.items():
            setattr(settings, name, value)
        yield server


@pytest.fixture
def incident(db):
    return add(cpuset_ticket())


@pytest.fixture
def oncall(slack, incident):
    """The destination of the channel that the stand-in's requests come from."""
    values = {"name": "oncall", "kind": "slack-bot", "recipient": "#oncall", "sources": [incident.source_id]}
    return configure_destination(values)


@pytest.fixture
def member(slack, editor):
    """The Slack id of an editor."""
    return slack.add_user(editor.user.email.upper())
