"""Keeping an uploaded file, and importing it in steps that leave the queue to others in between."""

import base64
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, timedelta
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from django.core.files import File
from django.db.models import F, Q
from django.utils import timezone

from incidents.analysis.redaction import redact
from incidents.digests.audience import unquoted_notice
from incidents.documents import Document, Tracker
from incidents.models import Incident, Source
from incidents.models.tickets import UNPLACED
from incidents.storage import load_documents, refresh_statistics, remove_incidents
from incidents.storage.statistics import statistics_are_stale
from ingest.dates import DateOrder
from ingest.exports.export import Export, Options, unpacked_name
from ingest.exports.refusals import MEGABYTE, Refusal, RefusalKind
from ingest.files.imports import REFUSED, import_all
from ingest.files.models import Upload
from ingest.files.reader import read_export
from seenbefore.base import vault
from seenbefore.base.leases import Lease

UPLOADED = f"{UNPLACED}{Tracker.OTHER}"  # the origin of documents that belong to no tracker
STEP_SECONDS = 3.0
# A step must read past the records that are done. Working this much longer keeps the total cost linear.
WORK_PER_CATCH_UP = 4
LEASE = Lease("due", timedelta(minutes=10))
MAX_ATTEMPTS = 3
MAX_MESSAGES = 100
MAX_SKIPPED_MESSAGES = 20  # an archive's pictures must leave room for what matters


def keep(upload: Upload, file: "File[bytes]") -> None:
    """Each chunk is a short write of its own, and the upload is due only after the last."""
    upload.save()
    while chunk := file.read(MEGABYTE):
        upload.chunks.create(sealed=vault.seal(base64.b64encode(chunk).decode()))
    upload.due = timezone.now()
    upload.save(update_fields=["due"])


def import_next_step(upload_id: int) -> bool:
    """Whether more remains. Safe to run twice: only the worker that takes the lease goes on."""
    # One that is not due is still arriving, or has finished.
    if not LEASE.take(Upload.objects.filter(pk=upload_id, due__isnull=False), attempts=F("attempts") + 1):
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
    if upload.finished:
        upload.messages += _notices(upload)
    upload.attempts = 0
    upload.due = None if upload.finished else timezone.now()
    upload.save()
    if upload.finished:
        _clear_up(upload)
    return not upload.finished


def remove(upload: Upload) -> int:
    """With the tickets and documents that it added. Returns how many those were."""
    count = remove_incidents(Incident.objects.filter(upload_id=upload.pk))
    upload.delete()
    return count


def _step(upload: Upload) -> None:
    def report(refusal: Refusal) -> None:
        room = MAX_SKIPPED_MESSAGES if refusal.kind is RefusalKind.SKIPPED else MAX_MESSAGES
        if len(upload.messages) < room:
            upload.messages.append(redact(str(refusal)))

    started = time.monotonic()
    counts = Counter(upload.counts)
    with _restored(upload) as export:
        import_all(_next_items(upload, export, started), counts, report, upload_id=upload.pk)
    upload.counts = counts


def _next_items(upload: Upload, export: Export, started: float) -> Iterator[Document | Refusal]:
    deadline = None
    for item in islice(read_export(export), upload.records_done, None):
        now = time.monotonic()
        deadline = deadline or now + max(STEP_SECONDS, WORK_PER_CATCH_UP * (now - started))
        upload.records_done += 1
        upload.bytes_done = export.bytes_read
        yield _identified(item) if isinstance(item, Document) else item
        if time.monotonic() >= deadline:
            return
    upload.finished = timezone.now()


def _identified(document: Document) -> Document:
    """Two uploads can both be README.md. One replaces the other only if it is an edit of it."""
    if document.origin != UPLOADED:
        return document
    name, words = document.native_id, _words(document)
    namesakes = Incident.objects.filter(
        Q(native_id=name) | Q(native_id__startswith=f"{name}#"),
        source__origin=UPLOADED,
        title=redact(document.title),
    )
    for stored in load_documents(list(namesakes)):
        if 2 * len(words & _words(stored)) >= len(words | _words(stored)):
            return replace(document, native_id=stored.native_id)
    mark = blake2b(" ".join([document.title, *sorted(words)]).encode(), digest_size=6).hexdigest()
    return replace(document, native_id=f"{name}#{mark}")


def _words(document: Document) -> set[str]:
    return {word for entry in document.entries for word in entry.text.split()}


def _notices(upload: Upload) -> list[str]:
    added = Incident.objects.filter(upload_id=upload.pk)
    others = Incident.objects.exclude(upload_id=upload.pk)
    new_sources = Source.objects.filter(pk__in=added.values("source")).exclude(pk__in=others.values("source"))
    return list(filter(None, map(unquoted_notice, new_sources)))


@contextmanager
def _restored(upload: Upload) -> Iterator[Export]:
    options = Options(
        origin=upload.origin,
        keep_own_origin=True,
        encoding=upload.encoding,
        date_order=DateOrder(upload.date_order) if upload.date_order else None,
        zone=ZoneInfo(upload.time_zone) if upload.time_zone else UTC,
    )
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        with path.open("wb") as file:
            for chunk_id in upload.chunks.values_list("pk", flat=True):
                file.write(base64.b64decode(vault.unseal(upload.chunks.get(pk=chunk_id).sealed)))
        yield Export(path, upload.name, UPLOADED, unpacked_name(upload.name), options)


def _give_up(upload: Upload, cause: str) -> None:
    upload.messages.append(str(Refusal(upload.name, None, cause)))
    upload.counts = Counter(upload.counts) + Counter([REFUSED])
    upload.finished = timezone.now()


def _clear_up(upload: Upload) -> None:
    for chunk_id in upload.chunks.values_list("pk", flat=True):
        upload.chunks.filter(pk=chunk_id).delete()
    if statistics_are_stale():
        refresh_statistics()
