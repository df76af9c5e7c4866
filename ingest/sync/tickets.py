"""Reading and storing the tickets that are due, newest first."""

import logging
import time
from datetime import datetime, timedelta

from django.db import Error as DatabaseError
from django.db.models import F
from django.utils import timezone

from incidents.documents import Document, EntryKind
from incidents.models import Entry
from incidents.storage import store, withdraw
from incidents.storage.batches import BATCH_SIZE
from ingest.exports.refusals import describe_fault
from ingest.models import ListedTicket
from ingest.records import InvalidRecord
from ingest.remote.errors import Declined, SourceError, Unavailable, Unusable
from ingest.remote.protocol import Gone, TrackerClient
from ingest.sync.lease import Interrupted, Lease

logger = logging.getLogger(__name__)

# One ticket that always fails must not hold up the rest: it is tried alone, then set aside.
FAILURES_BEFORE_ALONE = 2
FAILURES_BEFORE_ASIDE = 4
TIME_ASIDE = timedelta(hours=1)


def read_batch(lease: Lease, client: TrackerClient, deadline: float) -> bool:
    """False if nothing was due. What was read before an error or the deadline is kept."""
    queue = lease.connection.tickets.filter(due__lte=timezone.now()).order_by("failures", "-updated")
    rows = list(queue[:BATCH_SIZE])
    if not rows:
        return False
    rows = [row for row in rows if row.failures < FAILURES_BEFORE_ALONE] or rows[:1]
    _read(lease, client, rows, deadline)
    return True


def _read(lease: Lease, client: TrackerClient, rows: list[ListedTicket], deadline: float) -> None:
    started, unread = timezone.now(), {row.native_id: row for row in rows}
    items: list[tuple[ListedTicket, Document | Gone]] = []
    try:
        for item in client.read(list(unread), _downloaded(lease, list(unread))):
            if row := unread.pop(item.native_id, None):
                items.append((row, item))
            if time.monotonic() > deadline:
                return
        if unread:
            raise Unusable("The tracker answered with another ticket than the one asked for.")
    except (Unavailable, Declined, Unusable, InvalidRecord) as error:
        if not _count_failure(lease, list(unread.values()), str(error)) and isinstance(error, Unavailable):
            raise
    except (SourceError, Interrupted, DatabaseError):
        raise
    except Exception as error:
        logger.exception("Cannot read a ticket of %s", lease.connection)
        _count_failure(lease, list(unread.values()), describe_fault(error))
    finally:
        _keep(lease, items, started)


def _downloaded(lease: Lease, native_ids: list[str]) -> dict[str, str]:
    incidents = lease.connection.source.incidents.filter(native_id__in=native_ids)
    attachments = Entry.objects.filter(incident__in=incidents, kind=EntryKind.ATTACHMENT)
    return dict(attachments.values_list("native_id", "text"))


def _count_failure(lease: Lease, rows: list[ListedTicket], problem: str) -> bool:
    """True if a ticket was set aside."""
    failed = ListedTicket.objects.filter(pk__in=[row.pk for row in rows], due__isnull=False)
    failed.update(failures=F("failures") + 1)
    hopeless = failed.filter(failures__gte=FAILURES_BEFORE_ASIDE)
    if not hopeless.update(due=timezone.now() + TIME_ASIDE, problem=problem):
        return False
    if not lease.connection.tickets.filter(due=None).exists():
        raise SourceError(f"No ticket can be read. {problem}")
    return True


def store_synced(lease: Lease, documents: list[Document]) -> dict[str, str]:
    """Returns why some could not be stored, by native id."""
    problems = {}

    def note(document: Document, error: Exception) -> None:
        problems[document.native_id] = describe_fault(error)

    for _ in store(documents, live=True, on_error=note):
        lease.keep_alive()
    return problems


def _keep(lease: Lease, items: list[tuple[ListedTicket, Document | Gone]], started: datetime) -> None:
    if not items:
        return
    connection = lease.connection
    documents = [(row, item) for row, item in items if isinstance(item, Document)]
    gone = [row.native_id for row, item in items if isinstance(item, Gone)]
    lease.save()
    problems = store_synced(lease, [document for _, document in documents])
    withdraw(list(connection.source.incidents.filter(native_id__in=gone)))
    for row, document in documents:
        # The copy's own time: if it came from a replica that lags, the next listing differs from it.
        row.updated = document.updated or row.updated
        row.read, row.failures, row.problem = started, 0, problems.get(row.native_id, "")
        row.due = started + TIME_ASIDE if row.problem else None
    # Only after the writes, so that a crash repeats a ticket and never skips one.
    with lease.saving(run_read=connection.run_read + len(items), failures=0):
        connection.tickets.filter(native_id__in=gone).delete()
        ListedTicket.objects.bulk_update(
            [row for row, _ in documents], ["updated", "read", "due", "failures", "problem"]
        )
