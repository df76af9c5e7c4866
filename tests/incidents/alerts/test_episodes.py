from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta
from itertools import permutations

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from incidents.alerts.episodes import receive
from incidents.alerts.models import Alert
from incidents.alerts.upkeep import EXPIRY, expire_silent_alerts
from incidents.lessons.models import Lesson, LessonKind
from tests.support.alerts import STARTED, incoming

pytestmark = pytest.mark.django_db
LATER = STARTED + timedelta(hours=1)
ENDED = replace(incoming(firing=False), ends_at=STARTED + timedelta(minutes=5))


def statuses_after(*reports):
    for report in reports:
        receive("alertmanager", [report])
    return list(Alert.objects.order_by("starts_at").values_list("status", flat=True))


def test_a_repeat_makes_no_second_alert_and_updates_its_annotations():
    assert statuses_after(incoming(description="7% failed"), incoming(description="9% failed")) == ["firing"]
    assert Alert.objects.get().annotations == {"description": "9% failed"}


def test_a_repeat_within_one_webhook_makes_no_second_alert():
    assert receive("alertmanager", [incoming(), incoming()]) == 1


def test_each_sender_has_its_own_episodes():
    assert receive("east", [incoming()]) == receive("west", [incoming()]) == 1


@pytest.mark.parametrize("reports", list(permutations([incoming(), incoming(firing=False)])))
def test_firing_and_resolved_may_arrive_in_any_order(reports):
    assert statuses_after(*reports) == ["resolved"]


@pytest.mark.parametrize("reports", list(permutations([ENDED, incoming(starts_at=LATER)])))
def test_only_the_newest_episode_fires_in_any_order(reports):
    assert statuses_after(*reports, incoming()) == ["resolved", "firing"]


def test_a_newer_episode_closes_an_older_one_that_never_resolved():
    assert statuses_after(incoming(), incoming(starts_at=LATER), incoming()) == ["resolved", "firing"]
    assert Alert.objects.get(starts_at=STARTED).ends_at == LATER


@pytest.mark.parametrize(("firing", "status"), [(True, "firing"), (False, "resolved")])
def test_an_episode_follows_alertmanager_to_an_earlier_start(firing, status):
    assert statuses_after(incoming(starts_at=LATER), incoming(firing=firing)) == [status]
    assert Alert.objects.get().starts_at == STARTED


def test_a_pair_that_heard_different_replicas_reports_one_episode():
    lagging = STARTED + timedelta(seconds=20)

    assert statuses_after(incoming(), incoming(starts_at=lagging), incoming()) == ["firing"]
    assert statuses_after(ENDED, replace(ENDED, starts_at=lagging)) == ["resolved"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_report_dated_next_year_leaves_the_live_episode_firing(order):
    reports = [incoming(), incoming(starts_at=timezone.now() + timedelta(days=365))][::order]

    assert statuses_after(*reports, *reports) == ["firing"]
    assert statuses_after(incoming(firing=False)) == ["resolved"]


def test_an_episode_reopens_when_its_sender_comes_back():
    assert statuses_after(incoming(), incoming(firing=False), incoming()) == ["firing"]
    assert Alert.objects.get().ends_at is None


def test_a_silent_episode_expires_and_a_repeat_revives_it():
    receive("alertmanager", [incoming(), incoming(instance="node-2")])
    with time_machine.travel(timezone.now() + EXPIRY + timedelta(minutes=1)):
        receive("alertmanager", [incoming(instance="node-2")])
        expire_silent_alerts()

        assert sorted(statuses_after()) == ["expired", "firing"]
        assert statuses_after(incoming()) == ["firing", "firing"]


def test_noise_is_stored_as_ignored():
    Lesson.objects.create(kind=LessonKind.IGNORE, matchers="alertname=Watchdog")
    receive("alertmanager", [incoming("Watchdog"), incoming()])

    assert list(Alert.objects.filter(ignored=True).values_list("name", flat=True)) == ["Watchdog"]


@pytest.mark.django_db(transaction=True)
def test_two_alertmanagers_sending_at_once_store_each_alert_once():
    storm = [incoming(instance=f"node-{number}") for number in range(300)]

    def send(alerts):
        try:
            return receive("pair", alerts)
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        assert sum(threads.map(send, [storm, storm[::-1]])) == Alert.objects.count() == 300
