"""One step of a sync: take the lease, work for a short while, record when to go on."""

import logging
import time
from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from incidents.models import Source
from incidents.storage import remove_source
from ingest.kinds import TRACKERS
from ingest.models import Connection
from ingest.remote.errors import CredentialsRefused, LockedOut, RateLimited, SourceError, Unavailable
from ingest.sync.changes import Lister
from ingest.sync.client import RateCap, open_client
from ingest.sync.folders import read_folder
from ingest.sync.git import remove_clone
from ingest.sync.lease import Interrupted, Lease
from ingest.sync.tickets import read_batch
from seenbefore.base.retries import backoff

logger = logging.getLogger(__name__)

STEP_SECONDS = 20.0
FIRST_WAIT = timedelta(seconds=10)
LONGEST_WAIT = timedelta(minutes=30)
# Trackers lock an account or block an address that keeps sending a bad token.
REFUSAL_WAIT = timedelta(hours=6)


def run_step(source_id: int, turn: int) -> bool:
    """False if the turn has passed or another step is running."""
    if not (lease := Lease.take(source_id, turn)):
        return False
    try:
        with suppress(Interrupted):
            if lease.connection.removing:
                remove_clone(lease.connection)
                remove_source(lease.connection.source)
            elif not lease.connection.paused:
                _step(lease)
    finally:
        lease.release()
    return True


def _step(lease: Lease) -> None:
    connection = lease.connection
    if connection.not_before and connection.not_before > timezone.now():
        lease.save(due=connection.not_before)
        return
    if connection.run_started is None:
        lease.save(run_started=timezone.now(), run_read=0)
    try:
        more = _sync_tracker(lease) if connection.kind in TRACKERS else read_folder(lease, STEP_SECONDS)
    except SourceError as error:
        logger.warning("Cannot sync %s: %s", connection, error)
        _record_failure(lease, error)
    except Interrupted:
        raise
    except Exception as error:
        logger.exception("Cannot sync %s", connection)
        _record_failure(lease, Unavailable(f"Seenbefore failed ({type(error).__name__}). Its log says more."))
    else:
        _record_success(lease, more)


def _sync_tracker(lease: Lease) -> bool:
    """Listing runs ahead of reading, so tickets arrive at once and their total is soon known."""
    with open_client(lease.connection, RateCap(lease.connection, lease.keep_alive)) as client:
        lister = Lister(lease, client, client.sign_in().server_time - timezone.now())
        deadline = time.monotonic() + STEP_SECONDS
        while lister.advance() | read_batch(lease, client, deadline):
            if time.monotonic() > deadline:
                return True
    return False


def _record_success(lease: Lease, more: bool) -> None:
    connection, now = lease.connection, timezone.now()
    due, run_started = (now, connection.run_started) if more else (connection.follow_due, None)
    with lease.saving(due=due, run_started=run_started, failures=0, not_before=None):
        Source.objects.filter(pk=connection.pk).update(last_synced=now, sync_error="")


def _record_failure(lease: Lease, error: SourceError) -> None:
    connection = lease.connection
    wait = _wait_after(error, connection)
    due = None if wait is None else timezone.now() + wait
    if isinstance(error, RateLimited):
        # Binds even if this step has been interrupted.
        Connection.objects.filter(pk=connection.pk).update(not_before=due)
    elif not isinstance(error, Unavailable):
        # The last pages may have been listed anonymously, or the cursor has expired.
        lease.save(follow_cursor="", survey_cursor="", survey_window=0)
    with lease.saving(due=due, failures=connection.failures + 1):
        Source.objects.filter(pk=connection.pk).update(sync_error=str(error))


def _wait_after(error: SourceError, connection: Connection) -> timedelta | None:
    """None: until someone asks for a sync."""
    if isinstance(error, LockedOut):
        return None
    if isinstance(error, CredentialsRefused):
        return REFUSAL_WAIT
    if not isinstance(error, RateLimited):
        return backoff(connection.failures, FIRST_WAIT, LONGEST_WAIT)
    first = FIRST_WAIT if error.retry_after else TRACKERS[connection.kind].first_rate_limit_wait
    return backoff(connection.failures, first, max(first, LONGEST_WAIT), error.retry_after)
