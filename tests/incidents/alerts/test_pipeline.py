from datetime import timedelta
from types import SimpleNamespace

import pytest
import time_machine
from django.utils import timezone

from incidents.alerts import tasks
from incidents.alerts.answers import match_now
from incidents.alerts.episodes import receive
from incidents.alerts.models import RECENT, Alert, Lane, Match, News
from incidents.alerts.pipeline import (
    BATCH_SIZES,
    LEASE,
    OVERLOOKED_WHEN_BEHIND,
    Batch,
    match_batch,
    match_pending,
)
from incidents.alerts.rematch import rematch
from incidents.alerts.tasks import sweep_alerts, tidy_alerts
from incidents.alerts.upkeep import BACKFILL_INTERVAL, SETTLING_TIME, refresh_stale_answers
from incidents.lessons.models import Lesson, LessonKind
from incidents.storage import withdraw
from tests.support.alerts import CPUSET_ERROR, cpuset_ticket, fire, incoming, unexplained
from tests.support.clock import after, standing_still
from tests.support.tickets import add, ticket

pytestmark = pytest.mark.django_db


def test_an_alert_gets_the_cause_and_fix_of_its_ticket():
    add(cpuset_ticket())
    alert = fire(incoming())

    [best] = alert.answer.matches
    assert (alert.verdict, alert.pending, best.incident.key) == ("known", False, "OPS-7")
    assert "cpuset.mems" in best.quotes.cause.text
    assert "clone_children" in best.quotes.fix.text
    assert alert.match.signatures.filter(fingerprint=best.evidence[0].fingerprint).exists()


def test_alerts_that_differ_only_in_pod_host_or_number_share_one_match():
    pods = {
        "shop-7d9f8b6c5d-xkcdq": "node-1.example.org:9100",
        "shop-7d9f8b6c5d-bq2wz": "node-bc4.example.org:9100",
    }
    for number, (pod, host) in enumerate(pods.items()):
        fire(incoming("Restarting", f"{pod} on {host} restarted {number}.5 times.", pod=pod, instance=host))

    assert Match.objects.get().alerts.count() == 2


@pytest.mark.parametrize(
    "other",
    [
        incoming("Slow", "The queue is growing.", instance="node-2", namespace="b"),
        incoming("Slow", "The replica is lagging.", instance="node-2"),
        incoming("Slow", "The queue is growing.", instance="node-2", job="mail"),
        incoming("Slow", "The queue is growing.", instance="db-1"),
    ],
)
def test_clearly_different_alerts_do_not_share(other):
    add(ticket("OPS-1", "The queue grows on every db host"))
    fire(incoming("Slow", "The queue is growing."), other)

    assert Match.objects.count() == 2


def fall_behind():
    for number in range(BATCH_SIZES[Lane.SINGLE]):
        receive("alertmanager", [incoming(instance=f"node-{100 + number}")])
    match_batch(Lane.SINGLE)
    return Alert.objects.get(labels__instance="node-100")


def test_a_worker_that_is_behind_shares_a_match_across_new_tickets_until_the_refresh():
    add(ticket("OPS-1", "Order a spare node", "For job_7 of uid_1000."))
    first = fire(incoming())
    add(cpuset_ticket())

    later = fall_behind()
    assert (later.match, later.verdict) == (first.match, "new")

    with after(SETTLING_TIME):
        refresh_stale_answers()
    later.refresh_from_db()
    assert later.verdict == "known"


def test_a_worker_that_is_behind_overlooks_only_recent_tickets():
    fire(incoming())
    add(cpuset_ticket())

    with after(OVERLOOKED_WHEN_BEHIND):
        assert fall_behind().verdict == "known"


def test_a_number_that_is_evidence_keeps_alerts_apart():
    fire(*(incoming("GpuFault", f"NVRM: Xid (PCI:0000:17:00): {xid}, pid=1", id=xid) for xid in ("48", "79")))

    assert Match.objects.count() == 2


def test_a_rule_for_one_host_does_not_reach_its_siblings():
    Lesson.objects.create(kind=LessonKind.PIN, matchers="instance=node-2", incident=add(ticket()))
    fire(unexplained(instance="node-2"), unexplained(instance="node-3"))

    assert {alert.labels["instance"]: alert.verdict for alert in Alert.objects.all()} == {
        "node-2": "known",
        "node-3": "new",
    }


def test_the_next_alert_sees_a_ticket_that_has_just_arrived():
    assert fire(incoming()).verdict == "new"
    add(cpuset_ticket())

    assert fire(incoming(instance="node-2")).verdict == "known"


def test_a_repeat_keeps_its_answer_unless_it_says_something_else():
    add(cpuset_ticket())
    first = fire(incoming(description="3 jobs failed.")).match
    add(ticket("OPS-1", "The printer is out of paper", "Order more."))

    assert fire(incoming(description="4 jobs failed.")).match == first
    assert fire(incoming(description=CPUSET_ERROR)).verdict == "known"


def test_a_single_alert_overtakes_a_storm():
    receive("alertmanager", [incoming(instance=f"node-{number}") for number in range(30)])
    receive("alertmanager", [unexplained()])
    match_batch(Lane.SINGLE)

    assert Alert.objects.get(pending=False).name == "CertificateExpiresSoon"


