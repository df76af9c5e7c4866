from dataclasses import replace

import pytest
import time_machine
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from incidents.alerts import answers
from incidents.alerts.models import Alert, Match
from incidents.alerts.sharing import SharingKeys
from incidents.alerts.upkeep import SETTLING_TIME, refresh_stale_answers
from incidents.analysis.query import Query
from incidents.matching.answer import OtherError
from incidents.matching.matcher import match
from incidents.storage.statistics import refresh_statistics
from tests.support.alerts import CPUSET_ERROR, cpuset_ticket, fire, incoming, unexplained
from tests.support.tickets import add, ticket

pytestmark = pytest.mark.django_db


def add_port_tickets():
    for key, port in (("OPS-1", 5432), ("OPS-2", 6379)):
        add(ticket(key, f"Cannot connect to {port}", f"Clients say: cannot connect to {port}"))


def port_alerts():
    return [
        incoming("Unreachable", f"cannot connect to {port}", instance=f"node-{n}")
        for n, port in enumerate((5432, 6379))
    ]


def leaders():
    return [alert.answer.matches[0].incident.key for alert in Alert.objects.order_by("labels__instance")]


@pytest.mark.parametrize("has_statistics", [False, True])
def test_a_number_that_a_ticket_mentions_keeps_alerts_apart(has_statistics):
    add_port_tickets()
    if has_statistics:
        refresh_statistics()
    fire(*port_alerts())

    assert leaders() == ["OPS-1", "OPS-2"]


def test_new_tickets_part_alerts_that_shared_an_answer():
    fire(*port_alerts())
    assert Match.objects.count() == 1
    add_port_tickets()

    with time_machine.travel(timezone.now() + 2 * SETTLING_TIME):
        refresh_stale_answers()

    assert leaders() == ["OPS-1", "OPS-2"]


def test_ports_keep_alerts_apart_though_no_ticket_mentions_them():
    for port in (5432, 6379):
        fire(incoming("Unreachable", f"cannot connect to port {port}", instance=f"node-{port}"))

    assert Match.objects.count() == 2


def test_alerts_with_one_key_get_one_answer_from_match():
    add_port_tickets()
    add(ticket("OPS-3", "db1007 cannot connect", "Only db1007 and the mail hosts, with error 111."))
    refresh_statistics()
    add(ticket("OPS-4", "Cannot connect to port 9092 from cache-3", "It ends with error 113."))
    keys, seen = SharingKeys(), {}

    @settings(max_examples=150, suppress_health_check=list(HealthCheck))
    @given(
        st.sampled_from(["db1007", "db1008", "db1009", "mail-1", "mail-2", "cache-3", "kiosk-4"]),
        st.sampled_from([5432, 6379, 9092, 8081, 8082]),
        st.sampled_from(["111", "113", "97", "98", "0.5"]),
    )
    def check(host, port, code):
        summary = f"{host} cannot connect to port {port}, error {code}"
        query = Query.from_alert({"alertname": "Unreachable", "instance": host}, {"summary": summary})
        answer = match(query)
        outcome = (answer.verdict, [(found.incident.key, found.confidence) for found in answer.matches])
        assert seen.setdefault(keys.of(query), (outcome, set()))[0] == outcome
        seen[keys.of(query)][1].add(summary)

    check()
    assert any(len(summaries) > 1 for _, summaries in seen.values())


def test_a_match_holds_no_log_line_and_an_alert_shows_only_its_own(monkeypatch):
    incident = add(cpuset_ticket())
    other = "mail relay refused a message for user-1"
    lines = {"deciding_lines": (CPUSET_ERROR,), "other_errors": (OtherError(other, incident),)}
    monkeypatch.setattr(answers, "find_answer", lambda query: replace(match(query), **lines))
    alert, sibling = fire(unexplained()), fire(unexplained(instance="node-2"))
    alert.collected = f"{other}\n{CPUSET_ERROR}"
    alert.save()
    sibling.match = answers.match_now(alert)

    assert (alert.answer.deciding_lines, alert.answer.other_errors) == tuple(lines.values())
    assert (sibling.answer.deciding_lines, sibling.answer.other_errors) == ((), ())
    assert "relay" not in str(Match.objects.values_list("deciding_lines", "other_errors"))
