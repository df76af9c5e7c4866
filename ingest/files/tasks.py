from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from incidents.models import Incident
from ingest.files.models import Upload
from ingest.files.uploads import import_next_step
from seenbefore.base.queueing import enqueue

KEPT_FOR = timedelta(days=30)
# Until then, the task for the next step may just be waiting in the queue.
LOST_AFTER = timedelta(minutes=1)
# Neither due nor finished: the request died while the file was being stored.
ABANDONED_AFTER = timedelta(hours=1)


@shared_task
def import_upload(upload_id: int) -> None:
    if import_next_step(upload_id):
        enqueue(import_upload, upload_id)


@shared_task
def sweep_uploads() -> None:
    now = timezone.now()
    for upload_id in Upload.objects.filter(due__lte=now - LOST_AFTER).values_list("pk", flat=True):
        enqueue(import_upload, upload_id)
    # One that added something stays, so that it can be removed with it.
    removable = Incident.objects.filter(upload_id__isnull=False).values("upload_id")
    Upload.objects.filter(finished__lt=now - KEPT_FOR).exclude(pk__in=removable).delete()
    Upload.objects.filter(due=None, finished=None, created__lt=now - ABANDONED_AFTER).delete()
