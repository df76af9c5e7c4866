import pytest

from incidents.triage import selection
from tests.support.triage import HEAP_LOG, fire, heap_ticket

pytestmark = pytest.mark.django_db


def listed(client, **filters):
    lines = client.get("/alerts", filters).context["lines"]
    return [(row.alert.name, group and group.count) for group, row in lines]


@pytest.fixture
def alerts():
    heap_ticket()
    fire("CartDown", log=HEAP_LOG, minutes_ago=9, pod="cart-0")
    fire("CartDown", log=HEAP_LOG, minutes_ago=8, pod="cart-1")
    fire("QueueLong", namespace="почта", pod='a"b')
    fire("LinkFlap", minutes_ago=60, firing=False, pod="")


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, [("QueueLong", 1), ("CartDown", 2)]),
        ({"status": "over"}, [("LinkFlap", 1)]),
        ({"verdict": "new"}, [("QueueLong", 1)]),
        ({"name": "CartDown"}, [("CartDown", None), ("CartDown", None)]),
        ({"labels": "pod=cart-1"}, [("CartDown", 1)]),
        ({"labels": "workload=cart"}, [("CartDown", 2)]),
        ({"labels": "pod=cart"}, []),
        ({"labels": 'namespace=почта, pod="a\\"b"'}, [("QueueLong", 1)]),
        ({"labels": 'alertname=~"L.*"', "status": "all"}, [("LinkFlap", 1)]),
    ],
)
def test_alerts_are_grouped_by_name_and_filtered(viewer, alerts, filters, expected):
    assert listed(viewer, **filters) == expected


def test_a_filter_that_stops_short_says_so(viewer, alerts, monkeypatch):
    monkeypatch.setattr(selection, "SCAN_LIMIT", 1)
    assert "Label filters read the newest" in viewer.get("/alerts", {"labels": "pod=~cart.*"}).text


def test_bad_matchers_are_explained(viewer):
    assert "Cannot read" in viewer.get("/alerts", {"labels": "nonsense"}).text


def test_the_empty_inbox_tells_no_alerts_from_none_firing(viewer):
    assert "No alert has arrived yet" in viewer.get("/alerts").text
    fire(firing=False)
    assert "Nothing is firing" in viewer.get("/alerts").text
