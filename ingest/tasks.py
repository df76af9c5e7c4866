"""Syncing in the background."""

from celery import shared_task
from django.db.models import Q, QuerySet
from django.utils import timezone

from incidents.models import Source
from incidents.storage import remove_source
from ingest.models import Connection
from ingest.sync.lease import unleased
from ingest.sync.runner import run_step
from seenbefore.base.queueing import enqueue


@shared_task
def sync_step(source_id: int, turn: int) -> None:
    """The next step goes to the back of the queue, so that sources take turns."""
    if run_step(source_id, turn):
        enqueue_due(Connection.objects.filter(pk=source_id))


@shared_task
def sync_due_sources() -> None:
    enqueue_due(Connection.objects.all())


@shared_task
def remove_imported_source(source_id: int) -> None:
    if source := Source.objects.filter(pk=source_id, connection=None).first():
        remove_source(source)


def enqueue_due(connections: QuerySet[Connection]) -> None:
    due = connections.filter(unleased(), Q(removing=True) | Q(paused=False, due__lte=timezone.now()))
    for source_id, turn in due.values_list("pk", "turn"):
        enqueue(sync_step, source_id, turn)
