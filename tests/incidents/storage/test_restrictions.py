from dataclasses import replace
from datetime import timedelta

import pytest

from incidents.documents import DocumentEntry, EntryKind, Tracker
from incidents.models import Entry, Incident, Source
from incidents.storage import Outcome, drop_restricted, reanalyse, store, withdraw
from tests.support.tickets import CREATED, ORIGIN, add, ticket

pytestmark = pytest.mark.django_db

NOTE = DocumentEntry(
    native_id="9",
    kind=EntryKind.COMMENT,
    text="The customer is leaving. Their password=hunter2hunter2 still works.",
    url=f"{ORIGIN}/browse/OPS-1#9",
)
PRIVATE_NOTE = replace(NOTE, private=True)


def copy(day, *comments, **fields):
    return ticket("OPS-1", "Breach", "Public.", *comments, updated=CREATED + timedelta(days=day), **fields)


def mail(day, *comments, **fields):
    return copy(day, *comments, partial=True, native_id="", created=CREATED - timedelta(days=day), **fields)


def outcome(document, **options):
    return next(store([document], **options))


def texts():
    return list(Entry.objects.values_list("text", flat=True))


@pytest.fixture
def opted_in():
    return Source.objects.create(origin=ORIGIN, name="Tracker", include_restricted=True)


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("day", [1, 2, 3])
class TestAnyCopyRestricts:
    def test_a_ticket(self, partial, day):
        add(copy(2))
        assert outcome(copy(day, restricted=True, partial=partial)) == Outcome.WITHHELD
        assert texts() == []

    def test_a_ticket_that_its_source_keeps(self, opted_in, partial, day):
        add(copy(2), copy(day, restricted=True, partial=partial), mail(9, "News."))
        assert Incident.objects.get().restricted

    def test_a_comment(self, partial, day):
        add(copy(2, NOTE), copy(day, PRIVATE_NOTE, partial=partial))
        assert texts() == ["Public."]

    def test_a_comment_that_its_source_keeps(self, opted_in, partial, day):
        add(copy(2, NOTE), copy(day, PRIVATE_NOTE, partial=partial), mail(9, replace(NOTE, text="Edited.")))
        assert Entry.objects.get(native_id="9").private
        assert Incident.objects.get().is_confidential


def test_only_its_identity_is_kept_of_a_withheld_ticket():
    assert outcome(copy(2, NOTE, restricted=True, tags=("Lawsuit",))) == Outcome.WITHHELD
    row = str(Incident.with_withdrawn.values().get())
    assert not any(word in row for word in ("Breach", "Public", "customer", "Lawsuit"))
    assert not Incident.objects.exists()


@pytest.mark.parametrize(
    "later",
    [mail(9), mail(9, origin=""), copy(2), copy(1), replace(copy(9), updated=None)],
    ids=["mail", "mail without origin", "same moment", "older", "undated"],
)
def test_what_was_withheld_stays_so(later):
    outcome(copy(2, restricted=True))
    assert outcome(later) == Outcome.WITHHELD
    assert texts() == []


def test_a_restriction_without_an_origin_holds_for_a_copy_that_has_one():
    outcome(mail(2, origin="", restricted=True))
    assert outcome(mail(3)) == Outcome.WITHHELD


def test_a_namesake_in_another_tracker_is_not_withheld():
    outcome(copy(2, restricted=True))
    assert outcome(mail(3, origin="https://other.example.org")) == Outcome.NEW
    assert outcome(replace(mail(3, origin="", tracker=Tracker.OTHER), title="Another")) == Outcome.NEW


def test_mail_does_not_bring_back_a_ticket_that_was_hidden_from_the_sync():
    withdraw([add(copy(2))])
    assert outcome(mail(9000)) == Outcome.WITHHELD


def test_a_newer_whole_copy_lifts_a_restriction():
    outcome(copy(2, restricted=True))
    outcome(mail(4, restricted=True))
    assert [outcome(copy(3)), outcome(copy(5))] == [Outcome.WITHHELD, Outcome.NEW]


def test_where_there_is_a_sync_only_that_lifts_it():
    outcome(copy(2, restricted=True), live=True)
    Source.objects.update(last_synced=CREATED)
    assert [outcome(copy(5)), outcome(copy(2), live=True)] == [Outcome.WITHHELD, Outcome.NEW]


@pytest.mark.parametrize("include", [False, True])
@pytest.mark.parametrize("wrong", [mail(1, restricted=True), mail(1, PRIVATE_NOTE)])
def test_a_sync_that_finds_no_change_still_lifts_what_old_mail_restricted(include, wrong):
    Source.objects.create(origin=ORIGIN, name="Tracker", include_restricted=include)
    for document, live in ((copy(2, NOTE), True), (wrong, False), (copy(2, NOTE), True)):
        outcome(document, live=live)
    assert len(texts()) == 2
    assert not Incident.objects.get().is_confidential


@pytest.mark.parametrize(
    "again",
    [
        replace(NOTE, text="Edited.", url=""),
        replace(NOTE, native_id="mail", text="Edited."),
        replace(NOTE, native_id="mail", text=NOTE.text.replace(" is ", "\nis "), url=""),
    ],
    ids=["id", "link", "letters"],
)
def test_a_private_comment_is_recognised_in_a_copy_that_does_not_mark_it(again):
    incident = add(copy(2, PRIVATE_NOTE))
    outcome(copy(3), live=True)  # by an account that does not see it
    reanalyse([incident])
    outcome(mail(4, again, replace(NOTE, native_id="10", text="News.", url="")))
    assert texts() == ["Public.", "News."]


def test_a_private_comment_does_not_make_every_import_a_change():
    assert [outcome(copy(2, PRIVATE_NOTE)) for _ in range(2)] == [Outcome.NEW, Outcome.UNCHANGED]


def test_opting_in_admits_a_withheld_ticket_as_restricted():
    outcome(copy(2, restricted=True))
    Source.objects.update(include_restricted=True)
    assert add(mail(3)).restricted


def test_opting_out_remembers_what_an_earlier_release_kept_no_marks_of(opted_in):
    add(copy(2, PRIVATE_NOTE))
    Incident.objects.update(private_marks=[])
    drop_restricted(opted_in)
    Source.objects.update(include_restricted=False)
    outcome(mail(3, NOTE))
    assert texts() == ["Public."]
