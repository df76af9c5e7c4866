import pytest

from incidents.alerts.episodes import receive
from tests.support.alerts import cpuset_ticket, fire, incoming, unexplained
from tests.support.tickets import add


@pytest.fixture
def known(db):
    add(cpuset_ticket())
    alert = fire(incoming())
    receive("grafana", [unexplained(firing=False)])
    return alert


def test_an_alert_is_found_by_fingerprint_with_its_answer(api, known):
    reply = api.get("/api/v1/alerts", {"fingerprint": known.fingerprint}).json()

    [alert] = reply["results"]
    assert (reply["count"], alert["status"], alert["verdict"]) == (1, "firing", "known")
    assert "cpuset.mems" in alert["matches"][0]["cause"]["text"]
    assert api.get(f"/api/v1/alerts/{known.pk}").json() == alert


def test_a_pending_alert_has_no_verdict(api, known):
    [alert] = api.get("/api/v1/alerts?pending=true").json()["results"]

    assert (alert["verdict"], alert["matches"], alert["runbook"], alert["ambiguous"]) == (
        None,
        [],
        None,
        False,
    )


@pytest.mark.parametrize(
    ("query", "count"),
    [
        ("", 2),
        ("status=resolved", 1),
        ("verdict=known", 1),
        ("sender=grafana", 1),
        ("since=2026-04-01T00:00Z", 0),
    ],
)
def test_filters_narrow_the_list(api, known, query, count):
    assert api.get(f"/api/v1/alerts?{query}").json()["count"] == count


@pytest.mark.parametrize(
    "query", ["verdict=certain", "since=soon", "name=%00", "until=0001-01-01T00:00%2B10:00"]
)
def test_a_bad_filter_is_refused(api, query):
    assert api.get(f"/api/v1/alerts?{query}").status_code == 400


def test_the_list_takes_a_constant_number_of_queries(api, known, django_assert_max_num_queries):
    fire(*(incoming(cluster=f"c{number}") for number in range(10)))

    with django_assert_max_num_queries(8):
        assert api.get("/api/v1/alerts").json()["count"] == 12
