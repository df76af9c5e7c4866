from celery import shared_task
from django.dispatch import receiver

from incidents.alerts.answers import alerts_answered
from incidents.notifications.dispatch import dispatch
from seenbefore.base.queueing import enqueue


@shared_task
def send_messages() -> None:
    dispatch()


@receiver(alerts_answered)
def announce_answers(**_: object) -> None:
    enqueue(send_messages)
