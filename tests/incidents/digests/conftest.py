from datetime import UTC, datetime

import pytest

from incidents.digests.forms import configure_subscription
from tests.support.alerts import cpuset_ticket, fire, incoming
from tests.support.tickets import add


@pytest.fixture
def sunday(db, time_machine):
    """The day before a digest is due. `incoming` alerts began on Monday at 03:12."""
    time_machine.move_to(datetime(2026, 3, 8, 12, tzinfo=UTC))


@pytest.fixture
def monday(sunday, time_machine):
    """Call it to reach the hour at which digests are due by default."""
    return lambda: time_machine.move_to(datetime(2026, 3, 9, 8, 0, 30, tzinfo=UTC))


@pytest.fixture
def incident(sunday):
    """It was fixed before the week began, and came back."""
    incident = add(cpuset_ticket(created=datetime(2026, 1, 5, tzinfo=UTC)))
    fire(incoming())
    return incident


@pytest.fixture
def team(incident):
    addresses = ["a@example.org", "b@example.org", "c@example.org"]
    return configure_subscription(
        {"name": "Team", "addresses": addresses, "quoted_sources": [incident.source_id]}
    )
