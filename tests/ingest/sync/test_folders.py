import shutil

import pytest

from incidents.models import Incident
from ingest.sources.status import SourceStatus, sources_with_counts
from ingest.sync import runner
from tests.ingest.standins.syncing import step, sync, titles
from tests.support.connections import save_connection


@pytest.fixture
def folder(db, tmp_path):
    folder = tmp_path / "run books"
    (folder / "db").mkdir(parents=True)
    (folder / "DiskFull.md").write_text("# Disk full\n\n## Fix\n\nDelete old logs.")
    (folder / "db/Lag.md").write_text("# Replica lag\n\nRestart the replica.")
    (folder / "export.jsonl").write_text('{"key": "X-1", "title": "Not a document"}')
    return folder


@pytest.fixture
def connection(folder):
    return sync(save_connection({"url": folder, "link_base": "https://git.example.org/docs"}))


def test_documents_link_to_where_people_read_them(connection):
    assert titles() == {"Disk full", "Replica lag"}
    assert Incident.objects.get(key="Lag").url == "https://git.example.org/docs/db/Lag.md"


def test_the_schedule_finds_edits_and_withdraws_deleted_and_emptied_files(folder, connection, clock):
    (folder / "DiskFull.md").unlink()
    (folder / "db/Lag.md").write_text("")
    (folder / "New.md").write_text("# New\n\nText.")
    clock.shift(301)
    step(connection)

    assert titles() == {"New"}


@pytest.mark.parametrize(("mount_point_stays", "words"), [(True, "Is it mounted?"), (False, "Cannot read")])
def test_an_unmounted_folder_withdraws_nothing(folder, connection, mount_point_stays, words):
    shutil.rmtree(folder)
    if mount_point_stays:
        folder.mkdir()

    assert words in sync(connection).source.sync_error
    assert len(titles()) == 2


def test_a_file_that_cannot_be_read_is_named_and_keeps_its_last_text(folder, connection):
    (folder / "DiskFull.md").write_bytes(b"\x1f\x8b\x08 damaged")
    sync(connection)

    assert "Disk full" in titles()
    assert SourceStatus(sources_with_counts().get()).problems[0].startswith("DiskFull.md: ")


def test_a_large_folder_is_read_in_several_steps(folder, monkeypatch):
    monkeypatch.setattr(runner, "STEP_SECONDS", 0)
    for number in range(40):
        (folder / f"{number}.md").write_text(f"Runbook {number}")
    connection = step(save_connection({"url": folder}))
    assert 0 < Incident.objects.count() < 42

    sync(connection)
    assert Incident.objects.count() == 42


def test_every_document_format_is_read(folder):
    (folder / "Faq.html").write_text("<h1>Questions</h1><p>Why is it slow?</p>")
    (folder / "Quota.rst").write_text("Over quota\n==========\n\nAsk for more.\n")
    (folder / "Dns.adoc").write_text("= Names fail\n\nRestart the resolver.\n")
    sync(save_connection({"url": folder}))

    assert titles() == {"Disk full", "Replica lag", "Questions", "Over quota", "Names fail"}


def test_a_source_can_say_that_all_its_documents_are_postmortems(folder, connection, clock):
    clock.shift(10)
    sync(connection)
    sync(save_connection({"url": folder, "postmortems": True}))

    assert set(Incident.objects.values_list("type", flat=True)) == {"postmortem"}


def test_a_file_that_has_not_changed_is_not_read_again(folder, connection, clock):
    clock.shift(10)
    sync(connection)
    (folder / "DiskFull.md").write_text("# Disk still full\n\nBuy disks.")

    assert sync(connection).run_read == 1
    assert titles() == {"Disk still full", "Replica lag"}
