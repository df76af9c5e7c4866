from django.apps import AppConfig

from seenbefore.base.queueing import periodic


class IngestConfig(AppConfig):
    name = "ingest"
    beat_schedule = {
        "sources": periodic("ingest.tasks.sync_due_sources", 10, expires=60),
    }
