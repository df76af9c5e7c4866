import os
import time
from contextlib import ExitStack

import pytest
import time_machine

from ingest.remote import atlassian
from tests.ingest.standins import ALL
from tests.ingest.standins.server import serving


@pytest.fixture
def serve(monkeypatch):
    """Starts servers on loopback, which no proxy of the environment stands before."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with ExitStack() as stack:
        yield lambda respond, tls=None: stack.enter_context(serving(respond, tls))


@pytest.fixture
def start(db, serve, monkeypatch):
    def started(kind, tls=None):
        tracker = kind()
        root = serve(tracker.respond, tls)
        tracker.url = root + tracker.context_path
        monkeypatch.setattr(atlassian, "GATEWAY", root)
        return tracker

    return started


@pytest.fixture(params=ALL)
def tracker(request, start):
    """Every kind that has a client. A test of what only some have names those, with `only`."""
    return start(request.param)


@pytest.fixture
def clock():
    """`clock.shift(seconds)` moves the product's time and the stand-ins' alike."""
    with time_machine.travel(time.time()) as traveller:
        yield traveller
