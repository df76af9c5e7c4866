import pytest

from incidents.notifications.forms import configure_destination
from tests.support.alerts import cpuset_ticket
from tests.support.chat import chat_server
from tests.support.clock import standing_still
from tests.support.tickets import add


@pytest.fixture
def still_clock():
    """Pauses and waits last seconds, which a slow machine must not use up."""
    with standing_still():
        yield


@pytest.fixture
def chat():
    with chat_server() as server:
        yield server


@pytest.fixture
def incident(db):
    return add(cpuset_ticket())


@pytest.fixture
def destination(chat, incident):
    """Makes one that may quote the incident; by default a Slack webhook on the stand-in."""

    def make(**values):
        defaults = {
            "name": "oncall",
            "kind": "slack",
            "url": f"{chat.url}/hook",
            "sources": [incident.source_id],
        }
        return configure_destination(
            {name: value for name, value in (defaults | values).items() if value is not None}
        )

    return make
