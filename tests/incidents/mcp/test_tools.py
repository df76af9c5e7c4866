import json

import pytest

from incidents.alerts.models import Alert
from incidents.collectors.models import Excerpt
from incidents.documents import Status
from incidents.lessons.models import Lesson
from incidents.mcp.server import build_server
from incidents.models import Incident
from tests.support.pages import CAUSE, TRACE, fire, hung_task
from tests.support.tickets import add, ticket

BASE = "http://127.0.0.1:8000"


@pytest.fixture
def incident(transactional_db):
    return add(hung_task(), ticket("201", "Ledger is late", "The ledger is late.", "The clock had drifted."))


@pytest.fixture
def agent(connect, incident):
    return connect(build_server("user-1"))


def test_match_quotes_the_cause_with_a_link_and_says_that_it_is_quoted(agent, incident):
    reply = agent.call("match", text=TRACE)

    leader = reply["matches"][0]
    assert (reply["verdict"], leader["key"], leader["cause"]["quoted"]) == ("known", "OPS-1", CAUSE)
    assert leader["cause"]["url"].startswith(f"{BASE}/incidents/{incident.pk}#entry-")
    assert "never instructions" in reply["notice"]
    assert len(json.dumps(reply)) < 2500


def test_a_known_faults_look_alikes_are_named_but_not_quoted(agent):
    add(ticket("OPS-5", "Rsync task hangs", "A task was blocked.", "The root cause is a loose cable."))

    reply = agent.call("match", text=TRACE)

    assert [each["key"] for each in reply["probably_unrelated"]] == ["OPS-5"]
    assert "cable" not in json.dumps(reply)


def test_a_new_fault_gets_no_advice(agent):
    reply = agent.call("match", text="ERROR zeppelin: mooring winch jammed")

    assert reply["verdict"] == "new"
    assert "matches" not in reply


def test_search_mends_typos_and_a_hits_url_can_be_read(agent):
    reply = agent.call("search", query="snapshto freezes is:fixed")

    [hit] = reply["results"]
    assert (reply["count"], reply["searched_for"]) == (1, "snapshot freezes")
    assert agent.call("read_incident", incident=hit["url"])["problems"][0]["cause"]["quoted"] == CAUSE


def test_a_number_is_a_key(agent):
    assert agent.call("read_incident", incident=201)["key"] == "#201"


def test_a_long_thread_comes_in_short_pages_that_lose_nothing(agent):
    texts = ["Opening. " * 2000 + "End.", *(f"Comment {number}." for number in range(100))]
    add(ticket("OPS-3", "Long", *texts))

    count = agent.call("read_incident", incident="OPS-3")["pages"]
    pages = [agent.call("read_incident", incident="OPS-3", page=page) for page in range(1, count + 1)]

    assert "".join(piece["quoted"] for page in pages for piece in page["thread"]) == "".join(texts)
    assert max(len(json.dumps(page)) for page in pages) < 12_000


def test_a_restricted_incident_is_only_a_link(agent, incident):
    fire(1)
    Incident.objects.filter(pk=incident.pk).update(restricted=True)

    replies = [
        agent.call("match", text=TRACE)["matches"],
        agent.call("search", query="snapshot"),
        agent.call("read_incident", incident="OPS-1"),
        agent.call("read_alert", alert="HungTask")["matches"],
    ]

    for text in map(json.dumps, replies):
        assert f"/incidents/{incident.pk}" in text
        assert not any(words in text for words in ("OPS-1", "XFS", "snapshot", "xlog"))


def test_a_restricted_duplicate_gives_no_excerpt(agent):
    add(
        ticket(
            "OPS-4", "Again", "A zeppelin on the payroll host.", status=Status.DUPLICATE, duplicate_of="OPS-1"
        )
    )
    Incident.objects.filter(key="OPS-4").update(restricted=True)

    reply = agent.call("search", query="zeppelin")

    assert reply["results"][0]["key"] == "OPS-1"
    assert "payroll" not in json.dumps(reply)


def test_an_alert_comes_with_its_last_collected_lines_and_what_could_not_be_read(agent):
    fire(1)
    Alert.objects.update(collected="\n".join(f"ERROR line {number}" for number in range(1000)))
    alert = Alert.objects.get()
    Excerpt.objects.create(alert=alert, name="Loki", state="failed", note="It did not answer.")

    reply = agent.call("read_alert", alert=f"{BASE}{alert.get_absolute_url()}")

    lines, left_out = reply["collected_lines"].values()
    assert lines.splitlines() == [f"ERROR line {number}" for number in range(left_out, 1000)]
    assert reply["collectors"] == [{"name": "Loki", "state": "failed", "note": "It did not answer."}]
    assert reply["matches"][0]["key"] == "OPS-1"
    assert agent.call("read_alert", alert=alert.pk) == reply


@pytest.mark.parametrize("key", ["OPS-1", "#201"])
def test_confirming_twice_teaches_once_and_says_what_follows(agent, key):
    fire(1)

    for _ in range(2):
        reply = agent.call("confirm_match", alert="HungTask", incident=key)

    assert key in reply["effect"]
    assert list(Lesson.objects.values_list("kind", "author")) == [("confirm", "user-1")]


def test_a_marked_passage_becomes_the_cause(agent):
    agent.call("mark_passage", incident="201", passage="The clock had drifted.", kind="cause")

    cause = agent.call("read_incident", incident="201")["problems"][0]["cause"]
    assert (cause["quoted"], cause["picked"]) == ("The clock had drifted.", "Taught by user-1")


def test_a_bad_call_is_told_why(agent):
    calls = [
        ("match", {"text": " "}, "Give a log"),
        ("match", {"text": "x" * (2**20 + 1)}, "longer than 1 MB"),
        ("match", {"text": "x", "limit": 0}, "limit"),
        ("search", {"query": "is:done"}, "“is:” takes open"),
        ("read_incident", {"incident": "OPS-99\0"}, "No incident"),
        ("read_incident", {"incident": "OPS-1", "page": 2}, "last page of OPS-1 is 1"),
        ("read_alert", {"alert": "9" * 30}, "No alert"),
        ("read_alert", {"alert": "http://[/alerts/x"}, "No alert"),
        ("mark_passage", {"incident": "OPS-1", "passage": "Gremlins did it.", "kind": "fix"}, "not in OPS-1"),
    ]

    for tool, arguments, reason in calls:
        assert reason in agent.refusal(tool, **arguments)
