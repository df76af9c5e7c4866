"""What holds for every tracker."""

import logging

import pytest

from incidents.models import Incident
from ingest.remote.attachments import MAX_BYTES
from ingest.sync import runner
from tests.ingest.standins import TRACKERS, WITH_FILES, only
from tests.ingest.standins.server import Response
from tests.ingest.standins.syncing import connect, open_tickets, step, stored_tickets, sync, texts, titles
from tests.ingest.standins.tracker import DAY, web_page

COMMIT = "9fceb02d0ae598e95dc970b74767f19372d61af8"


@only(TRACKERS)
def test_a_ticket_arrives_with_all_its_comments_and_its_fix(tracker):
    tracker.page_cap = 3
    ticket = tracker.create("Queue stalls", status="fixed", commit=COMMIT)
    comments = [tracker.comment(ticket, f"Note {number}") for number in range(7)]
    sync(connect(tracker))

    incident = Incident.objects.get()
    assert (incident.title, incident.status, incident.partial) == ("Queue stalls", "fixed", False)
    assert texts() == [comment.text for comment in comments]
    assert [change["name"] for change in incident.changes] == [COMMIT]
    links = {entry.url for entry in incident.entries.filter(kind="comment")}
    assert len(links) == 7
    assert all(link.startswith(incident.url) for link in links)


@only(WITH_FILES)
@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_an_attached_log_is_decoded_like_a_file(tracker, encoding):
    log = "ERROR queue is full: Größe überschritten"
    tracker.attach(
        tracker.create(), "broker.log", log.encode(encoding), media_type="application/octet-stream"
    )
    sync(connect(tracker))

    assert texts("attachment") == [log]


@only(TRACKERS)
def test_a_duplicate_points_at_its_original(tracker):
    original = tracker.create("Original")
    tracker.create("Copy", status="duplicate", duplicate_of=original.number)
    sync(connect(tracker))

    assert Incident.objects.get(title="Copy").original.title == "Original"


@only(WITH_FILES)
def test_binary_huge_and_patch_attachments_stay_out(tracker):
    ticket = tracker.create()
    tracker.attach(ticket, "screen.png", b"picture", media_type="image/png")
    tracker.attach(ticket, "core", bytes(range(256)), media_type="application/octet-stream")
    tracker.attach(ticket, "huge.log", b"x" * (MAX_BYTES + 1))
    tracker.attach(ticket, "fix.patch", b"--- a\n+++ b")
    sync(connect(tracker))

    assert texts("attachment") == []


@only(WITH_FILES)
def test_an_attachment_is_downloaded_once(tracker):
    file = tracker.attach(tracker.create(), "a.log", b"first")
    connection = sync(connect(tracker))
    file.content = b"second"
    sync(connection, reread=True)

    assert texts("attachment") == ["first"]


def test_pages_that_are_silently_capped_lose_nothing(tracker):
    tracker.page_cap = 3
    for number in range(20):
        tracker.create(age=number * number * 15 * DAY)
    sync(connect(tracker))

    assert stored_tickets() == open_tickets(tracker)


def test_the_backfill_brings_the_newest_first_and_new_changes_overtake_it(tracker, monkeypatch, clock):
    monkeypatch.setattr(runner, "STEP_SECONDS", 0)
    for days in (3000, 5, 400):
        tracker.create(f"{days} days", age=days * DAY)
    connection = connect(tracker)
    while not titles():
        step(connection)
    tracker.create("Today", age=0)
    clock.shift(600)
    sync(connection)

    order = list(Incident.objects.order_by("pk").values_list("title", flat=True))
    assert order == ["5 days", "Today", "400 days", "3000 days"]


@pytest.mark.parametrize("skew", [-7200, 7200])
def test_changes_are_followed_by_the_trackers_own_clock(tracker, skew, clock):
    tracker.skew = skew
    ticket = tracker.create("Before")
    connection = sync(connect(tracker))
    tracker.edit(ticket, title="After")
    clock.shift(3 * 3600)
    sync(connection)

    assert titles() == {"After"}


def test_a_second_edit_within_the_same_second_is_not_missed(tracker):
    frozen = tracker.now()
    tracker.now = lambda: frozen
    ticket = tracker.create("First", age=0)
    connection = sync(connect(tracker))
    tracker.edit(ticket, title="Second")
    sync(connection)

    assert titles() == {"Second"}


def test_a_sync_with_no_changes_costs_a_handful_of_requests(tracker):
    tracker.page_cap = 5
    for number in range(40):
        tracker.create(age=(number + 2) * 10 * DAY)
    connection = sync(connect(tracker))
    assert connection.tickets.filter(due=None).count() == 40
    tracker.requests.clear()
    sync(connection)

    assert len(tracker.requests) <= 4


def test_the_scope_limits_projects_and_age(tracker):
    tracker.create("Ops")
    tracker.create("Net", project="NET")
    tracker.create("Web", project="WEB")
    tracker.create("Ancient", age=15000 * DAY)
    sync(connect(tracker, since="2015-01-01", **{tracker.scope: "OPS, NET"}))

    assert titles() == {"Ops", "Net"}


@only([kind for kind in TRACKERS if kind.has_restricted_tickets])
def test_restricted_tickets_and_private_comments_need_an_opt_in(tracker):
    tracker.create("Secret", restricted=True)
    tracker.comment(tracker.create("Public"), "Aside", private=True)
    asides = [] if tracker.has_private_comments else ["Aside"]
    sync(connect(tracker))
    assert (titles(), texts()) == ({"Public"}, asides)

    sync(connect(tracker, include_restricted=True))
    assert titles() == {"Public", "Secret"}
    assert Incident.objects.filter(entries__text="Aside").exists()

    connect(tracker, include_restricted=False)
    assert (titles(), texts()) == ({"Public"}, asides)


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (web_page(), "web page"),
        (Response({"hello": "world"}), "not from the tracker's API"),
        (Response(b"", 502), "HTTP 502"),
        (Response(b'{"bugs": [{"id": 1'), "cut short"),
    ],
)
def test_a_reply_that_is_not_the_api_is_named_and_withdraws_nothing(tracker, response, words):
    tracker.create("Kept")
    connection = sync(connect(tracker))
    tracker.interfere = lambda request: response

    assert words in sync(connection, reread=True).source.sync_error
    assert titles() == {"Kept"}


def test_an_expired_token_withdraws_nothing_and_is_never_shown(tracker, caplog):
    caplog.set_level(logging.DEBUG, "ingest")
    tracker.create("Secret", restricted=True)
    connection = sync(connect(tracker, include_restricted=True))
    old, tracker.token = tracker.token, "another"
    connection = sync(connection, reread=True)

    assert "refused" in connection.source.sync_error
    assert titles() == {"Secret"}
    assert old not in connection.source.sync_error + connection.token + caplog.text
    assert sync(connect(tracker)).source.sync_error == ""
