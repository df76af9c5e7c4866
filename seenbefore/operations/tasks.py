from celery import shared_task
from django.utils import timezone

from seenbefore.base.queueing import enqueue
from seenbefore.operations.models import Heartbeat
from seenbefore.operations.remasking import mask_some
from seenbefore.operations.retention import forget_some


@shared_task
def record_heartbeat(queue: str) -> None:
    Heartbeat.objects.update_or_create(queue=queue, defaults={"seen": timezone.now()})


@shared_task
def apply_retention() -> None:
    if forget_some():
        enqueue(apply_retention)


@shared_task
def mask_stored_text() -> None:
    if mask_some():
        enqueue(mask_stored_text)
