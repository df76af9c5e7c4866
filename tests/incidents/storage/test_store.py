from dataclasses import replace
from datetime import timedelta

import pytest

from incidents.analysis import pipeline
from incidents.documents import DocumentEntry, EntryKind, Status, Tracker
from incidents.models import Entry, Finding, Incident, Occurrence, Problem, Source
from incidents.storage import (
    Outcome,
    drop_restricted,
    load_documents,
    reanalyse,
    remove_incidents,
    remove_source,
    store,
    withdraw,
)
from incidents.storage.plan import plan_batch
from incidents.storage.writer import Overtaken, analyse_and_write
from tests.support.tickets import CREATED, ORIGIN, add, ticket

pytestmark = pytest.mark.django_db

LATER = CREATED + timedelta(days=1)
PRIVATE = DocumentEntry(native_id="9", kind=EntryKind.COMMENT, text="The customer is leaving.", private=True)


def outcomes(*documents, **options):
    return list(store(documents, **options))


def texts():
    return list(Entry.objects.values_list("text", flat=True))


def test_a_stored_document_reads_back_the_same():
    document = ticket("OPS-1", "Down", "It fell over.", "Restarted it.", tags=("db",), fix_versions=("1.2",))
    assert load_documents([add(document)]) == [document]


def test_storing_twice_changes_nothing():
    assert outcomes(ticket()) == [Outcome.NEW]
    before = Incident.objects.get().stored
    assert outcomes(ticket()) == [Outcome.UNCHANGED]
    assert Incident.objects.get().stored == before


def test_an_edit_keeps_the_ids_that_others_point_at():
    add(ticket("OPS-1", "Down", "First.", "Kept.", "Removed."))
    problem, kept = Problem.objects.get().pk, Entry.objects.get(text="Kept.").pk

    assert outcomes(ticket("OPS-1", "Down", "Edited.", "Kept.")) == [Outcome.CHANGED]

    assert texts() == ["Edited.", "Kept."]
    assert (Problem.objects.get().pk, Entry.objects.get(text="Kept.").pk) == (problem, kept)


def test_two_copies_in_one_batch_are_one_incident():
    assert outcomes(ticket(title="One"), ticket(title="Two")) == [Outcome.NEW, Outcome.CHANGED]
    assert Incident.objects.get().title == "Two"


def test_worker_processes_store_the_same_as_one():
    documents = [ticket(f"OPS-{number % 280}", f"Fault {number}") for number in range(300)]
    assert outcomes(*documents, workers=2) == [Outcome.NEW] * 280 + [Outcome.CHANGED] * 20
    assert Incident.objects.get(key="OPS-5").title == "Fault 285"


def test_secrets_are_masked_before_they_are_stored():
    add(ticket(description="It uses postgres://app:hunter2hunter2@db.example.org/shop\0"))
    assert "hunter2" not in texts()[0]
    assert "db.example.org" in texts()[0]


def test_only_links_to_the_web_are_kept():
    assert add(ticket(url="javascript:alert(1)")).url == ""


def test_overlong_keys_stay_distinct():
    assert outcomes(ticket("K" * 900 + "1"), ticket("K" * 900 + "2")) == [Outcome.NEW, Outcome.NEW]


@pytest.mark.parametrize("exported", [CREATED, LATER])
def test_an_export_that_is_no_newer_does_not_undo_a_sync(exported):
    add(ticket(title="Newer", updated=LATER))
    assert outcomes(ticket(title="Older", updated=exported)) == [Outcome.UNCHANGED]
    assert Incident.objects.get().title == "Newer"


def test_a_writer_that_was_overtaken_writes_nothing():
    add(ticket(title="First"))
    plan = plan_batch([ticket(title="Slow")], live=False)
    add(ticket(title="Quick"))
    with pytest.raises(Overtaken):
        analyse_and_write(plan.writes)
    assert Incident.objects.get().title == "Quick"


class TestIdentity:
    def test_two_installations_can_have_the_same_key(self):
        add(ticket("10089"), ticket("10089", origin="https://other.example.org"))
        assert Incident.objects.count() == 2

    def test_a_moved_ticket_is_still_found_by_its_old_key(self):
        add(ticket("OPS-1", native_id="77"), ticket("DB-4", native_id="77"))
        add(ticket("OPS-1", "Down", "", "By mail.", native_id="", partial=True))
        assert Incident.objects.get().key == "DB-4"
        assert "By mail." in texts()

    @pytest.mark.parametrize("order", [1, -1])
    def test_an_export_with_no_origin_and_a_sync_are_one_incident(self, order):
        for document in [ticket(origin="", native_id=""), ticket(native_id="77")][::order]:
            add(document)
        incident = Incident.objects.get()
        assert (incident.source.origin, incident.native_id) == (ORIGIN, "77")

    def test_a_shared_number_alone_does_not_join_two_bugs(self):
        bug = {"tracker": Tracker.BUGZILLA}
        add(ticket("10089", "One fault", origin="", **bug), ticket("10089", "Another", created=LATER, **bug))
        assert Incident.objects.count() == 2


