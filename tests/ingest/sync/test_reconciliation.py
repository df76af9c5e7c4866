import pytest

from incidents.documents import Document
from incidents.models import Incident, Source
from incidents.storage import store
from ingest.files import read_documents
from ingest.remote.errors import SourceError
from ingest.sources.connection_test import try_connection
from ingest.sync import runner
from ingest.sync.changes import TOO_MANY_TO_VANISH, Lister
from tests.ingest.standins import TRACKERS, WITH_FILES, only
from tests.ingest.standins.syncing import connect, step, sync, texts, titles
from tests.ingest.standins.tracker import DAY


def test_the_daily_survey_withdraws_what_was_deleted_hidden_or_moved_away(tracker, clock):
    deleted, hidden, moved, _ = (tracker.create(title) for title in ("Deleted", "Hidden", "Moved", "Kept"))
    connection = sync(connect(tracker, **{tracker.scope: "OPS"}))
    tracker.delete(deleted)
    hidden.hidden = True
    tracker.edit(moved, project="NET")
    clock.shift(DAY + 60)
    step(connection)

    assert titles() == {"Kept"}
    assert Incident.with_withdrawn.count() == 4


def test_a_ticket_that_shows_again_comes_back_as_the_same_incident(tracker):
    ticket = tracker.create("Back")
    connection = sync(connect(tracker))
    pk = Incident.objects.get().pk
    ticket.hidden = True
    sync(connection, reconcile=True)
    assert titles() == set()
    ticket.hidden = False
    sync(connection, reconcile=True)

    assert Incident.objects.get(title="Back").pk == pk


@only(TRACKERS)
def test_comment_edits_that_move_no_timestamp_are_found_within_a_day_or_for_old_tickets_a_week(
    tracker, clock
):
    ticket = tracker.create()
    edited, removed = tracker.comment(ticket, "Wrong"), tracker.comment(ticket, "Rude")
    clock.shift(3 * 3600)
    connection = sync(connect(tracker))
    edited.text = "Right"
    ticket.comments.remove(removed)
    sync(connection)
    assert texts() == ["Wrong", "Rude"]
    clock.shift(DAY + 60)
    step(connection)
    assert texts() == ["Right"]

    clock.shift(100 * DAY)
    step(connection)
    edited.text = "Better"
    clock.shift(DAY + 60)
    step(connection)
    assert texts() == ["Right"]
    clock.shift(6 * DAY)
    step(connection)
    assert texts() == ["Better"]


def test_a_ticket_that_is_edited_during_a_survey_is_not_taken_for_deleted(tracker, clock):
    old = tracker.create("Old", age=2000 * DAY)
    connection = sync(connect(tracker))

    tracker.requests.clear()
    sync(connection, reconcile=True)
    midway = len(tracker.requests) * 2 // 3

    def edit_midway(request):
        if len(tracker.requests) == midway:
            tracker.edit(old, title="Edited")

    tracker.requests.clear()
    tracker.interfere = edit_midway
    sync(connection, reconcile=True)

    assert titles() == {"Edited"}


def test_a_tracker_that_suddenly_shows_nothing_empties_nothing(tracker):
    tickets = [tracker.create() for _ in range(TOO_MANY_TO_VANISH)]
    connection = sync(connect(tracker))
    for ticket in tickets:
        ticket.hidden = True

    assert "none was withdrawn" in sync(connection, reconcile=True).source.sync_error
    assert Incident.objects.count() == len(tickets)


def test_imported_tickets_outside_the_scope_are_left_alone(tracker):
    list(store([Document(key="X-77", native_id="77", title="Imported", origin=tracker.url)]))
    tracker.create("Synced")
    sync(connect(tracker), reread=True)

    assert titles() == {"Imported", "Synced"}


EXPORTS = {
    "phabricator": ("tasks.csv", "Monogram,Title,URI\nT1,Exported,{url}/T1\n"),
    "jira": (
        "issues.xml",
        '<rss version="0.92"><channel><item><key id="10001">OPS-1</key><summary>Exported</summary>'
        '<link>{url}/browse/OPS-1</link><comments><comment id="100" author="user-2">Old</comment></comments>'
        "</item></channel></rss>",
    ),
    "bugzilla": (
        "bugs.xml",
        '<bugzilla version="5.2" urlbase="{url}/"><bug><bug_id>1</bug_id><short_desc>Exported</short_desc>'
        "<long_desc><commentid>9</commentid><comment_count>0</comment_count><thetext>Down</thetext></long_desc>"
        "<long_desc><commentid>100</commentid><comment_count>1</comment_count><thetext>Old</thetext></long_desc>"
        "</bug></bugzilla>",
    ),
}


@only(WITH_FILES)
def test_a_ticket_that_comes_by_export_and_later_by_sync_is_one_incident(tracker, tmp_path):
    name, content = EXPORTS[tracker.kind]
    (tmp_path / name).write_text(content.format(url=tracker.url))
    list(store(read_documents(tmp_path / name)))
    exported = Incident.objects.get(title="Exported")
    entry_ids = set(exported.entries.values_list("native_id", flat=True))
    tracker.comment(tracker.create("Synced"), "New")
    sync(connect(tracker, url=f"{tracker.url}/"))

    assert (Incident.objects.get().pk, titles(), texts()) == (exported.pk, {"Synced"}, ["New"])
    assert entry_ids <= set(exported.entries.values_list("native_id", flat=True))
    assert Source.objects.count() == 1


def test_a_renamed_project_is_an_error_that_names_it_and_withdraws_nothing(tracker):
    tracker.create("Ops")
    tracker.create("Net", project="NET")
    connection = sync(connect(tracker, **{tracker.scope: "OPS, NET"}))
    tracker.rename("NET", "NETWORK")

    assert "“NET”" in sync(connection, reconcile=True).source.sync_error
    assert titles() == {"Ops", "Net"}


def test_a_project_that_is_renamed_during_a_survey_withdraws_nothing(tracker, monkeypatch):
    tracker.create("Ops")
    tracker.create("Net", project="NET", age=2000 * DAY)
    connection = sync(connect(tracker, **{tracker.scope: "OPS, NET"}))
    with monkeypatch.context() as patch:
        patch.setattr(runner, "Lister", lambda *given: tracker.rename("NET", "NETWORK") or Lister(*given))
        assert "“NET”" in sync(connection, reconcile=True).source.sync_error
    tracker.rename("NETWORK", "NET")

    assert sync(connection).source.sync_error == ""
    assert titles() == {"Ops", "Net"}
    assert Incident.with_withdrawn.count() == 2


def test_the_connection_test_names_a_mistyped_project(tracker):
    tracker.create("Ops")
    with pytest.raises(SourceError, match="“OSP”"):
        try_connection(connect(tracker, **{tracker.scope: "OPS, OSP"}))
