import pytest

from incidents.models import Incident
from ingest.sources.connection_test import try_connection
from tests.ingest.standins.bugzilla import Bugzilla, MozillaBugzilla, RedHatBugzilla
from tests.ingest.standins.server import Response
from tests.ingest.standins.syncing import connect, sync, texts, titles


class RebrandedRedHatBugzilla(RedHatBugzilla):
    version = "5.0.4"


@pytest.fixture
def bugzilla(start):
    return start(Bugzilla)


@pytest.mark.parametrize("kind", [Bugzilla, MozillaBugzilla, RedHatBugzilla, RebrandedRedHatBugzilla])
def test_the_key_travels_the_way_that_the_server_reads_it(start, kind):
    tracker = start(kind)
    tracker.create("Secret", restricted=True)
    connection = sync(connect(tracker, include_restricted=True))

    assert titles() == {"Secret"}
    assert bool(tracker.asked("api_key")) == (kind is Bugzilla)
    assert kind is Bugzilla or try_connection(connection).summary == "Connected as user-3."


def test_a_key_that_never_reaches_the_server_is_an_error_and_not_anonymous_reading(start):
    tracker = start(MozillaBugzilla)
    tracker.create("Secret", restricted=True)
    connection = sync(connect(tracker, include_restricted=True))
    tracker.key_in = lambda request: ""

    assert "refused" in sync(connection, reread=True).source.sync_error
    assert titles() == {"Secret"}


def test_a_server_without_url_rewriting_is_read_anonymously(bugzilla):
    bugzilla.root = "/rest.cgi"
    bugzilla.create("Public")
    sync(connect(bugzilla, token=""))

    assert titles() == {"Public"}


def test_a_bug_that_is_hidden_while_its_batch_is_read_is_no_bad_key_and_fails_no_other(bugzilla):
    hidden = bugzilla.create("Hidden")
    bugzilla.create("Kept")
    bugzilla.on("/comment", lambda: vars(hidden).update(hidden=True))

    assert sync(connect(bugzilla)).source.sync_error == ""
    assert titles() == {"Kept"}


def test_a_server_that_ignores_the_order_is_an_error(bugzilla):
    bugzilla.on("order=bug_id", lambda: Response({"bugs": [{"id": 2}, {"id": 1}]}))

    assert "order of their ids" in sync(connect(bugzilla)).source.sync_error


def test_a_change_in_the_hour_that_repeats_is_found(bugzilla):
    connection = sync(connect(bugzilla))
    bugzilla.create("Dated an hour back", age=3600)
    sync(connection)

    assert titles() == {"Dated an hour back"}


def test_spam_and_private_attachments_stay_out_and_a_patch_is_not_called_merged(bugzilla):
    bug = bugzilla.create(status="fixed")
    bugzilla.comment(bug, "Cheap watches", tags=["Spam"])
    bugzilla.attach(bug, "customer.log", b"private", private=True)
    bugzilla.attach(bug, "fix.patch", b"--- a")
    sync(connect(bugzilla))

    incident = Incident.objects.get()
    assert texts() + texts("attachment") == []
    assert [(change["kind"], change["merged"]) for change in incident.changes] == [("patch", False)]
    assert (incident.project, incident.tags, incident.fix_versions) == ("OPS", ["Queue"], ["3.1"])
