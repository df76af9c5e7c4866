import threading
from dataclasses import replace

import pytest

from incidents.alerts.episodes import receive
from incidents.alerts.models import Alert, Collection, Lane
from incidents.alerts.pipeline import Batch, match_pending
from incidents.alerts.rematch import rematch
from incidents.collectors import pipeline, tasks
from incidents.collectors.excerpts import collect_now, mark_routine, record, unmark_routine
from incidents.collectors.forms import configure_collector
from incidents.collectors.models import Excerpt
from incidents.collectors.pipeline import LEASE, PATIENCE, SAMPLES, collect_pending
from tests.support import services
from tests.support.alerts import (
    CPUSET_ERROR,
    before,
    cpuset_ticket,
    fire,
    fire_and_collect,
    texts,
    unexplained,
)
from tests.support.clock import after
from tests.support.loki import loki_server
from tests.support.services import wait_for
from tests.support.tickets import add

pytestmark = pytest.mark.usefixtures("collector")


@pytest.fixture
def fault(loki, db):
    add(cpuset_ticket())
    loki.log(before(minutes=4), CPUSET_ERROR)


def storm(size, **labels):
    return [unexplained(instance=f"node-{number}", **labels) for number in range(1, size + 1)]


def test_an_alert_is_collecting_until_it_is_matched_with_its_own_logs(fault, api):
    def reply():
        [alert] = api.get("/api/v1/alerts").json()["results"]
        assert api.get(f"/api/v1/alerts?collecting={not alert['collecting']}").json()["count"] == 0
        return alert["verdict"], alert["collecting"]

    receive("alertmanager", [unexplained()])
    assert reply() == (None, True)
    match_pending()
    assert reply() == ("new", True)
    collect_pending()
    assert reply() == ("known", False)
    assert fire_and_collect(unexplained(instance="node-2")).verdict == "new"


def test_a_routine_error_is_no_evidence_though_a_ticket_explains_it(fault, loki):
    loki.repeat(CPUSET_ERROR, before(days=2), before(hours=1))
    alert = fire_and_collect(unexplained())

    assert (alert.verdict, texts(alert.excerpts.get().routine_lines)) == ("new", [CPUSET_ERROR])


def test_an_alert_that_no_collector_serves_does_not_wait(collector, loki):
    collector.matchers = "team=db"
    collector.save()
    receive("alertmanager", [unexplained(), unexplained(instance="https://shop.example.org", team="db")])

    assert not Alert.objects.collecting().exists()


def test_a_repeat_and_a_lesson_do_not_collect_again(fault, loki):
    alert = fire_and_collect(unexplained())
    asked = len(loki.requests)
    rematch()

    assert fire_and_collect(replace(unexplained(), annotations={"a": "b"})).collected == alert.collected
    assert len(loki.requests) == asked


def test_collected_text_is_masked_and_goes_with_its_alert(loki):
    loki.log(before(minutes=1), "error: login failed with password=Tr0ub4dor&3\x00")
    alert = fire_and_collect(unexplained())

    assert "login failed" in alert.collected
    assert "Tr0ub4dor" not in f"{alert.collected} {Excerpt.objects.values()}"
    alert.delete()
    assert not Excerpt.objects.exists()


def test_a_storm_is_sampled_and_the_others_collect_when_opened(loki):
    fire_and_collect(*storm(40))
    skipped = Alert.objects.filter(collection=Collection.SKIPPED)

    assert (Excerpt.objects.count(), skipped.count()) == (SAMPLES, 40 - SAMPLES)
    opened = skipped.first()
    assert opened.sample.excerpts.exists()
    assert opened.collected == ""

    loki.log(before(minutes=1), CPUSET_ERROR, host=opened.subject.host)
    collect_now(opened)
    collect_now(opened)
    collect_pending()
    opened.refresh_from_db()
    assert (opened.collected, opened.sample, opened.collecting) == (CPUSET_ERROR, None, False)


def test_a_flood_of_small_webhooks_of_several_kinds_is_a_storm():
    for alert in storm(12, shard="a") + storm(12, shard="b"):
        receive("alertmanager", [alert])
    collect_pending()

    assert Excerpt.objects.count() == 2 * SAMPLES


def test_a_first_verdict_goes_before_a_second_one(fault):
    mark_routine(fire_and_collect(unexplained()), CPUSET_ERROR)
    receive("alertmanager", [unexplained(instance="node-2")])
    batch = Batch.claim(Lane.SINGLE)
    batch.work(seconds=0)
    batch.record()

    assert Alert.objects.get(pending=True).subject.host == "node-1"


