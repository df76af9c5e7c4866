"""Handing work to Celery. Rows are the truth, so a broker that is down only causes a delay."""

import logging
import threading
import time
from typing import TYPE_CHECKING, Any

from django.db import transaction
from kombu.exceptions import OperationalError

if TYPE_CHECKING:
    from celery import Task

logger = logging.getLogger(__name__)

# After a failure, requests do not each wait for the broker's timeout.
PAUSE_SECONDS = 2
_paused_until = 0.0
# Celery's own pool of connections waits for a broker that is down.
_thread = threading.local()


def enqueue(
    task: "Task[..., Any]", *args: int | str, queue: str | None = None, countdown: float | None = None
) -> None:
    """Send the task once the transaction commits. If that fails, a periodic sweep must find the row."""
    options: dict[str, Any] = {"countdown": countdown} | ({"queue": queue} if queue else {})
    transaction.on_commit(lambda: _send(task, args, options))


def periodic(task: str, seconds: int, *, expires: int, **options: str) -> dict[str, object]:
    """An entry of an app's `beat_schedule`. It expires, so that it does not pile up while no worker runs."""
    return {"task": task, "schedule": seconds, "options": {"expires": expires, **options}}


def _send(task: "Task[..., Any]", args: tuple[int | str, ...], options: dict[str, Any]) -> None:
    global _paused_until
    if time.monotonic() < _paused_until:
        return
    try:
        if not hasattr(_thread, "producer"):
            connection = task.app.connection_for_write(transport_options={"max_retries": 0})
            _thread.producer = task.app.amqp.Producer(connection)
        task.apply_async(args, retry=False, producer=_thread.producer, **options)
    except OperationalError as error:
        vars(_thread).pop("producer", None)
        _paused_until = time.monotonic() + PAUSE_SECONDS
        logger.warning("%s is left to the sweep, as the broker is unreachable: %s", task.name, error)
