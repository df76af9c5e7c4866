import pytest
from hypothesis import given
from hypothesis import strategies as st

from incidents.documents import Status, TicketType
from ingest.files.api import TicketSerializer
from ingest.files.own_format import to_document
from ingest.records import InvalidRecord
from tests.support.exports import json_values, texts

TICKET = {"key": "MQ-1", "title": "Queue stalls"}
OPTIONAL = sorted(TicketSerializer().fields.keys() - TICKET.keys())


def test_every_optional_field_may_be_null():
    assert to_document(TICKET | dict.fromkeys(OPTIONAL)) == to_document(TICKET)


@pytest.mark.parametrize("name", OPTIONAL)
def test_every_field_in_the_schema_is_read(name):
    with pytest.raises(InvalidRecord, match=name):
        to_document(TICKET | {name: "yes" if name == "restricted" else True})


def test_the_tracker_names_the_markup():
    converted = {
        tracker: texts(to_document(TICKET | {"tracker": tracker, "description": "*a* **b**"}))[0]
        for tracker in ("jira", "phabricator", "markdown", "unheard-of")
    }
    assert converted == {
        "jira": "a **b**",
        "phabricator": "*a* b",
        "markdown": "a b",
        "unheard-of": "*a* **b**",
    }


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://example.org/jira/browse/MQ-1", "https://example.org/jira"),
        ("https://example.org/team/issues/MQ-1/queue-stalls", "https://example.org/team/issues"),
        ("https://example.org/view?ticket=1", "https://example.org"),
    ],
)
def test_the_origin_is_taken_from_the_url(url, origin):
    assert to_document(TICKET | {"url": url}).origin == origin


def test_a_comment_keeps_its_id_when_an_earlier_one_is_removed_or_it_is_edited():
    first, second = ({"author": "user-1", "body": "a", "created": f"2025-03-1{day}"} for day in (4, 5))
    before = to_document(TICKET | {"comments": [first, second]})
    after = to_document(TICKET | {"comments": [second | {"body": "b"}]})
    assert before.entries[1].native_id == after.entries[0].native_id


def test_type_and_status():
    document = to_document(TICKET | {"type": "Runbook", "duplicate_of": 7})
    assert (document.type, document.status, document.duplicate_of) == (
        TicketType.RUNBOOK,
        Status.DUPLICATE,
        "7",
    )


@pytest.mark.parametrize(
    "change",
    [
        {"title": " "},
        {"status": "closed"},
        {"url": "javascript:x()"},
        {"created": "soon"},
        {"comments": [{"text": "a"}]},
    ],
)
def test_a_bad_value_is_refused_by_the_name_of_its_field(change):
    with pytest.raises(InvalidRecord, match=next(iter(change))):
        to_document(TICKET | change)


@given(st.dictionaries(st.sampled_from(OPTIONAL), json_values, max_size=3))
def test_any_values_give_a_document_or_a_refusal(fields):
    try:
        document = to_document(TICKET | fields)
    except InvalidRecord:
        return
    assert document.key == "MQ-1"
