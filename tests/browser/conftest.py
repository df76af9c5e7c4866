import threading

import pytest
from django.conf import settings
from django.core.signals import request_finished, request_started
from playwright.sync_api import expect

from tests.browser.checks import watch_console
from tests.support.services import PATIENCE, wait_for

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture
def browser_context_args(browser_context_args, live_server):
    return browser_context_args | {"base_url": live_server.url, "viewport": {"width": 1280, "height": 800}}


@pytest.fixture
def idle_server(transactional_db):
    """The server goes on with a request whose page has closed. It must end before the tables are emptied."""
    answering = set()

    def start(**_):
        answering.add(threading.current_thread())

    def finish(**_):
        answering.discard(threading.current_thread())

    request_started.connect(start)
    request_finished.connect(finish)
    yield
    wait_for(lambda: not answering, "the last request")
    request_started.disconnect(start)
    request_finished.disconnect(finish)


@pytest.fixture
def page(page, idle_server):
    """Takes paths, as in `page.goto("/alerts")`. A console error or a blocked resource fails the test."""
    errors = watch_console(page)
    page.set_default_timeout(PATIENCE * 1000)
    yield page
    page.close()
    assert errors == []


@pytest.fixture
def log_in(page, live_server):
    """`log_in(editor)` gives the page the session of that test client."""

    def use_session(client):
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies(
            [{"name": name, "value": client.cookies[name].value, "url": live_server.url}]
        )

    return use_session
