"""Keeping an uploaded file, and importing it in steps that leave the queue to others in between."""

import base64
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, timedelta
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from django.core.files import File
from django.db.models import F
from django.utils import timezone

from incidents.analysis.redaction import redact
from incidents.documents import Document
from incidents.storage import refresh_statistics
from incidents.storage.statistics import statistics_are_stale
from ingest.dates import DateOrder
from ingest.exports.export import Export, Options
from ingest.exports.refusals import MEGABYTE, Refusal
from ingest.files.importing import REFUSED, import_all
from ingest.files.models import Upload
from ingest.files.reading import read_export, unpacked_name
from seenbefore.base import vault

STEP_SECONDS = 3.0
# A step must read past the records that are done. Working this much longer keeps the total cost linear.
WORK_PER_CATCH_UP = 4
LEASE = timedelta(minutes=10)
MAX_ATTEMPTS = 3
MAX_MESSAGES = 100


def keep(upload: Upload, file: "File[bytes]") -> None:
    """Each chunk is a short write of its own, and the upload is due only after the last."""
    upload.save()
    while chunk := file.read(MEGABYTE):
        upload.chunks.create(sealed=vault.seal(base64.b64encode(chunk).decode()))
    upload.due = timezone.now()
    upload.save(update_fields=["due"])


def import_next_step(upload_id: int) -> bool:
    """Whether more remains. Safe to run twice: only the worker that takes the lease goes on."""
    now = timezone.now()
    if not Upload.objects.filter(pk=upload_id, due__lte=now).update(
        due=now + LEASE, attempts=F("attempts") + 1
    ):
        return False
    upload = Upload.objects.get(pk=upload_id)
    if upload.attempts > MAX_ATTEMPTS:
        _give_up(
            upload, f"the import stopped {MAX_ATTEMPTS} times at the same place; the server's log says why"
        )
    else:
        try:
            _step(upload)
        except vault.SecretUnavailable:
            _give_up(upload, "the installation's secret key has changed; upload the file again")
    upload.attempts = 0
    upload.due = None if upload.finished else timezone.now()
    upload.save()
    if upload.finished:
        _clear_up(upload)
    return not upload.finished


def _step(upload: Upload) -> None:
    def report(refusal: Refusal) -> None:
        if len(upload.messages) < MAX_MESSAGES:
            upload.messages.append(redact(str(refusal)))

    started = time.monotonic()
    counts = Counter(upload.counts)
    with _restored(upload) as export:
        import_all(_next_items(upload, export, started), counts, report)
    upload.counts = counts


def _next_items(upload: Upload, export: Export, started: float) -> Iterator[Document | Refusal]:
    deadline = None
    for item in islice(read_export(export), upload.records_done, None):
        now = time.monotonic()
        deadline = deadline or now + max(STEP_SECONDS, WORK_PER_CATCH_UP * (now - started))
        upload.records_done += 1
        upload.bytes_done = export.bytes_read
        yield item
        if time.monotonic() >= deadline:
            return
    upload.finished = timezone.now()


@contextmanager
def _restored(upload: Upload) -> Iterator[Export]:
    options = Options(
        origin=upload.origin,
        encoding=upload.encoding,
        date_order=DateOrder(upload.date_order) if upload.date_order else None,
        zone=ZoneInfo(upload.time_zone) if upload.time_zone else UTC,
    )
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        with path.open("wb") as file:
            for chunk_id in upload.chunks.values_list("pk", flat=True):
                file.write(base64.b64decode(vault.unseal(upload.chunks.get(pk=chunk_id).sealed)))
        yield Export(path, upload.name, "", unpacked_name(upload.name), options)


def _give_up(upload: Upload, cause: str) -> None:
    upload.messages.append(str(Refusal(upload.name, None, cause)))
    upload.counts = Counter(upload.counts) + Counter([REFUSED])
    upload.finished = timezone.now()


def _clear_up(upload: Upload) -> None:
    for chunk_id in upload.chunks.values_list("pk", flat=True):
        upload.chunks.filter(pk=chunk_id).delete()
    if statistics_are_stale():
        refresh_statistics()
