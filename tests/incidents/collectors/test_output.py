import pytest
from rest_framework.test import APIClient

from incidents.analysis.routine import MAX_NEW_CHARACTERS
from incidents.collectors.api import MAX_OUTPUT_LENGTH
from incidents.collectors.excerpts import MAX_ATTACHED
from seenbefore.accounts.models import ApiToken
from tests.support.alerts import CPUSET_ERROR, cpuset_ticket, fire, unexplained
from tests.support.tickets import add


@pytest.fixture
def url(db):
    add(cpuset_ticket())
    return f"/api/v1/alerts/{fire(unexplained()).pk}/output"


def verdict(api, url):
    return api.get(url.removesuffix("/output")).json()["verdict"]


def test_a_script_attaches_evidence_and_may_repeat_itself(api, url):
    for _ in range(2):
        reply = api.post(url, {"text": f"{CPUSET_ERROR}\npassword=Tr0ub4dor3\x00", "name": "dmesg"})

    assert (reply.status_code, verdict(api, url)) == (200, "known")
    assert api.get(url).json() == [reply.json()]
    assert "Tr0ub4dor" not in reply.text


def test_a_long_plain_text_keeps_its_error(api, url):
    text = "\n".join([CPUSET_ERROR, *(f"[info] served page {number}" for number in range(20_000))])
    reply = api.post(f"{url}?name=journal", text.encode() + b"\xff", content_type="text/plain")

    assert (reply.json()["name"], verdict(api, url)) == ("journal", "known")
    assert len(reply.text) < MAX_NEW_CHARACTERS


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_plain_text_is_decoded_as_a_file_would_be(api, url, encoding):
    line = "error: the size of the volume “Größe” could not be read"
    reply = api.post(url, line.encode(encoding), content_type="text/plain")

    assert [row["text"] for row in reply.json()["new_lines"]] == [line]


@pytest.mark.parametrize(
    ("body", "status"),
    [({}, 400), ({"text": " "}, 400), ([], 400), ({"text": "x" * (MAX_OUTPUT_LENGTH + 1)}, 413)],
)
def test_unusable_output_is_refused(api, url, body, status):
    assert api.post(url, body).status_code == status
    assert api.get(url).json() == []


def test_an_alert_takes_only_so_many_names(api, url):
    replies = [api.post(url, {"text": "fine", "name": f"n{number}"}) for number in range(MAX_ATTACHED + 1)]

    assert (replies[-1].status_code, len(api.get(url).json())) == (400, MAX_ATTACHED)


@pytest.mark.parametrize(
    ("scope", "statuses"), [("read", (403, 200)), ("alerts", (200, 403)), ("write", (200, 403))]
)
def test_attaching_and_reading_need_their_scopes(url, scope, statuses):
    client = APIClient(headers={"Authorization": f"Bearer {ApiToken.issue('script', [scope])}"})

    assert (client.post(url, {"text": "fine"}).status_code, client.get(url).status_code) == statuses
