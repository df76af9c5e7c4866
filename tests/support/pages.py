"""Tickets and checks that the tests of pages share."""

from html.parser import HTMLParser

from django.db import connection
from django.test.utils import CaptureQueriesContext

from incidents.alerts.episodes import receive
from incidents.alerts.incoming import IncomingAlert
from incidents.alerts.pipeline import match_pending
from tests.support.tickets import ticket

HOSTILE = "<script>alert(1)</script><img src=x onerror=alert(2)>\"'{{ 7|add:7 }}{% now 'Y' %}"

TRACE = """INFO: task rsync:4411 blocked for more than 120 seconds.
Call Trace:
 __schedule+0x2a1/0x870
 schedule+0x46/0xb0
 xlog_grant_head_wait+0xb1/0x1d0 [xfs]
 xlog_grant_head_check+0xde/0x100 [xfs]
 xfs_log_reserve+0xc3/0x1c0 [xfs]
 xfs_trans_reserve+0x180/0x1e0 [xfs]"""
CAUSE = "The root cause is that the snapshot freezes the filesystem while its journal is full."
FIX = "Fixed by running `systemctl disable snapshot.timer` on the backup hosts."


def hung_task(key="OPS-1", **fields):
    description = f"Backups stall every night.\n\n```\n{TRACE}\n```"
    return ticket(key, "Backup host hangs in XFS", description, CAUSE, FIX, **fields)


def fire(count):
    labels = [{"alertname": "HungTask", "instance": f"host-{number}"} for number in range(count)]
    receive("tests", [IncomingAlert(each, {"description": TRACE}) for each in labels])
    match_pending()


class Markup(HTMLParser):
    """A reply's text and elements, as a browser would read them."""

    def __init__(self, page):
        super().__init__()
        self.pieces, self.elements = [], []
        self.feed(page if isinstance(page, str) else page.text)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.pieces.append(data)

    @property
    def text(self):
        return " ".join("".join(self.pieces).split())

    @property
    def links(self):
        return [attributes["href"] for tag, attributes in self.elements if tag == "a"]

    @property
    def is_inert(self):
        return not any(
            (tag == "script" and "src" not in attributes)
            or any(name.startswith("on") for name in attributes)
            or (attributes.get("href") or "").startswith("javascript:")
            for tag, attributes in self.elements
        )


def query_count(client, url):
    """Of a second request, as the first fills caches."""
    client.get(url)
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    return len(queries)
