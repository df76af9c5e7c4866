from tests.support.pages import hung_task
from tests.support.tickets import add, ticket

URL = "/api/v1/signatures"


def test_signatures_are_listed_commonest_first_and_filtered(api):
    add(hung_task("OPS-1"), hung_task("OPS-2"), ticket("OPS-3", "Evicted", "The container was OOMKilled."))

    everything = api.get(URL).json()["results"]
    [evicted] = api.get(URL, {"kind": "kubernetes", "text": "oomkilled"}).json()["results"]

    assert (everything[0]["incidents"], everything[-1]["incidents"]) == (2, 1)
    assert api.get(f"{URL}/{evicted['fingerprint']}").json() == evicted
    assert api.get(f"{URL}/0000000000000000").status_code == 404


def test_an_unknown_fingerprint_is_named_as_such(api):
    reply = api.get(f"{URL}/0123")
    assert (reply.status_code, "fingerprint" in reply.json()["detail"]) == (404, True)
