"""Checks of an installation. Each says what it found and, if that is bad, what to do."""

import shutil
import smtplib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.core import mail
from django.db import Error, connection
from django.db.models import Count, Max, Min
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from kombu.exceptions import OperationalError

from incidents.alerts.models import Alert
from incidents.collectors.health import collector_health
from incidents.collectors.kinds.http import CollectorError
from incidents.collectors.models import Collector
from incidents.digests.models import Subscription
from incidents.models import Incident
from incidents.reader.readings import reader_health
from incidents.slack.connection import check as check_slack
from ingest.remote.errors import SourceError
from ingest.sources.connection_test import try_connection
from seenbefore.base.commands import has_pending_migrations
from seenbefore.celery import app
from seenbefore.operations.health import disk_is_full
from seenbefore.operations.models import Heartbeat
from seenbefore.operations.vitals import (
    active_connections,
    failed_deliveries,
    oldest_unanswered_alert,
    undelivered_digests,
)

SILENCE = timedelta(minutes=2)
# One step of a backfill may take minutes.
SYNC_SILENCE = timedelta(minutes=10)
SLOW_QUEUES = ("read", "sync", "uploads")


@dataclass(frozen=True)
class Result:
    found: str
    advice: str = ""
    failed: bool = False


def failure(found: str, advice: str) -> Result:
    return Result(" ".join(found.split()), advice, failed=True)


def database() -> Iterator[Result]:
    sqlite = connection.vendor == "sqlite"
    try:
        pending = has_pending_migrations()
    except Error as error:
        advice = (
            "Check SEENBEFORE_DATA_DIR and its disk." if sqlite else "Check the server, and DATABASE_URL."
        )
        yield failure(f"It does not answer: {error}", advice)
        return
    where = f"{connection.display_name}, {connection.settings_dict['NAME']}"
    yield failure(f"{where}, is not up to date.", "Run `migrate`.") if pending else Result(where)


def data_folder() -> Iterator[Result]:
    if disk_is_full():
        yield failure(
            f"The disk of {settings.DATA_DIR} is full.", "Free some space: alerts are being refused."
        )
    else:
        yield Result(
            f"{settings.DATA_DIR}, {filesizeformat(shutil.disk_usage(settings.DATA_DIR).free)} free."
        )


def broker() -> Iterator[Result]:
    if not settings.REDIS_URL:
        yield Result("Inside the `serve` process.")
        return
    try:
        with app.connection_for_write() as link:
            link.ensure_connection(max_retries=0)
    except (OperationalError, ValueError) as error:
        advice = "Check the server, and REDIS_URL. Until then, alerts are stored but not matched."
        yield failure(f"Redis does not answer: {error}", advice)
    else:
        yield Result("Redis answers.")


def schedule() -> Iterator[Result]:
    latest = Heartbeat.objects.aggregate(seen=Max("seen"))["seen"]
    if _within(latest, SILENCE):
        yield Result(f"The last heartbeat was {_ago(latest)}.")
    else:
        advice = _start("`celery -A seenbefore beat`, and see that workers run")
        yield failure(f"The last heartbeat was {_ago(latest)}." if latest else "No heartbeat yet.", advice)


def workers() -> Iterator[Result]:
    seen = dict(Heartbeat.objects.values_list("queue", "seen"))
    queues = _queues_in_use()
    silent = [q for q in queues if not _within(seen.get(q), SYNC_SILENCE if q in SLOW_QUEUES else SILENCE)]
    served = _served_queues() if silent else set()
    for queue in queues:
        if queue not in silent:
            yield Result(f"{queue}: took a task {_ago(seen[queue])}.")
        elif queue in served:
            advice = "See that the schedule runs. If it does, the queue is backed up: add a worker."
            yield failure(f"{queue}: has a worker, but no recent heartbeat.", advice)
        else:
            advice = _start(f"`celery -A seenbefore worker --queues {queue}`")
            yield failure(f"{queue}: no worker takes its tasks.", advice)


def alerts() -> Iterator[Result]:
    oldest = oldest_unanswered_alert()
    if oldest and not _within(oldest, SILENCE):
        advice = "Look at the workers of the queues alerts and bulk, and at their logs."
        yield failure(f"An alert that arrived {_ago(oldest)} has no verdict.", advice)
    elif latest := Alert.objects.aggregate(seen=Max("last_seen"))["seen"]:
        yield Result(f"The last one arrived {_ago(latest)}.")
    else:
        yield Result("None has arrived.", "Add the webhook to Alertmanager.")


