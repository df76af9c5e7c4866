"""Uploads in the one process of `serve`, whose workers are threads."""

import threading

import httpx

from tests.ingest.standins.server import Response, serving
from tests.support.services import wait_for


def test_an_upload_does_not_wait_for_a_hanging_tracker(installation):
    asked, released = threading.Event(), threading.Event()

    def hang(request):
        asked.set()
        released.wait()
        return Response(status=503)

    with serving(hang) as tracker, installation.serve(), installation.api() as api:
        try:
            api.post("/api/v1/sources", json={"url": tracker, "kind": "bugzilla"}).raise_for_status()
            assert asked.wait(60)
            link = installation.run("user", "user-1", "--role", "admin").stdout.split()[-1]
            with httpx.Client(base_url=installation.url, trust_env=False, timeout=60) as browser:
                submit(browser, link)
                submit(browser, "/upload", files={"exports": ("Stall.md", b"Prune the old segments.")})
            wait_for(lambda: api.get("/api/v1/incidents").json()["results"], "the upload")
            # Had the upload waited its turn, the tracker's request would have timed out first.
            assert not any(source["sync_error"] for source in api.get("/api/v1/sources").json()["results"])
        finally:
            released.set()


def submit(browser, address, **options):
    browser.get(address)
    reply = browser.post(address, headers={"X-CSRFToken": browser.cookies["csrftoken"]}, **options)
    assert reply.status_code == 302
