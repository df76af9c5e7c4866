import pytest
from playwright.sync_api import expect

from ingest.models import Connection
from tests.browser.checks import faults
from tests.browser.steps import follow
from tests.ingest.standins.jira import JiraDataCenter
from tests.ingest.standins.server import serving
from tests.ingest.standins.syncing import step


@pytest.fixture
def jira(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    tracker = JiraDataCenter()
    with serving(tracker.respond) as root:
        tracker.url = root + tracker.context_path
        tracker.create("Queue <b>stalls</b>")
        yield tracker


def test_a_new_admin_connects_a_tracker_and_watches_it_sync(page, log_in, admin, jira):
    log_in(admin)
    page.goto("/sources")
    page.get_by_role("link", name="Connect a tracker").click()
    page.get_by_label("URL of any ticket").fill(f"{jira.url}/browse/OPS-1")
    follow(page.get_by_role("button", name="Continue"))
    page.get_by_label("Token").fill(jira.token)
    page.get_by_role("button", name="Test connection").click()
    expect(page.get_by_text("Connected as user-3.")).to_be_visible()
    assert faults(page) == []

    page.get_by_text("More settings").click()
    page.get_by_label("Requests per minute").fill("60000")
    page.get_by_role("button", name="Save and sync").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    step(Connection.objects.get())
    expect(page.get_by_text("Up to date")).to_be_visible()
    assert faults(page) == []
