import gzip
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from incidents.models import Incident
from ingest.files import forms, uploads
from ingest.files.models import Upload, UploadChunk
from ingest.files.tasks import LOST_AFTER, sweep_uploads
from tests.support.exports import BUGZILLA_XML, JIRA_CSV, json_lines


def post(client, files, **fields):
    attached = [SimpleUploadedFile(name, content) for name, content in files.items()]
    return client.post("/upload", {"exports": attached, **fields})


@pytest.fixture
def waiting(admin):
    """An upload that no worker has been told about."""
    tickets = [{"key": "A", "title": "a"}, {"key": "B"}, {"key": "C", "title": "c"}]
    post(admin, {"a.jsonl": json_lines(*tickets).encode()})
    return Upload.objects.get()


def test_uploaded_files_are_imported_and_then_dropped(transactional_db, admin, eager_tasks):
    files = {"a.csv.gz": gzip.compress(JIRA_CSV.encode()), "<b>.xml": b"<html>Log in"}
    post(admin, files, origin="https://example.org/", time_zone="Asia/Tokyo")

    page = admin.get("/upload").text
    assert "2 new, 0 changed" in page
    assert "&lt;b&gt;.xml: an HTML page with a login" in page
    incident = Incident.objects.get(key="MQ-1")
    assert (incident.url, incident.created.hour) == ("https://example.org/browse/MQ-1", 5)
    assert not UploadChunk.objects.exists()


def test_the_request_only_keeps_the_file_and_keeps_it_encrypted(waiting):
    assert not Incident.objects.exists()
    assert waiting.chunks.get().sealed.startswith("gAAAA")


def test_steps_add_up_to_one_import(waiting, monkeypatch):
    monkeypatch.setattr(uploads, "STEP_SECONDS", 0)
    monkeypatch.setattr(uploads, "WORK_PER_CATCH_UP", 0)

    assert [uploads.import_next_step(waiting.pk) for _ in range(5)] == [True, True, True, False, False]

    waiting.refresh_from_db()
    assert (waiting.counts, waiting.messages) == ({"new": 2, "refused": 1}, ["a.jsonl:2: “title” is missing"])


def test_an_upload_that_another_worker_holds_is_left_alone(waiting):
    Upload.objects.update(due=uploads.LEASE.end())
    assert not uploads.import_next_step(waiting.pk)
    assert not Incident.objects.exists()


def test_the_sweep_finds_an_upload_whose_task_was_lost(
    waiting, eager_tasks, django_capture_on_commit_callbacks
):
    Upload.objects.update(due=timezone.now() - LOST_AFTER)
    with django_capture_on_commit_callbacks(execute=True):
        sweep_uploads()
    assert Incident.objects.count() == 2


def test_an_upload_that_keeps_killing_its_worker_is_given_up(waiting):
    Upload.objects.update(attempts=uploads.MAX_ATTEMPTS)
    uploads.import_next_step(waiting.pk)

    waiting.refresh_from_db()
    assert (waiting.counts, waiting.due, waiting.chunks.count()) == ({"refused": 1}, None, 0)


def test_a_half_received_upload_is_cleared_away(waiting):
    Upload.objects.update(due=None, created=timezone.now() - timedelta(days=1))
    sweep_uploads()
    assert not UploadChunk.objects.exists()


def test_the_form_explains_what_is_wrong(admin, monkeypatch):
    monkeypatch.setattr(forms, "MAX_UPLOAD", 3)
    reply = post(admin, {"a.md": b"Prune."}, time_zone="Mars")

    assert set(reply.context["form"].errors) == {"exports", "time_zone"}
    assert not Upload.objects.exists()


def test_only_admins_may_upload(editor):
    assert post(editor, {"a.md": b"Prune."}).status_code == 403


@pytest.fixture
def send(admin):
    """Uploads and imports one file, and returns the page."""

    def sent(name, text, **fields):
        post(admin, {name: text.encode()}, **fields)
        while uploads.import_next_step(Upload.objects.first().pk):
            pass
        return admin.get("/upload").text

    return sent


def test_two_readmes_are_both_kept_and_an_edit_replaces_only_its_own(send):
    send("README.md", "Prune the old segments of the broker.")
    send("README.md", "Fail over to the second database.")
    send("README.md", "Prune the old segments of the broker. Then restart.")

    assert {incident.entries.get().text for incident in Incident.objects.all()} == {
        "Prune the old segments of the broker. Then restart.",
        "Fail over to the second database.",
    }


def test_one_upload_is_removed_by_itself_and_can_come_again(send, admin, editor):
    send("a.md", "Prune.")
    page = send("b.md", "Restart.")
    address = f"/upload/{Upload.objects.first().pk}/remove"
    assert address in page
    assert editor.post(address).status_code == 403

    assert "Removed b.md and its 1 incident." in admin.post(address, follow=True).text
    assert admin.post(address).status_code == 302
    assert (Incident.objects.get().key, Upload.objects.get().name) == ("a", "a.md")
    send("b.md", "Restart.")
    assert Incident.objects.count() == 2


def test_an_upload_is_listed_for_as_long_as_it_can_be_removed(send):
    send("a.md", "Prune.")
    send("rules.yml", "groups: []")
    Upload.objects.update(finished=timezone.now() - timedelta(days=90))
    sweep_uploads()
    assert Upload.objects.get().name == "a.md"


@pytest.mark.parametrize(
    ("name", "text", "badge"),
    [("a.csv", "Summary,Issue key\n", "Nothing imported"), ("a.yml", "groups: []", "Refused")],
)
def test_an_upload_that_brought_nothing_is_not_green(send, name, text, badge):
    page = send(name, text)
    assert (f">{badge}<" in page, "badge good" in page, "/remove" in page) == (True, False, False)


def test_a_page_that_takes_the_address_of_another_kind_of_tracker_gets_a_warning(send):
    page = "Bug 7 - Broker stops\nStatus: NEW\nProduct: Broker\nComponent: Storage\n"
    assert "warning" not in send("a.csv", JIRA_CSV, origin="https://jira.example.org")
    assert "it is from Bugzilla, but" in send("bug.txt", page, origin="https://jira.example.org")


def test_a_files_own_origin_wins_over_the_address_in_the_form(send):
    assert "Imported with a warning" in send("a.xml", BUGZILLA_XML, origin="https://jira.example.org")
    assert Incident.objects.get().url == "https://bugs.example.org/show_bug.cgi?id=31"
