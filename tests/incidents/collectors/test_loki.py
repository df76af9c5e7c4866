"""Loki's own traps, and through it what holds for every log store and every request."""

import json
import re
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given
from hypothesis import strategies as st

from incidents.analysis.subject import subject_of
from incidents.collectors.kinds import KINDS, http
from incidents.collectors.kinds.base import Target
from incidents.collectors.kinds.http import CollectorError
from incidents.collectors.kinds.loki import Loki
from tests.support.alerts import STARTED, before, collect, texts
from tests.support.loki import STRING, comparisons_in
from tests.support.services import free_port

NEW = "error: the ledger volume is gone"
USUAL = "error: the price feed did not answer"
POD = {"namespace": "shop", "pod": "cart-59c6b8d7f4-t6q2z"}


def read(loki, labels=None, query='{host="${host}"}', **settings):
    return collect("loki", labels or {"instance": "node-1:9100"}, url=loki.url, query=query, **settings)


def chatter(loki, since, until=STARTED, seconds=600):
    loki.repeat("[info] served a page", since, until, timedelta(seconds=seconds))


def test_what_was_logged_the_day_before_is_set_apart(loki):
    loki.repeat(USUAL, before(days=2), before(minutes=1))
    loki.log(before(minutes=25), NEW)
    loki.log(before(minutes=3), "error: of another host", host="node-2")
    found = read(loki)

    assert (texts(found.new), texts(found.routine), found.notes) == ([NEW], [USUAL], [])
    assert (found.new[0].at, found.place) == (before(minutes=25), '{host="node-1"}')


def test_a_fault_that_began_hours_before_its_alert_is_new(loki):
    chatter(loki, before(days=2))
    loki.repeat(NEW, before(hours=9), STARTED)

    assert texts(read(loki).new) == [NEW]


def test_a_young_host_has_its_earlier_hours_as_a_baseline(loki):
    loki.repeat(USUAL, before(hours=6), STARTED)

    assert texts(read(loki).routine) == [USUAL]


def test_an_empty_baseline_is_said_to_prove_nothing(loki):
    loki.log(before(minutes=2), NEW)
    found = read(loki)

    assert (texts(found.new), found.notes) == (
        [NEW],
        ["There are no earlier logs, so some lines may be routine."],
    )


def test_a_busy_log_hides_neither_an_early_error_nor_a_rare_routine_one(loki):
    for hours in (0, 12, 23.8):
        chatter(loki, before(hours=hours, minutes=20), before(hours=hours, minutes=-5), seconds=0.5)
    loki.log(before(hours=30), USUAL)
    loki.log(before(minutes=2), USUAL)
    loki.log(before(minutes=30), NEW)
    found = read(loki)

    assert (texts(found.new), found.is_partial) == ([NEW], True)
    assert found.lines_read == loki.lines_served <= 6000


def test_streams_are_merged_by_time(loki):
    for minutes, unit in ((9, "cron"), (8, "sshd"), (7, "cron"), (-1, "sshd")):
        loki.log(before(minutes=minutes), f"{unit} is {'abcdefghij'[minutes] * 3}", host="node-1", unit=unit)

    assert [line.origin for line in read(loki).new] == ["cron", "sshd", "cron", "sshd"]


def test_the_baseline_of_a_pod_is_its_workloads(loki):
    loki.repeat(USUAL, before(days=1), before(hours=1), namespace="shop", pod="cart-7d9f8b6c5d-xkcdq")
    loki.log(before(minutes=2), USUAL, **POD)

    for query in list(Loki.ready_queries.values())[:2]:
        assert texts(read(loki, POD, query).routine) == [USUAL]


def test_the_last_crash_of_a_pod_that_has_crashed_for_days_is_not_routine(loki):
    loki.repeat(NEW, before(days=2), STARTED, **POD)

    assert NEW in texts(read(loki, POD | {"alertname": "KubePodCrashLooping"}, '{pod="${pod}"}').new)


def test_a_crash_loop_does_not_make_the_usual_errors_of_its_host_new(loki):
    loki.repeat(USUAL, before(days=2), STARTED)

    assert read(loki, POD | {"alertname": "KubePodCrashLooping", "node": "node-1"}).new == []


def test_tenant_and_credentials_are_sent(loki, monkeypatch):
    monkeypatch.setenv("LOKI_TOKEN", "abc")
    read(loki, username="4711", secret="env:LOKI_TOKEN", options={"tenant": "a|b"})

    headers = loki.requests[0][2]
    assert (headers["X-Scope-OrgID"], headers["Authorization"]) == ("a|b", "Basic NDcxMTphYmM=")


