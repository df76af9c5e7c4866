"""The alerts that bear on one: its neighbours in the same place, and its own earlier firings."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q

from incidents.alerts.models import Alert
from incidents.analysis.subject import Subject, subject_of
from incidents.lessons.models import Lesson
from incidents.rendering.charts import Bar, daily_bars
from incidents.triage.selection import mentioning

NEIGHBOURS_READ = 300
NEIGHBOURS_SHOWN = 8
AT_THE_SAME_TIME = timedelta(hours=1)
FIRINGS_SHOWN = 5


@dataclass
class Neighbour:
    alert: Alert  # the newest of its name
    place: str
    count: int = 0


@dataclass(frozen=True)
class Firing:
    alert: Alert
    lessons: list[Lesson]


@dataclass(frozen=True)
class Past:
    count: int
    firings: list[Firing]
    bars: list[Bar]


def place_name(labels: Mapping[str, str]) -> str:
    return subject_of(labels).name


def shared_place(ours: Subject, theirs: Subject) -> str:
    """The host, address, namespace or service that both are about; empty if none."""
    if ours.cluster and theirs.cluster and ours.cluster != theirs.cluster:
        return ""
    if ours.host and (ours.host in (theirs.host, theirs.short_host) or ours.short_host == theirs.host):
        return ours.host
    if ours.address or theirs.address:
        return ours.address if ours.address == theirs.address else ""
    if ours.namespace:
        return ours.namespace if ours.namespace == theirs.namespace else ""
    return ours.service if ours.service == theirs.service else ""


def neighbours(alert: Alert) -> list[Neighbour]:
    """What is firing in the same place; once the alert is over, what began around its start."""
    if alert.is_firing:
        others = Alert.objects.firing()
    else:
        window = (alert.starts_at - AT_THE_SAME_TIME, alert.starts_at + AT_THE_SAME_TIME)
        others = Alert.objects.filter(starts_at__range=window)
    subject = subject_of(alert.labels)
    places = (subject.short_host, subject.address, subject.namespace or subject.service)
    nearby = mentioning(others.filter(ignored=False), *filter(None, places))
    newest = nearby.exclude(fingerprint=alert.fingerprint).only("name", "labels", "verdict", "fingerprint")
    by_name: dict[str, Neighbour] = {}
    for other in newest.order_by("-starts_at")[:NEIGHBOURS_READ]:
        if place := shared_place(subject, subject_of(other.labels)):
            by_name.setdefault(other.name, Neighbour(other, place)).count += 1
    return list(by_name.values())[:NEIGHBOURS_SHOWN]


def past(alert: Alert, lessons: list[Lesson]) -> Past:
    """The earlier firings of like alerts, each with those of the lessons that were taught on it."""
    # One that is not matched yet has no likeness, and one from a link lacks the text that goes into it.
    like = Alert.objects.filter(
        Q(likeness=alert.likeness) if alert.likeness else Q(fingerprint=alert.fingerprint)
    )
    earlier = like.filter(starts_at__lt=alert.starts_at)
    newest = earlier.order_by("-starts_at").values("pk")[:FIRINGS_SHOWN]
    shown = (
        Alert.objects.filter(pk__in=newest)
        .select_related("match__problem__incident")
        .defer("pasted", "collected")
    )
    firings = [
        Firing(firing, [lesson for lesson in lessons if was_taught_on(lesson, firing)])
        for firing in shown.order_by("-starts_at")
    ]
    return Past(earlier.count(), firings, daily_bars(like, "starts_at"))


def was_taught_on(lesson: Lesson, alert: Alert) -> bool:
    return (lesson.alert_started, lesson.labels) == (alert.starts_at, alert.labels)