def outgoing_mail() -> Iterator[Result]:
    if not settings.SMTP_URL:
        yield Result(f"It is kept in {settings.DATA_DIR / 'mail'}.", "Set SEENBEFORE_SMTP_URL to send it.")
        return
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with mail.get_connection():
            result = Result(f"{server} lets us in. No mail was sent.")
    except (OSError, smtplib.SMTPException) as error:
        result = failure(f"{server}: {error}", "Check the server, and SEENBEFORE_SMTP_URL.")
    yield result


def sources() -> Iterator[Result]:
    for link in active_connections():
        source = link.source
        try:
            summary = try_connection(link).summary
        except SourceError as error:
            yield failure(f"{source}: {error}", "Correct its settings on the Sources page.")
            continue
        if source.sync_error:
            advice = "It answers now, so the next sync may work. The Sources page can start one."
            yield failure(f"{source}: the last sync failed. {source.sync_error}", advice)
        else:
            synced = f"Synced {_ago(source.last_synced)}." if source.last_synced else "Not synced yet."
            yield Result(f"{source}: {summary} {synced}")
    if count := Incident.objects.count():
        yield Result(f"{count:,} incidents are searchable.")
    else:
        yield Result("There are no incidents.", "Add a source, or run `ingest`.")


def collectors() -> Iterator[Result]:
    enabled = [health for health in collector_health() if health.collector.enabled]
    for health in enabled:
        collector, advice = health.collector, "Its page, under Collectors, can test it on a recent alert."
        try:
            found = collector.check_connection()
        except CollectorError as error:
            yield failure(f"{collector}: {error}", advice)
            continue
        if health.is_failing:
            yield failure(f"{collector}: its last reading failed. {health.error}", advice)
        else:
            yield Result(f"{collector}: {found}")
    if not enabled:
        yield Result("There is none, so alerts are matched without their logs.", "Add a collector.")


def reader() -> Iterator[Result]:
    health = reader_health()
    if not health.is_on:
        yield Result("It is off.")
    elif health.error:
        yield failure(f"Its last request failed. {health.error}", "Check the model's server.")
    else:
        yield Result(f"{health.read:,} threads read, {health.unusable:,} unusable, {health.unread:,} left.")


def messages() -> Iterator[Result]:
    for name, count in failed_deliveries().items():
        if count:
            yield failure(
                f"{name}: {count} failed in the last day.", "Its page, under Destinations, says why."
            )
        else:
            yield Result(f"{name}: none failed in the last day.")


def slack() -> Iterator[Result]:
    works, found = check_slack()
    yield Result(found) if works else failure(found, "Check the app's two tokens.")


def digests() -> Iterator[Result]:
    undelivered = undelivered_digests().values_list("subscription__name").annotate(Count("pk"), Max("error"))
    for name, count, error in undelivered.order_by("subscription__name"):
        yield failure(f"{name}: {count} not delivered. {error}", "Its page, under Digests, lists each mail.")
    next_due = Subscription.objects.filter(enabled=True).aggregate(at=Min("next_due"))["at"]
    if next_due is None:
        yield Result("Nobody has subscribed.")
    elif _within(next_due, SYNC_SILENCE):
        yield Result(f"The next one is due {_ago(next_due)}.")
    else:
        yield failure(f"One was due {_ago(next_due)}.", "Look at the schedule, and at the workers of sync.")


CHECKS: dict[str, Callable[[], Iterator[Result]]] = {
    "folder": data_folder,
    "database": database,
    "broker": broker,
    "schedule": schedule,
    "workers": workers,
    "alerts": alerts,
    "mail": outgoing_mail,
    "sources": sources,
    "collectors": collectors,
    "reader": reader,
    "messages": messages,
    "slack": slack,
    "digests": digests,
}


def run(name: str) -> Iterator[Result]:
    try:
        yield from CHECKS[name]()
    except Error:
        yield failure("Not checked.", "Mend the database first.")


def _queues_in_use() -> list[str]:
    optional = {"collect": Collector.objects.filter(enabled=True).exists(), "read": bool(settings.READER_URL)}
    return [queue for queue in settings.QUEUES if optional.get(queue, True)]


def _served_queues() -> set[str]:
    if not settings.REDIS_URL or any(result.failed for result in broker()):
        return set()
    replies: Any = app.control.inspect(timeout=3).active_queues() or {}
    return {queue["name"] for queues in replies.values() for queue in queues}


def _start(process: str) -> str:
    return f"Start {process}." if settings.REDIS_URL else "Start `serve`, and give it 20 seconds."


def _within(moment: datetime | None, span: timedelta) -> bool:
    return moment is not None and timezone.now() - moment < span


def _ago(moment: datetime) -> str:
    return str(naturaltime(moment)).replace("\xa0", " ")
