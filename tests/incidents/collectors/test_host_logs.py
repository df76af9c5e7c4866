"""The real journal gateway and the real OpenSearch, holding the same hosts' logs."""

from datetime import timedelta

import pytest

from incidents.collectors.forms import configure_collector
from incidents.collectors.kinds import KINDS, logstore
from incidents.collectors.kinds.http import CollectorError
from incidents.collectors.models import Collector
from tests.support.alerts import (
    CPUSET_ERROR,
    before,
    collect,
    cpuset_ticket,
    fire_and_collect,
    incoming,
    texts,
)
from tests.support.journal import journal_gateway
from tests.support.loki import loki_server
from tests.support.opensearch import index, opensearch_server
from tests.support.tickets import add, ticket

USUAL = "error: the price feed did not answer"


def hung_task(*frames):
    calls = ["__schedule", "schedule", *frames, "do_syscall_64"]
    heading = ["INFO: task postgres:4211 blocked for more than 120 seconds.", "Call Trace:"]
    return "\n".join([*heading, *(f" {call}+0x1b/0x180" for call in calls)])


XFS_HANG = hung_task("xlog_wait_on_iclog", "xfs_log_force_seq", "xfs_file_fsync")
NFS_HANG = hung_task("rpc_wait_bit_killable", "nfs4_do_call_sync", "nfs_getattr")


def records():
    """Time, host and line."""
    for host in ("db-1", "db-10", "cn-2.example.org"):
        for minutes in range(-5, 40 * 60, 20):
            yield before(minutes=minutes), host, USUAL
    for minutes, host, text in (
        (6, "db-1", XFS_HANG),
        (5, "db-10", NFS_HANG),
        (4, "cn-2.example.org", CPUSET_ERROR),
    ):
        for number, line in enumerate(text.splitlines()):
            yield before(minutes=minutes) + timedelta(microseconds=number), host, line
    yield before(hours=2), "db-1", "error: too early to matter"
    yield before(hours=-1), "db-1", "error: too late to matter"


@pytest.fixture(scope="module")
def journal(tmp_path_factory):
    entries = [
        (at, {"_HOSTNAME": host, "MESSAGE": line, "SYSLOG_IDENTIFIER": "kernel"})
        for at, host, line in records()
    ]
    odd = [
        {"MESSAGE": b"\x1b[31mcaf\xe9 is closed\x1b[0m", "_SYSTEMD_UNIT": "cafe.service"},
        {"MESSAGE": "x" * 5000},
        {"MESSAGE": ["said once", "said twice"]},
        {"MESSAGE": "cafe.service: Failed with result 'timeout'.", "UNIT": "cafe.service"},
    ]
    entries += [
        (before(minutes=9 - number), fields | {"_HOSTNAME": "odd-1"}) for number, fields in enumerate(odd)
    ]
    with journal_gateway(tmp_path_factory.mktemp("journal"), entries) as url:
        yield {"kind": "journal", "url": url, "query": KINDS["journal"].ready_queries["Hosts"]}


@pytest.fixture(scope="module")
def opensearch():
    with opensearch_server() as client:
        index(
            client,
            "logs-hosts",
            (
                {"@timestamp": at.isoformat(), "host": {"name": host}, "message": line}
                for at, host, line in records()
            ),
        )
        pod = {"kubernetes.namespace_name": "shop", "kubernetes.pod_name": "cart-59c6b8d7f4-t6q2z"}
        pods = [
            pod
            | {
                "time": before(days=1).isoformat(),
                "body.text": USUAL,
                "kubernetes.pod_name": "cart-7d9f8b6c5d-xkcdq",
            },
            pod | {"time": before(minutes=3).isoformat(), "body": {"text": USUAL}},
            pod | {"time": before(minutes=2).isoformat(), "log": ["panic: no cart", "goodbye"]},
        ]
        keywords = {name: {"type": "keyword"} for name in pod}
        index(client, "pods", pods, mappings={"properties": keywords | {"time": {"type": "date_nanos"}}})
        yield {
            "kind": "opensearch",
            "url": str(client.base_url),
            "query": KINDS["opensearch"].ready_queries["Hosts, from Filebeat"],
        }


@pytest.fixture(params=["journal", "opensearch"])
def store(request):
    return request.getfixturevalue(request.param)


