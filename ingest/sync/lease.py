"""One step at a time for each source, across all workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Self

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from ingest.models import Connection
from seenbefore.base import leases

# Longer than any one request. A killed worker holds up its source for this long.
DURATION = timedelta(minutes=2)
LEASE = leases.Lease("leased_until", DURATION)
RENEWAL = timedelta(seconds=5)


class Interrupted(Exception):
    """The source was edited, paused or removed, or another worker has taken it over."""


def unleased() -> Q:
    return LEASE.free()


class Lease:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    @classmethod
    def take(cls, source_id: int, turn: int) -> Self | None:
        """Only one of the tasks that were sent for a turn gets it."""
        with transaction.atomic():
            if not LEASE.take(Connection.objects.filter(pk=source_id, turn=turn), turn=turn + 1):
                return None
            return cls(Connection.objects.select_related("source").get(pk=source_id))

    def save(self, **fields: object) -> None:
        """Write to the connection and renew the lease, or raise `Interrupted`."""
        fields["leased_until"] = LEASE.end()
        if not Connection.objects.filter(pk=self.connection.pk, turn=self.connection.turn).update(**fields):
            raise Interrupted
        for name, value in fields.items():
            setattr(self.connection, name, value)

    @contextmanager
    def saving(self, **fields: object) -> Iterator[None]:
        """`save`, in one transaction with the block's own writes."""
        with transaction.atomic():
            self.save(**fields)
            yield

    def keep_alive(self) -> None:
        until = self.connection.leased_until
        if until is None or until - timezone.now() < DURATION - RENEWAL:
            self.save()

    def release(self) -> None:
        mine = Connection.objects.filter(pk=self.connection.pk, leased_until=self.connection.leased_until)
        mine.update(leased_until=None)