class TestPartialCopies:
    def mail(self, text):
        comment = DocumentEntry(native_id="mail", kind=EntryKind.COMMENT, text=text, created=LATER)
        return ticket(native_id="", partial=True, status=Status.OPEN, updated=LATER, entries=(comment,))

    def test_it_adds_and_never_removes(self):
        whole = ticket("OPS-1", "Database is down", "Description.", "Comment.", updated=CREATED)
        assert outcomes(whole, self.mail("News.")) == [Outcome.NEW, Outcome.CHANGED]
        assert outcomes(whole, self.mail("News.")) == [Outcome.UNCHANGED] * 2
        assert texts() == ["Description.", "Comment.", "News."]
        assert Incident.objects.get().status == Status.FIXED

    def test_a_rewrapped_comment_is_not_added_again(self):
        add(ticket("OPS-1", "Down", "Description.", "One `long` line."), self.mail("One long\nline."))
        assert texts() == ["Description.", "One `long` line."]

    @pytest.mark.parametrize("order", [1, -1])
    @pytest.mark.parametrize(
        "copies",
        [
            ("See the runbook (https://wiki.example.org/disk).", "See the runbook."),
            ("Log in F6 <https://phorge.example.org/F6>", "Log in F6"),
            ("## Steps\n\n1. Stop it\n2. **Prune**\n\n> - why?", "Steps\nStop it\nPrune\n• why?"),
            ("```sh\ndf -h\n```\n\n| host | use |\n|---|---|\n| db7 | 99% |", "df -h\nhost\tuse\ndb7\t99%"),
        ],
    )
    def test_a_comment_from_a_page_and_from_mail_is_one(self, copies, order):
        first, second = copies[::order]
        add(ticket("OPS-1", "Down", "Description.", first), self.mail(second))
        assert texts() == ["Description.", first]

    @pytest.mark.parametrize(
        ("first", "second"),
        [
            ("Fixed here (https://git.example.org/1)", "Fixed here (https://git.example.org/2)"),
            ("Set retention.ms=-1", "Set retention.ms=1"),
            ("-1", "1"),
        ],
    )
    def test_comments_that_differ_in_a_link_or_a_sign_are_two(self, first, second):
        add(ticket("OPS-1", "Down", "Description.", first), self.mail(second))
        assert texts() == ["Description.", first, second]

    def test_an_older_whole_copy_fills_in_what_mail_lacked(self):
        add(
            self.mail("News."),
            ticket("OPS-1", "Database is down", "Description.", "Comment.", updated=CREATED),
        )
        assert texts() == ["Description.", "Comment.", "News."]


class TestDuplicates:
    def originals(self):
        return dict(Incident.objects.values_list("key", "original__key"))

    @pytest.mark.parametrize("keys", ["ABC", "CBA", "ACB", "BAC"])
    def test_a_chain_resolves_in_any_order(self, keys):
        for key in keys:
            add(ticket(key, duplicate_of={"A": "B", "B": "C"}.get(key, "")))
        assert self.originals() == {"A": "C", "B": "C", "C": None}

    def test_a_cycle_has_one_original(self):
        add(ticket("A", duplicate_of="B"), ticket("B", duplicate_of="A"), ticket("C", duplicate_of="C"))
        assert self.originals() == {"A": None, "B": "A", "C": None}

    def test_a_chain_that_is_cut_ends_earlier(self):
        add(
            ticket("A", duplicate_of="B"),
            ticket("B", duplicate_of="C"),
            ticket("C", duplicate_of="D"),
            ticket("D"),
        )
        add(ticket("C"))
        assert self.originals() == {"A": "C", "B": "C", "C": None, "D": None}

    def test_the_duplicate_of_a_withdrawn_ticket_stands_alone(self):
        withdraw([add(ticket("B"), ticket("A", duplicate_of="B"))])
        assert self.originals() == {"A": None}


