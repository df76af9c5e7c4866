import json
import re
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st

from incidents.alerts.models import Alert
from incidents.lessons import teaching
from incidents.triage import coverage
from incidents.triage.coverage import NoAlertList, from_alertmanager, from_rules_file
from seenbefore.accounts.models import ApiToken
from tests.support.alertmanager import add_alert, alertmanager, write_config
from tests.support.runbooks import runbook
from tests.support.services import in_background
from tests.support.tickets import add
from tests.support.triage import heap_ticket

RULES = b"""
groups:
  - name: shop
    rules:
      - record: job:up:sum
        expr: sum(up)
      - alert: CartHeap
        annotations:
          summary: "Cart {{ $labels.pod }} runs out of heap while loading prices: java.lang.OutOfMemoryError"
      - alert: RelayDown
      - alert: Unheard
"""


@pytest.fixture
def replying():
    """`replying(status, body)` gives the address of a server that answers so."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = server.reply
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(body)

    def reply_with(*reply):
        server.reply = reply
        return f"http://127.0.0.1:{server.server_port}"

    with in_background(HTTPServer(("127.0.0.1", 0), Handler)) as server:
        yield reply_with


def test_the_token_is_shown_once_and_only_sends_alerts(admin, client, settings):
    reply = admin.post("/welcome/token")
    token = re.search(r"sb_[\w-]{40,}", reply.text)[0]
    assert f"{settings.BASE_URL}/api/v1/webhooks/alertmanager" in reply.text
    assert "no-store" in reply["Cache-Control"]
    assert ApiToken.objects.get().scopes == ["alerts"]

    body = {
        "alerts": [{"status": "firing", "labels": {"alertname": "A"}, "startsAt": "2026-03-02T09:00:00Z"}]
    }
    client.post(
        "/api/v1/webhooks/alertmanager",
        body,
        "application/json",
        headers={"Authorization": f"Bearer {token}"},
    )
    page = admin.get("/welcome").text
    assert token not in page
    assert "Last alert" in page


@pytest.mark.parametrize("path", ["/welcome/token", "/welcome/preview"])
def test_an_editor_can_neither_make_a_token_nor_fetch_an_address(editor, path):
    assert editor.post(path).status_code == 403


@pytest.mark.parametrize("role", ["viewer", "editor", "admin"])
def test_every_link_of_the_first_run_page_opens_for_whoever_sees_it(request, role):
    client = request.getfixturevalue(role)
    content = client.get("/welcome").text.partition("<main")[2]
    links = set(re.findall(r'<a [^>]*href="(/[^"#]*)', content))

    assert {client.get(link).status_code for link in links} == {200}
    assert links >= {"/upload", "/collectors", "/tokens"} if role == "admin" else "/digests" in links


def test_a_reload_makes_no_second_token(admin):
    for _ in range(2):
        admin.post("/welcome/token", {"csrfmiddlewaretoken": "of-one-page"})
    assert ApiToken.objects.count() == 1


def test_the_test_alert_shows_a_real_answer_and_is_no_gap(editor):
    assert "No ticket explains this" in editor.post("/welcome/test-alert", follow=True).text
    assert editor.get("/gaps").context["unexplained"]["total"] == 0
    heap_ticket()
    page = editor.post("/welcome/test-alert", follow=True).text
    assert "Decided by" in page
    assert "loads every currency" in page


def test_a_rules_file_shows_which_alerts_have_history_and_stores_nothing(admin):
    teaching.pin("alertname=CartHeap", "", heap_ticket(), "user-1")
    add(replace(runbook(("Mitigation", "Restart the relay.")), key="RelayDown"))
    reply = admin.post("/welcome/preview", {"rules": SimpleUploadedFile("rules.yml", RULES)})

    assert reply.context["coverage"].tally == {"explained": 1, "runbook": 1, "nothing": 1}
    assert "2 of 3 alerts are unexplained" in reply.text
    assert not Alert.objects.exists()


def test_prometheus_rule_resources_are_read():
    resource = {"spec": {"groups": [{"rules": [{"alert": "A", "labels": {"team": "db"}}]}]}}
    [alert] = from_rules_file(json.dumps({"items": [resource]}).encode())
    assert alert.query().labels == {"alertname": "A", "team": "db"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"a: b\nc: [", "not valid YAML at line 2"),
        (b"\xff\x00", "not valid YAML"),
        (b"groups: 3", "no alerting rules"),
        (b"- " * 5000, "nested too deeply"),
        (b"#" * (2**20 + 1), "larger than 1 MB"),
    ],
    ids=["syntax", "binary", "shape", "depth", "size"],
)
def test_a_bad_rules_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(NoAlertList, match=cause):
        from_rules_file(content)


KEYS = st.sampled_from(["groups", "rules", "spec", "items", "alert", "labels", "annotations"])


@given(st.recursive(st.text(), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=12))
def test_a_rule_of_any_shape_leaves_the_others_readable(rule):
    alerts = from_rules_file(json.dumps({"rules": [{"alert": "A"}, rule]}).encode())
    assert [alert.query().alert_name for alert in alerts][:1] == ["A"]


def test_a_real_alertmanager_lists_one_alert_of_each_name(tmp_path):
    config = write_config(tmp_path, {"route": {"receiver": "none"}, "receivers": [{"name": "none"}]})
    with alertmanager(config) as url:
        for pod in "ab":
            add_alert(url, "alertname=CartDown", f"pod={pod}")
        assert [alert.name for alert in from_alertmanager(f"{url}/#/alerts")] == ["CartDown"]


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (302, b"", "status 302"),
        (200, b"<html>private</html>", "did not answer like an Alertmanager"),
        (200, b"[]", "No alert is firing"),
        (200, b" " * 101, "The reply is larger"),
    ],
)
def test_any_other_reply_is_refused_without_being_shown(replying, monkeypatch, status, body, cause):
    monkeypatch.setattr(coverage, "MAX_REPLY_BYTES", 100)
    with pytest.raises(NoAlertList, match=cause) as refusal:
        from_alertmanager(replying(status, body))
    assert "private" not in str(refusal.value)


def test_the_route_says_when_only_this_machine_can_reach_its_address(admin, settings):
    settings.BASE_URL = "http://127.0.0.1:8000"
    assert "works only on this machine" in admin.get("/welcome").text

    settings.BASE_URL = "https://seenbefore.example.org"
    assert "works only on this machine" not in admin.get("/welcome").text
