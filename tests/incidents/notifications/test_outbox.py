from datetime import timedelta

import pytest
from django.utils import timezone

from incidents.alerts.answers import match_now
from incidents.alerts.models import Alert, Collection
from incidents.alerts.upkeep import refresh_stale_answers
from incidents.lessons.models import Lesson, LessonKind
from incidents.notifications.dispatch import dispatch
from incidents.notifications.models import Delivery
from incidents.notifications.outbox import COLLECTING_TIME, QUIET_TIME, plan_deliveries
from incidents.storage import withdraw
from tests.support.alerts import CPUSET_ERROR, STARTED, cpuset_ticket, fire, incoming, unexplained
from tests.support.clock import after
from tests.support.tickets import add


def test_repeats_flapping_and_a_pair_of_senders_make_one_message(destination, chat):
    destination()
    for minutes in (0, 0, 5, 10):
        start = STARTED + timedelta(minutes=minutes)
        for sender in ("east", "west"):
            fire(incoming(starts_at=start), sender=sender)
            dispatch()
            fire(incoming(starts_at=start, firing=False), sender=sender)

    assert len(chat.posts) == 1


def test_an_answer_is_said_again_after_a_quiet_time(destination, chat):
    destination()
    fire(incoming())
    dispatch()
    with after(QUIET_TIME + timedelta(minutes=1)):
        fire(incoming(starts_at=timezone.now()))
        dispatch()

    assert len(chat.posts) == 2


def test_a_storm_is_one_message_that_counts_it(destination, chat, still_clock):
    destination()
    fire(*(incoming(instance=f"node-{number}", cluster=f"c{number % 3}") for number in range(5000)))
    dispatch()
    with after(timedelta(minutes=1)):
        dispatch()

    [text] = chat.texts()
    assert "at least 5,000 alerts" in text


def test_like_alerts_share_a_message_across_groups_and_unlike_groups_do_not(destination, chat):
    destination()
    for cluster, host in (("east", "node-1"), ("east", "node-2"), ("west", "node-1")):
        fire(incoming(cluster=cluster, instance=host), group={"cluster": cluster, "instance": host})
        dispatch()

    assert ["cluster=west" in text for text in chat.texts()] == [False, True]


def test_past_the_limit_one_notice_stands_for_the_rest(destination, chat):
    destination(message_limit=2)
    for cluster in "abcde":
        fire(incoming(cluster=cluster), group={"cluster": cluster})
        dispatch()

    assert [text.split()[0] for text in chat.texts()] == ["Known:", "Known:", "More"]


def test_new_is_silent_unless_asked_for(destination, incident, chat):
    withdraw([incident])
    destination()
    destination(name="everything", url=f"{chat.url}/all", lowest_verdict="new")
    fire(unexplained())
    dispatch()

    assert [post.path for post in chat.posts] == ["/all"]


@pytest.mark.parametrize(("team", "count"), [("db", 1), ("web", 0)])
def test_matchers_route(destination, chat, team, count):
    destination(matchers="team=db")
    fire(incoming(team=team))
    dispatch()

    assert len(chat.posts) == count


def test_resolved_and_ignored_alerts_and_disabled_destinations_are_silent(destination):
    destination(matchers="team!=db")
    destination(name="off", enabled=False)
    Lesson.objects.create(kind=LessonKind.IGNORE, matchers="alertname=Watchdog")
    fire(incoming(firing=False), incoming("Watchdog"), incoming(team="db"))
    dispatch()

    assert not Delivery.objects.exists()
    assert not Alert.objects.exclude(news="").exists()


def test_a_newly_explained_alert_gets_one_follow_up_in_its_thread(destination, incident, chat):
    withdraw([incident])
    destination(kind="slack-bot", secret="bot-token", recipient="#oncall", lowest_verdict="new")
    chat.replies = [(200, '{"ok": true, "ts": "1700000000.000100"}', {})] * 3
    fire(incoming(), incoming(instance="node-2"))
    dispatch()

    for minutes, document in ((1, cpuset_ticket("OPS-9")), (3, cpuset_ticket("OPS-9", tags=("hpc",)))):
        with after(timedelta(minutes=minutes)):
            add(document)
        with after(timedelta(minutes=minutes + 1)):
            refresh_stale_answers()
            dispatch()

    first, follow_up = (post.json for post in chat.posts)
    assert "thread_ts" not in first
    assert follow_up["thread_ts"] == "1700000000.000100"
    assert follow_up["text"].startswith("Update. Known: JobLaunchFailed on node-")


def test_a_message_whose_ticket_was_withdrawn_meanwhile_is_dropped(destination, incident, chat):
    destination()
    fire(incoming())
    plan_deliveries()
    withdraw([incident])
    dispatch()

    assert not chat.posts
    assert Delivery.objects.get().state == "dropped"


def collecting(*siblings):
    """An alert with its first verdict, New, whose logs are being read."""
    fire(*(incoming("ExporterSlow", "Scrapes take long.", instance=host) for host in (*siblings, "node-1")))
    sample = Alert.objects.filter(labels__instance="node-1")
    sample.update(collection=Collection.READING)
    Alert.objects.filter(labels__instance__in=siblings).update(sample=sample.get())
    return sample


def finish(sample):
    sample.update(collected=CPUSET_ERROR, collection=Collection.DONE)
    match_now(sample.get())


def test_a_message_waits_for_collectors_and_the_sample_speaks_for_its_storm(destination, chat, still_clock):
    destination(lowest_verdict="new")
    sample = collecting("node-2", "node-3")
    dispatch()
    assert not chat.posts

    finish(sample)
    dispatch()

    [text] = chat.texts()
    assert text.startswith("Known: ExporterSlow on node-1 matches OPS-7\n(one of at least 3 alerts)")


@pytest.mark.parametrize(("lowest", "starts"), [("new", ["New:", "Update."]), ("possible", ["Known:"])])
def test_a_slow_collector_is_not_waited_for_and_only_what_was_said_is_updated(
    destination, chat, lowest, starts
):
    destination(lowest_verdict=lowest)
    sample = collecting()
    with after(COLLECTING_TIME):
        dispatch()
        finish(sample)
        dispatch()

    assert [text.split()[0] for text in chat.texts()] == starts


def test_an_alert_that_is_collecting_delays_no_other(destination, chat):
    destination()
    collecting()
    fire(incoming())
    dispatch()

    assert len(chat.posts) == 1
