import pytest

from incidents.documents import Status
from incidents.models import Occurrence
from tests.support.pages import CAUSE, hung_task, query_count
from tests.support.tickets import ORIGIN, add, ticket

URL = "/api/v1/incidents"


@pytest.fixture
def incident(db):
    return add(hung_task(project="Storage"), ticket("OPS-2", status=Status.DUPLICATE, duplicate_of="OPS-1"))


def test_the_list_is_paged_and_includes_duplicates(api, incident):
    page = api.get(URL, {"page_size": 1, "page": 2}).json()

    assert page["count"] == 2
    assert [(item["key"], item["original"]) for item in page["results"]] == [("OPS-2", incident.pk)]


@pytest.mark.parametrize(
    "wanted",
    [{"key": "ops-1"}, {"key": f"{ORIGIN}/browse/OPS-1"}, {"status": "fixed"}, {"project": "storage"}, {"has_fix": "true"}, {"active_after": "2026-03-02T10:00:00Z"}],
)  # fmt: skip
def test_the_list_is_filtered(api, incident, wanted):
    assert [item["key"] for item in api.get(URL, wanted).json()["results"]] == ["OPS-1"]


def test_the_list_is_filtered_by_signature(api, incident):
    assert api.get(URL, {"signature": Occurrence.objects.first().fingerprint}).json()["count"] == 1


def test_a_finding_points_into_its_entry(api, incident):
    detail = api.get(f"{URL}/{incident.pk}").json()

    [problem] = detail["problems"]
    cause = next(finding for finding in problem["findings"] if finding["kind"] == "cause")
    entry = next(entry for entry in detail["entries"] if entry["id"] == cause["entry"])
    assert entry["text"][cause["start"] : cause["end"]] == cause["text"] == CAUSE
    assert problem["quotes"]["cause"]["text"] == CAUSE
    assert "hung task" in {signature["symptom"] for signature in problem["signatures"]}
    assert len(detail["duplicates"]) == 1


def test_more_incidents_take_no_more_queries(api, incident):
    few = query_count(api, URL)
    add(*(ticket(f"OPS-{number}") for number in range(3, 9)))

    assert query_count(api, URL) == few
