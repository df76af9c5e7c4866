from playwright.sync_api import expect

from tests.support.pages import hung_task
from tests.support.tickets import add


def test_the_reference_sends_a_request_within_the_content_security_policy(page, log_in, viewer, live_server):
    add(hung_task())
    assert page.goto("/api/docs").url.startswith(f"{live_server.url}/login")
    log_in(viewer)
    requested = []
    page.on("request", lambda request: requested.append(request.url))

    reply = page.goto("/api/docs")
    page.get_by_text("/api/v1/match", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    page.locator(".body-param__text").fill('{"text": "backup host hangs"}')
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text("Backup host hangs in XFS")
    assert "unsafe" not in reply.headers["content-security-policy"]
    assert all(url.startswith((live_server.url, "blob:")) for url in requested)
