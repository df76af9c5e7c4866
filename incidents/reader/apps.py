from importlib import import_module

from django.apps import AppConfig


class ReaderConfig(AppConfig):
    name = "incidents.reader"
    beat_schedule = {
        "read_threads": {
            "task": "incidents.reader.tasks.read_threads",
            "schedule": 15,
            "options": {"expires": 90},
        }
    }

    def ready(self) -> None:
        import_module("incidents.reader.tasks")  # connects its receivers
