"""Driving a sync as a worker would, and comparing its result with the tracker."""

from django.utils import timezone

from incidents.models import Incident
from ingest.models import Connection
from ingest.sources.control import request_sync
from ingest.sync.runner import run_step
from tests.support.connections import save_connection


def connect(tracker, **values):
    account = {"username": tracker.username} if tracker.username else {}
    usual = {"url": tracker.url, "kind": tracker.kind, "token": tracker.token, "requests_per_minute": 60_000}
    return save_connection(usual | account | values)


def current(connection):
    return Connection.objects.select_related("source").get(pk=connection.pk)


def step(connection):
    run_step(connection.pk, current(connection).turn)
    return current(connection)


def sync(connection, **options):
    """Until it is up to date or has to wait. Returns the connection as it then is."""
    request_sync(connection, **options)
    for _ in range(1000):
        connection = step(connection)
        if connection.source.sync_error or connection.due > timezone.now():
            return connection
    raise AssertionError("The sync does not end")


def titles():
    return set(Incident.objects.values_list("title", flat=True))


def texts(kind="comment"):
    return list(Incident.objects.get().entries.filter(kind=kind).values_list("text", flat=True))


def stored_tickets():
    return {
        incident.native_id: (
            incident.title,
            incident.status,
            [entry.text for entry in incident.entries.all() if entry.kind == "comment"],
        )
        for incident in Incident.objects.prefetch_related("entries")
    }


def open_tickets(tracker):
    return {tracker.native_id(ticket): tracker.summary(ticket) for ticket in tracker.visible(signed_in=False)}
