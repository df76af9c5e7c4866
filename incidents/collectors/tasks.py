"""No task carries an alert: each looks at the rows, so losing or repeating one does no harm."""

from collections.abc import Sequence

from celery import shared_task
from django.dispatch import receiver

from incidents.alerts.answers import alerts_answered
from incidents.alerts.episodes import alerts_arriving
from incidents.alerts.models import Alert
from incidents.collectors import pipeline
from incidents.collectors.excerpts import excerpts_asked
from seenbefore.base.queueing import enqueue


@shared_task
def collect() -> None:
    has_more = pipeline.plan()
    pipeline.start_reading()
    if has_more:
        enqueue(collect)


@shared_task
def give_up_overdue() -> None:
    pipeline.give_up_overdue()


@receiver(alerts_arriving)
def note_arrivals(alerts: Sequence[Alert], **_: object) -> None:
    pipeline.note_arrivals(alerts)


@receiver(alerts_answered)
def collect_after_first_verdict(**_: object) -> None:
    if pipeline.due_alerts().exists():
        enqueue(collect)


@receiver(excerpts_asked)
def collect_on_request(**_: object) -> None:
    enqueue(collect)
