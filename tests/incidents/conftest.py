import pytest

from tests.support.services import PATIENCE
from tests.support.smtp import smtp_server


@pytest.fixture(autouse=True)
def whole_turns(monkeypatch):
    """These workers leave the rest of their work to a next turn, which a test does not give them."""
    monkeypatch.setattr("incidents.alerts.upkeep.REFRESH_SECONDS", PATIENCE)
    monkeypatch.setattr("incidents.notifications.dispatch.TURN_SECONDS", PATIENCE)


@pytest.fixture
def smtp(settings):
    with smtp_server(settings) as mailbox:
        yield mailbox
