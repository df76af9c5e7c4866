"""The Celery application: `celery -A seenbefore worker` and `celery -A seenbefore beat`."""

import os
from datetime import UTC, datetime
from typing import Any

from celery import Celery, signals
from django.db import close_old_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "seenbefore.settings")


def make_celery_app(*, set_as_current: bool = True) -> Celery:
    celery = Celery("seenbefore", set_as_current=set_as_current)
    celery.config_from_object("django.conf:settings", namespace="CELERY")
    celery.autodiscover_tasks()
    return celery


@signals.beat_init.connect
def schedule_periodic_tasks(sender: Any, **_: Any) -> None:
    """Each Django app lists its own periodic tasks, as `beat_schedule` on its AppConfig."""
    from django.apps import apps

    # All are due at once: work may have been left while nothing ran, and beat remembers no earlier run.
    overdue = {"last_run_at": datetime.fromtimestamp(0, UTC)}
    for config in apps.get_app_configs():
        for name, entry in getattr(config, "beat_schedule", {}).items():
            sender.scheduler.update_from_dict({name: entry | overdue})


@signals.celeryd_after_setup.connect
def help_with_uploads(instance: Any, **_: Any) -> None:
    """A deployment need not have a worker for uploads: whoever takes `sync` takes them too."""
    queues = instance.app.amqp.queues
    if "sync" in queues.consume_from:
        queues.select_add("uploads")


@signals.task_prerun.connect
def drop_broken_connections(task: Any, **_: Any) -> None:
    """As Django does for each request. An eager task runs in its caller's transaction."""
    if not task.request.is_eager:
        close_old_connections()


app = make_celery_app()
# Web threads have no current app of their own.
app.set_default()