@given(st.text(min_size=1) | st.sampled_from(['"} or {a="', "\\", ".*", "${other}", "`", "a\n#"]))
def test_no_label_changes_what_a_query_means(value):
    query = '{a="${v}", b=~"x-${v}"} |= "fixed"'
    filled = Loki(Target(query=query)).place(subject_of({"v": value, "other": "x"}))
    exact, pattern = (json.loads(text) for _, _, text in comparisons_in(filled)[:2])

    assert re.sub(STRING, "S", filled) == re.sub(STRING, "S", query)
    assert exact == value
    assert re.fullmatch(pattern, f"x-{value}")
    assert not re.fullmatch(pattern, f"x-{value}y")


@pytest.mark.parametrize(
    "query",
    [
        "{host=${host}}",
        "{host=`${host}`}",
        '{a="b"} | line_format "${host}"',
        '{a="b"} | label_format c="${host}"',
        "rate(x)",
    ],
)
def test_a_place_where_escaping_would_not_protect_it_is_refused(query):
    with pytest.raises(ValidationError):
        Loki.validate_query(query)


def test_a_place_may_filter_what_a_parser_found():
    query = '{a="b"} | json | level="${v}" | logfmt |="${v}"'
    Loki.validate_query(query)

    assert Loki(Target(query=query)).place(subject_of({"v": "x"})) == query.replace("${v}", "x")


def test_every_ready_query_is_valid():
    for kind in KINDS.values():
        for query in kind.ready_queries.values():
            kind.validate_query(query)


def trickle(handler, _):
    while not handler.server.loki.stopping.wait(0.02):
        handler.wfile.write(b"H")
    return True


def flood(handler, _):
    handler.reply(200, "", **{"Content-Length": 100 * 2**20})
    for _ in range(100):
        handler.wfile.write(b" " * 2**20)
    return True


@pytest.mark.parametrize(
    ("misbehave", "cause"),
    [
        (lambda handler, _: handler.reply(401, "no org id"), "401 Unauthorized: no org id"),
        (lambda handler, _: handler.reply(429, "too many outstanding requests"), "too many outstanding"),
        (lambda handler, _: handler.reply(403, "hunter2 is wrong"), r"\[hidden\] is wrong"),
        (lambda handler, _: handler.reply(302, "", Location="/elsewhere"), "redirects are not followed"),
        (lambda handler, _: handler.reply(200, "<html>Sign in</html>"), "sign-in page"),
        (lambda handler, _: handler.reply(200, {"data": [1]}), "not what Loki sends"),
        (lambda handler, _: handler.reply(200, '{"data"', **{"Content-Length": 99}), "cut short"),
        (flood, "larger than 16 MB"),
    ],
)
def test_a_failure_is_named(loki, monkeypatch, misbehave, cause):
    monkeypatch.setenv("LOKI_TOKEN", "hunter2")
    loki.misbehave = misbehave

    with pytest.raises(CollectorError, match=cause):
        read(loki, secret="env:LOKI_TOKEN")
    assert len(loki.requests) == 1


def test_a_secret_that_masking_would_cut_in_two_is_hidden_whole(loki, monkeypatch):
    monkeypatch.setenv("LOKI_TOKEN", "Tr0ub4dor horse battery")
    loki.misbehave = lambda handler, _: handler.reply(403, "bad password=Tr0ub4dor horse battery")

    with pytest.raises(CollectorError, match="bad password") as raised:
        read(loki, username="4711", secret="env:LOKI_TOKEN")
    assert "battery" not in str(raised.value)


def test_a_reply_that_trickles_ends_at_the_deadline(loki, monkeypatch):
    monkeypatch.setattr(http, "DEADLINE_SECONDS", 0.3)
    loki.misbehave = trickle

    with pytest.raises(CollectorError, match="did not answer in full"):
        read(loki)


def test_a_refused_connection_is_named():
    with pytest.raises(CollectorError, match="Cannot connect"):
        collect("loki", {"a": "b"}, url=f"http://127.0.0.1:{free_port()}", query='{a="b"}')


def test_the_recent_lines_are_kept_if_the_baseline_fails(loki):
    loki.log(before(minutes=2), NEW)
    loki.misbehave = lambda handler, _: len(loki.requests) > 2 and handler.reply(504, "")
    found = read(loki)

    assert (texts(found.new), found.is_partial) == ([NEW], True)
    assert "some lines may be routine" in found.notes[0]
