from celery import shared_task

from incidents.digests.dispatch import plan_mailings, send_due
from seenbefore.base.queueing import enqueue

# Then the worker is given back to the queue's other tasks.
TURN_SECONDS = 20


@shared_task
def send_digests() -> None:
    plan_mailings()
    if send_due(TURN_SECONDS):
        enqueue(send_digests)
