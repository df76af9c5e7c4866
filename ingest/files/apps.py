from django.apps import AppConfig

from seenbefore.base.queueing import periodic


class FilesConfig(AppConfig):
    name = "ingest.files"
    label = "uploads"
    beat_schedule = {"sweep-uploads": periodic("ingest.files.tasks.sweep_uploads", 30, expires=180)}
