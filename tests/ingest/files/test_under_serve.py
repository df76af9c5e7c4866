"""Uploads in the one process of `serve`, whose workers are threads."""

from tests.support.connections import hanging_sync
from tests.support.services import wait_for


def test_an_upload_does_not_wait_for_a_hanging_tracker(installation):
    with installation.serve(), installation.api() as api, hanging_sync(api):
        link = installation.run("user", "user-1", "--role", "admin").stdout.split()[-1]
        with installation.client() as browser:
            submit(browser, link)
            submit(browser, "/upload", files={"exports": ("Stall.md", b"Prune the old segments.")})
        wait_for(lambda: api.get("/api/v1/incidents").json()["results"], "the upload")
        # Had the upload waited its turn, the tracker's request would have timed out first.
        assert not any(source["sync_error"] for source in api.get("/api/v1/sources").json()["results"])


def submit(browser, address, **options):
    browser.get(address)
    reply = browser.post(address, headers={"X-CSRFToken": browser.cookies["csrftoken"]}, **options)
    assert reply.status_code == 302