def test_a_stock_alert_reaches_its_ticket_by_its_hosts_log(store, db):
    add(cpuset_ticket())
    for key, title, trace in (
        ("OPS-1", "XFS hangs on fsync", XFS_HANG),
        ("OPS-2", "NFS mounts freeze", NFS_HANG),
    ):
        add(
            ticket(
                key,
                title,
                f"```\n{trace}\n```",
                "The root cause is a kernel bug.",
                "Fixed by a newer kernel.",
            )
        )
    assert "newest" in configure_collector(store | {"name": "logs"}).check_connection()

    for host, key in (("db-1", "OPS-1"), ("db-10", "OPS-2"), ("cn-2", "OPS-7")):
        saturated = incoming("NodeSystemSaturation", "System saturated.", instance=f"{host}.example.org:9100")
        answer = fire_and_collect(saturated).answer
        assert (answer.verdict, answer.matches[0].incident.key) == ("known", key)


def test_only_the_hosts_own_lines_around_the_alert_are_read_in_order(store):
    found = collect(labels={"instance": "db-1:9100"}, **store)

    assert (texts(found.new), texts(found.routine), found.notes) == (XFS_HANG.splitlines(), [USUAL], [])
    assert found.routine[0].count == 3


def test_past_the_limit_the_newest_lines_are_kept(store, monkeypatch):
    monkeypatch.setattr(logstore, "BEFORE_LIMIT", 2)
    found = collect(labels={"instance": "db-1"}, **store)

    assert (texts(found.new)[-2:], found.is_partial) == (XFS_HANG.splitlines()[-2:], True)
    assert (XFS_HANG.splitlines()[0] in texts(found.new)) == KINDS[store["kind"]].finds_phrases


@pytest.mark.parametrize(
    "value", ["db", "db-*", 'x", _HOSTNAME="db-1', "x&_HOSTNAME=db-1", "x OR db-1", "\n+"]
)
def test_a_label_is_only_ever_a_value(store, value):
    field = store["query"].partition("=")[0]

    assert collect(labels={"name": value}, **store | {"query": f'{field}="${{name}}"'}).lines_read == 0


def test_the_journals_fields_may_be_bytes_lists_or_null(journal):
    assert texts(collect(labels={"instance": "odd-1"}, **journal).new)[:3] == [
        "caf\ufffd is closed",
        "said once",
        "said twice",
    ]


def test_a_units_journal_has_what_systemd_said_about_it(journal):
    of_unit = journal | {"query": KINDS["journal"].ready_queries["The alert's unit"]}

    assert texts(collect(labels={"instance": "odd-1", "name": "cafe.service"}, **of_unit).new) == [
        "caf\ufffd is closed",
        "cafe.service: Failed with result 'timeout'.",
    ]


def test_opensearch_reads_keyword_fields_and_any_spelling_of_a_message(opensearch):
    query = KINDS["opensearch"].ready_queries["Pods, from Fluent Bit"]
    settings = opensearch | {"query": query, "options": {"index": "pods", "time_field": "time"}}
    found = collect(labels={"namespace": "shop", "pod": "cart-59c6b8d7f4-t6q2z"}, **settings)

    assert (texts(found.new), texts(found.routine)) == (["panic: no cart", "goodbye"], [USUAL])
    assert found.new[0].at == before(minutes=2)


@pytest.mark.parametrize("name", ["missing", "missing-*"])
def test_a_missing_opensearch_index_is_no_quiet_log(opensearch, name):
    with pytest.raises(CollectorError, match="no such index"):
        Collector(options={"index": name}, **opensearch).check_connection()


@pytest.mark.parametrize("flaw", [{"timed_out": True}, {"_shards": {"failed": 1}}])
def test_elasticsearch_gets_its_key_and_may_answer_in_part(monkeypatch, flaw):
    monkeypatch.setenv("ELASTIC_KEY", "aWQ6a2V5")
    with loki_server() as stand_in:
        stand_in.misbehave = lambda handler, _: handler.reply(200, {"hits": {"hits": []}} | flaw)
        found = collect(
            "elasticsearch", {"a": "b"}, url=stand_in.url, query='a="b"', secret="env:ELASTIC_KEY"
        )

    assert (found.is_partial, stand_in.requests[0][2]["Authorization"]) == (True, "ApiKey aWQ6a2V5")