def test_no_log_is_read_while_many_alerts_wait_for_their_first_verdict():
    fire(unexplained(shard="first"))
    for alert in storm(25):
        receive("alertmanager", [alert])
    pipeline.plan()

    assert not Excerpt.objects.exists()


def test_a_like_alert_joins_a_storm_only_while_it_lasts():
    fire_and_collect(*storm(40))
    assert fire_and_collect(unexplained(instance="node-77")).sample

    with after(pipeline.BUDGET_PERIOD):
        assert fire_and_collect(unexplained(instance="node-78")).collection == Collection.DONE


def test_like_alerts_that_come_one_by_one_each_get_their_own_logs():
    for alert in storm(SAMPLES + 3):
        fire_and_collect(alert)

    assert Excerpt.objects.count() == SAMPLES + 3


def test_a_storm_stays_within_the_budget_and_leaves_room_for_a_lone_alert(collector):
    collector.budget = 6
    collector.save()
    fire_and_collect(*(unexplained(shard=f"s{number}") for number in range(30)))
    assert (Excerpt.objects.count(), Alert.objects.collecting().count()) == (5, 0)

    assert fire_and_collect(unexplained(shard="lone")).collection == Collection.DONE
    late = fire_and_collect(unexplained(shard="late"))
    assert late.collecting
    with after(pipeline.BUDGET_PERIOD):
        collect_pending()
    assert late.excerpts.get().state == "complete"


def test_a_failure_is_shown_and_a_second_try_that_fails_keeps_the_lines(fault, loki):
    alert = fire_and_collect(unexplained())
    loki.misbehave = lambda handler, _: handler.reply(503, "")
    collect_now(alert)
    collect_pending()
    alert.refresh_from_db()

    assert (alert.verdict, alert.collecting) == ("known", False)
    assert alert.excerpts.values_list("state", "note").get() == (
        "failed",
        "It answered 503 Service Unavailable.",
    )


def test_a_dead_workers_excerpt_is_read_again_and_its_late_result_is_void(fault, collector):
    receive("alertmanager", [unexplained()])
    match_pending()
    pipeline.plan()
    stalled = pipeline._claim(collector.pk)
    with after(LEASE.duration):
        collect_pending()
    record(stalled, "Too late.")

    assert Excerpt.objects.get().state == "complete"


def test_no_alert_is_collecting_for_ever_without_a_worker():
    receive("alertmanager", storm(2))
    match_pending()
    collect_now(Alert.objects.first())
    with after(2 * PATIENCE):
        tasks.give_up_overdue()
        match_pending()

    assert not Alert.objects.collecting().exists()
    assert "no worker" in Excerpt.objects.get().note


def test_a_line_marked_as_routine_holds_for_like_hosts_until_it_is_undone(fault, loki):
    for host in ("node-2", "db-1"):
        loki.log(before(minutes=4), CPUSET_ERROR.replace("job_7", "job_8"), host=host)
    alert = fire_and_collect(unexplained())
    mark = mark_routine(alert, CPUSET_ERROR, "user-1")

    assert mark_routine(alert, CPUSET_ERROR) == mark
    assert [fire_and_collect(unexplained(instance=host)).verdict for host in ("node-2", "db-1")] == [
        "new",
        "known",
    ]
    assert Alert.objects.get(pk=alert.pk).verdict == "new"
    assert alert.excerpts.get().routine_lines[0].mark_id == mark.pk

    unmark_routine(alert, mark.pk)
    match_pending()
    assert Alert.objects.get(pk=alert.pk).verdict == "known"


@pytest.mark.django_db(transaction=True)
def test_a_collector_that_hangs_holds_up_no_other_and_loses_no_alert(fault, monkeypatch):
    monkeypatch.setattr("incidents.collectors.kinds.http.DEADLINE_SECONDS", 2 * services.PATIENCE)

    def states(name):
        match_pending()
        return set(Excerpt.objects.filter(name=name).values_list("state", flat=True))

    with loki_server() as hanging:
        hanging.misbehave = lambda *_: hanging.stopping.wait()
        configure_collector({"name": "hangs", "kind": "loki", "url": hanging.url, "query": '{a="b"}'})
        receive("alertmanager", storm(8))
        match_pending()
        tasks.collect()

        wait_for(
            lambda: states("logs") == {"complete"} and Alert.objects.filter(verdict="known"), "the other"
        )
        assert states("hangs") == {"waiting"}
        assert len(hanging.requests) <= pipeline.READS_AT_ONCE

    wait_for(lambda: states("hangs") == {"failed"} and not Alert.objects.collecting(), "the failures")
    wait_for(lambda: all(thread.name != "collect" for thread in threading.enumerate()), "the readers' end")
    assert Alert.objects.exclude(verdict="").count() == 8
