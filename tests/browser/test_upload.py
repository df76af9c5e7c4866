from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from incidents.models import Incident
from ingest.files.models import Upload
from ingest.files.uploads import import_next_step
from tests.browser.checks import faults
from tests.support.exports import JIRA_CSV


def finish_upload():
    while import_next_step(Upload.objects.first().pk):
        pass


def test_an_upload_shows_its_result_without_a_reload(page, log_in, admin, tmp_path):
    (tmp_path / "bugs.csv").write_text(f"{JIRA_CSV},MQ-3\n")
    log_in(admin)
    page.goto("/upload")

    page.get_by_label("Files").set_input_files(tmp_path / "bugs.csv")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Waiting")).to_be_visible()
    finish_upload()

    expect(page.get_by_text("bugs.csv:5: the row has no summary")).to_be_visible()
    assert faults(page) == []


def test_an_upload_is_removed_after_a_question(page, log_in, admin):
    for name in ("Stall.md", "Mistake.md"):
        admin.post("/upload", {"exports": SimpleUploadedFile(name, b"Prune.")})
        finish_upload()
    log_in(admin)
    page.goto("/upload")
    assert faults(page) == []

    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Remove Mistake.md").click()

    expect(page.get_by_text("Removed Mistake.md and its 1 incident.")).to_be_visible()
    assert Incident.objects.get().key == "Stall"