class TestRemoval:
    FAULT = ticket(
        "OPS-1",
        "Full",
        "write /var/x: No space left on device",
        "The root cause is that logs filled the disk.",
    )

    def test_withdrawing_leaves_only_a_tombstone(self):
        incident = add(self.FAULT)
        assert Occurrence.objects.exists()
        withdraw([incident])
        assert not any(model.objects.exists() for model in (Incident, Entry, Problem, Occurrence, Finding))
        assert Incident.with_withdrawn.values_list("pk", "key", "title").get() == (incident.pk, "OPS-1", "")

    def test_only_the_tracker_brings_a_withdrawn_ticket_back(self):
        incident = add(self.FAULT)
        withdraw([incident])
        assert outcomes(self.FAULT) == [Outcome.WITHHELD]
        assert outcomes(self.FAULT, live=True) == [Outcome.NEW]
        assert Incident.objects.get().pk == incident.pk

    def test_a_ticket_that_became_restricted_is_withdrawn(self):
        assert outcomes(self.FAULT, replace(self.FAULT, restricted=True)) == [Outcome.NEW, Outcome.WITHHELD]
        assert texts() == []

    def test_private_comments_stay_out(self):
        add(ticket("OPS-1", "Down", "Public.", PRIVATE))
        assert texts() == ["Public."]

    def test_opting_in_and_out_again(self):
        source = Source.objects.create(origin=ORIGIN, name="Tracker", include_restricted=True)
        add(
            ticket("OPS-1", "Down", "Public.", PRIVATE), ticket("OPS-2", "Breach", "Hidden.", restricted=True)
        )
        assert [incident.is_confidential for incident in Incident.objects.all()] == [True, True]
        drop_restricted(source)
        assert texts() == ["Public."]

    def test_removing_a_source_leaves_the_others(self):
        gone = add(self.FAULT, ticket("OPS-2", "Other", "Stays.", origin="https://other.example.org"))
        remove_source(gone.source)
        assert texts() == ["Stays."]
        assert Source.objects.count() == 1


def test_reanalysis_rebuilds_what_is_derived():
    incident = add(TestRemoval.FAULT)
    before = set(Occurrence.objects.values_list("fingerprint", "problem_id"))
    Occurrence.objects.all().delete()
    reanalyse([incident])
    assert set(Occurrence.objects.values_list("fingerprint", "problem_id")) == before != set()
    assert outcomes(TestRemoval.FAULT) == [Outcome.UNCHANGED]


class TestOneFaultyTicket:
    @pytest.fixture
    def faulty(self, monkeypatch):
        split = pipeline.split_problems
        monkeypatch.setattr(
            pipeline, "split_problems", lambda document: 1 / 0 if document.key == "B" else split(document)
        )

    def test_it_is_reported_and_the_rest_are_stored(self, faulty):
        failed = []
        results = outcomes(*map(ticket, "ABC"), on_error=lambda document, error: failed.append(document.key))
        assert (results, failed) == ([Outcome.NEW, Outcome.FAILED, Outcome.NEW], ["B"])

    def test_it_is_reported_when_worker_processes_meet_it(self):
        documents = [ticket(f"OPS-{number}", tags=(None,) if number == 220 else ()) for number in range(230)]
        results = outcomes(*documents, workers=2, on_error=lambda document, error: None)
        assert (results.index(Outcome.FAILED), Incident.objects.count()) == (220, 229)

    def test_it_does_not_stop_a_rebuild(self, request):
        add(*(replace(TestRemoval.FAULT, key=key, native_id=key) for key in "ABC"))
        Occurrence.objects.all().delete()
        request.getfixturevalue("faulty")
        reanalyse(Incident.objects.all(), skip_failures=True)
        assert set(Occurrence.objects.values_list("problem__incident__key", flat=True)) == {"A", "C"}


class TestRemovingAnImport:
    def test_an_upload_takes_only_what_it_brought(self):
        add(ticket("A"), ticket("D", duplicate_of="B"))
        outcomes(ticket("A", "Edited"), ticket("B"), ticket("C"), upload_id=7)
        outcomes(ticket("C", "Synced"), live=True)
        assert remove_incidents(Incident.objects.filter(upload_id=7)) == 1
        assert dict(Incident.objects.values_list("key", "original")) == dict.fromkeys("ACD")

    def test_the_source_goes_with_its_last_document_and_the_document_can_come_again(self):
        assert add(ticket()).is_imported
        remove_incidents(Incident.objects.all())
        assert not Source.objects.exists()
        assert outcomes(ticket()) == [Outcome.NEW]


def test_a_numeric_key_is_written_as_one():
    assert str(add(ticket("201", "Down"))) == "#201 Down"
