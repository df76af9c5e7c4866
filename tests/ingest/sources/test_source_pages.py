from datetime import timedelta
from urllib.parse import urlencode

import pytest
from django.utils import timezone

from incidents.documents import Document, Tracker
from incidents.models import Incident, Source
from incidents.notifications.models import Destination
from incidents.storage import store
from ingest.models import Connection
from tests.ingest.standins.syncing import connect, current, sync
from tests.support.tickets import add, ticket


def add_page(tracker):
    return f"/sources/add?{urlencode({'url': f'{tracker.url}/browse/OPS-1'})}"


def test_a_pasted_ticket_url_leads_to_the_form_of_its_tracker(admin, jira):
    page = admin.get(add_page(jira)).text

    assert "Connect Jira" in page
    assert 'value="OPS"' in page
    assert not jira.requests


def test_the_connection_test_names_the_account_previews_tickets_and_saves_nothing(admin, jira):
    jira.create("Secret", restricted=True)
    page = admin.post(add_page(jira), {"token": jira.token, "interval_minutes": 5, "test": 1}).text

    assert "Connected as user-3." in page
    assert "Queue &lt;b&gt;stalls" in page
    assert "Secret" not in page
    assert jira.token not in page
    assert not Source.objects.exists()


def test_a_failed_test_says_why(admin, jira):
    values = {"token": "wrong", "interval_minutes": 5, "test": 1}

    assert "refused the token" in admin.post(add_page(jira), values, headers={"HX-Target": "test"}).text


def test_editing_keeps_the_token_and_never_shows_it(admin, jira):
    admin.post(add_page(jira), {"token": jira.token, "interval_minutes": 5})
    connection = Connection.objects.get()
    page = admin.get(add_page(jira), follow=True).text
    admin.post(f"/sources/{connection.pk}/edit", {"name": "Ours", "interval_minutes": 9})

    assert "already connected" in page
    assert jira.token not in page
    assert connection.token not in page
    assert (current(connection).token, current(connection).source.name) == (connection.token, "Ours")


def test_everyone_sees_connected_and_imported_sources_with_their_last_error(viewer, jira):
    list(store([Document(key="7", title="Old", origin="https://bugs.example.org", tracker=Tracker.BUGZILLA)]))
    sync(connect(jira, token="wrong"))
    page = viewer.get("/sources").text

    assert all(
        words in page for words in ("bugs.example.org", "1 ticket<", "Sync failed", "refused the token")
    )
    assert "Remove" not in page


def test_progress_shows_the_time_left(viewer, jira):
    connection, now = connect(jira), timezone.now()
    Connection.objects.update(run_started=now - timedelta(minutes=40), run_read=2)
    for number in range(4):
        connection.tickets.create(native_id=number, updated=now, survey_number=1, due=now)
    page = viewer.get("/sources", headers={"HX-Target": "sources"}).text

    assert "2 of 6 read, about 1 h 20 min left" in page
    assert "every 2s" in page


@pytest.mark.parametrize("action", ["add", "{}/edit", "{}/sync", "{}/pause", "{}/remove"])
def test_only_an_admin_changes_sources(editor, jira, action):
    assert editor.post(f"/sources/{action.format(connect(jira).pk)}").status_code == 403


@pytest.mark.django_db(transaction=True)
def test_an_admin_syncs_pauses_and_removes_after_confirming(admin, jira, eager_tasks):
    connection = connect(jira)
    jira.create(age=0)
    admin.post(f"/sources/{connection.pk}/sync")
    admin.post(f"/sources/{connection.pk}/pause", {"pause": ""})
    assert current(connection).paused
    assert "its 2 incidents" in admin.get(f"/sources/{connection.pk}/remove").text

    admin.post(f"/sources/{connection.pk}/remove")
    assert not Source.objects.exists()
    assert not Incident.with_withdrawn.exists()


def test_an_import_is_not_listed_once_its_tickets_have_joined_their_tracker(viewer):
    add(ticket("OPS-1", "Queue stalls", origin="", tracker=Tracker.JIRA))
    assert "Imported from Jira" in viewer.get("/sources").text

    add(ticket("OPS-1", "Queue stalls", tracker=Tracker.JIRA))
    assert "Imported from Jira" not in viewer.get("/sources").text


def test_an_old_error_does_not_show_after_a_new_token(admin, jira):
    sync(connect(jira, token="wrong"))
    connect(jira)

    assert "refused" not in admin.get("/sources").text


def test_only_an_admin_is_offered_the_upload_page(admin, editor):
    assert ["Upload files" in user.get("/sources").text for user in (admin, editor)] == [True, False]


def test_adding_a_source_asks_who_may_quote_it(admin, jira):
    pager, chat = (Destination.objects.create(name=name, kind="webhook") for name in ("Pager", "Chat"))
    assert "Who may quote it" in admin.get(add_page(jira)).text
    admin.post(add_page(jira), {"interval_minutes": 5, "quoted_by": ["Chat"]})
    connect(jira, name="Renamed by a command")

    assert (pager.sources.count(), chat.sources.count()) == (0, 1)
