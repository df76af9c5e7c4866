from importlib import import_module

from django.apps import AppConfig

from seenbefore.base.queueing import periodic


class ReaderConfig(AppConfig):
    name = "incidents.reader"
    beat_schedule = {"read_threads": periodic("incidents.reader.tasks.read_threads", 15, expires=90)}

    def ready(self) -> None:
        import_module("incidents.reader.tasks")  # connects its receivers
