import logging
from collections.abc import Sequence

from celery.signals import setup_logging
from django.apps import AppConfig
from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from seenbefore.base.queueing import periodic

HEARTBEAT_SECONDS = 15


@setup_logging.connect
def keep_django_logging(**_: object) -> None:
    """With a receiver for this signal, Celery sets up no handlers of its own."""
    logging.captureWarnings(True)


@receiver(connection_created)
def switch_off_jit(connection: BaseDatabaseWrapper, **_: object) -> None:
    """Compiling can take ten times as long as the query. Poolers refuse it as a connection option."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET jit = off")


def _heartbeat(queue: str) -> dict[str, object]:
    task = "seenbefore.operations.tasks.record_heartbeat"
    return periodic(task, HEARTBEAT_SECONDS, expires=600, queue=queue) | {"args": [queue]}


class OperationsConfig(AppConfig):
    name = "seenbefore.operations"
    beat_schedule = {
        **{f"heartbeat-{queue}": _heartbeat(queue) for queue in settings.QUEUES},
        "remasking": periodic("seenbefore.operations.tasks.mask_stored_text", 60, expires=60),
        "retention": periodic("seenbefore.operations.tasks.apply_retention", 900, expires=900),
    }

    def ready(self) -> None:
        post_migrate.connect(_after_migrating, sender=self)


def _after_migrating(plan: Sequence[object] = (), **_: object) -> None:
    from seenbefore.operations.remasking import pass_over_empty_tables

    if plan:
        pass_over_empty_tables()