def test_a_batch_out_of_time_frees_the_rest():
    receive("alertmanager", [incoming(), unexplained()])
    batch = Batch.claim(Lane.SINGLE)
    batch.work(seconds=0)
    batch.record()

    assert Alert.objects.get(pending=True).leased_until is None


def test_a_dead_workers_alerts_are_taken_over_and_its_late_answer_is_void():
    receive("alertmanager", [incoming()])
    stalled = Batch.claim(Lane.SINGLE)
    stalled.work(seconds=10)
    assert not match_batch(Lane.SINGLE)

    with after(LEASE.duration):
        match_pending()
    stalled.record()

    assert Alert.objects.get().match == Match.objects.get()


def test_an_alert_that_cannot_be_matched_holds_up_no_other():
    receive("alertmanager", [incoming(), unexplained()])
    Alert.objects.filter(name="JobLaunchFailed").update(annotations=["not", "a", "mapping"])
    match_pending()

    assert Alert.objects.get(pending=True).name == "JobLaunchFailed"


@pytest.mark.django_db(transaction=True)
def test_an_alert_that_arrives_while_a_worker_gathers_needs_no_task_of_its_own(eager_tasks, monkeypatch):
    arrivals = [unexplained()]

    def gather(_):
        if arrivals:
            receive("alertmanager", [arrivals.pop()])
            assert Alert.objects.filter(match=None).count() == 1

    monkeypatch.setattr(tasks, "time", SimpleNamespace(monotonic=lambda: 1.0, sleep=gather))
    monkeypatch.setattr(tasks, "_last_announced", 0.0)
    receive("alertmanager", [incoming()])

    assert Alert.objects.exclude(match=None).count() == 2


@pytest.mark.django_db(transaction=True)
def test_the_sweep_finds_what_the_broker_lost(request):
    receive("alertmanager", [incoming(instance=f"node-{number}") for number in range(260)])
    request.getfixturevalue("eager_tasks")
    sweep_alerts()

    assert not Alert.objects.filter(match=None).exists()


def test_pasted_output_decides_one_alert_and_keeps_its_likeness():
    add(cpuset_ticket())
    sibling = fire(unexplained(instance="node-2"))
    alert = fire(unexplained())
    alert.pasted = CPUSET_ERROR
    alert.save()
    match_now(alert)
    sibling.refresh_from_db()

    assert alert.answer.verdict == "known" != sibling.verdict
    assert alert.likeness == sibling.likeness


def test_a_lesson_reaches_recent_alerts_and_the_next_one_but_not_old_ones():
    incident = add(ticket())
    old = fire(unexplained())
    with after(RECENT):
        fire(unexplained(instance="node-2"))
        Lesson.objects.create(kind=LessonKind.PIN, matchers="alertname=~Cert.*", incident=incident)
        assert rematch(likeness=old.likeness) == 1
        fire(unexplained(instance="node-3"))

    assert [alert.verdict for alert in Alert.objects.order_by("pk")] == ["new", "known", "known"]


def test_an_answer_worked_out_before_a_lesson_is_not_recorded():
    receive("alertmanager", [incoming()])
    batch = Batch.claim(Lane.SINGLE)
    batch.work(seconds=10)
    rematch(name="AnotherAlert")
    batch.record()

    assert not Match.objects.exists()


def test_a_new_ticket_explains_recent_alerts_once_the_tickets_settle():
    fire(incoming(), incoming(instance="node-2", firing=False))
    Alert.objects.update(news="")
    with standing_still():
        add(cpuset_ticket())
        refresh_stale_answers()
    assert not Alert.objects.filter(verdict="known").exists()

    with after(SETTLING_TIME):
        refresh_stale_answers()
        refresh_stale_answers()

    assert Match.objects.count() == 2
    assert set(Alert.objects.values_list("status", "verdict", "news")) == {
        ("firing", "known", News.BETTER_ANSWER),
        ("resolved", "known", ""),
    }


def test_an_alert_that_cannot_be_matched_again_keeps_its_answer_and_holds_up_no_other(caplog):
    fire(unexplained(), incoming())
    Alert.objects.filter(name="CertificateExpiresSoon").update(annotations=["not", "a", "mapping"])
    add(cpuset_ticket())

    with after(SETTLING_TIME):
        refresh_stale_answers()
        refresh_stale_answers()

    assert sorted(Alert.objects.values_list("verdict", flat=True)) == ["known", "new"]
    assert caplog.text.count("could not be matched again") == 1


def test_during_a_backfill_only_firing_alerts_are_matched_again():
    fire(incoming(), incoming(instance="node-2", firing=False))
    with time_machine.travel(timezone.now() + 2 * BACKFILL_INTERVAL, tick=False):
        add(cpuset_ticket())
        refresh_stale_answers()

    assert Alert.objects.get(verdict="known").is_firing


def test_a_withdrawn_ticket_takes_its_text_and_its_verdict_with_it():
    incident = add(
        cpuset_ticket(), ticket("OPS-8", "Jobs fail", "No space left on device in the scratch area.")
    )
    alert = fire(incoming())
    withdraw([incident])
    alert.refresh_from_db()

    assert alert.answer.verdict == "new"
    assert [candidate.incident.key for candidate in alert.answer.matches] == ["OPS-8"]
    tidy_alerts()
    assert Alert.objects.get().verdict == "new"


def test_replaced_matches_are_deleted_later():
    kept = match_now(fire(incoming()))
    with after(timedelta(hours=1)):
        tidy_alerts()

    assert Match.objects.get() == kept
