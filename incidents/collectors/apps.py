from importlib import import_module

from django.apps import AppConfig


class CollectorsConfig(AppConfig):
    name = "incidents.collectors"
    beat_schedule = {
        # Finds what waited for a budget, what the broker lost, and what a dead worker held.
        "collect": {"task": "incidents.collectors.tasks.collect", "schedule": 3, "options": {"expires": 18}},
        # On another queue, as it must also run where no worker serves `collect`.
        "give_up_overdue": {
            "task": "incidents.collectors.tasks.give_up_overdue",
            "schedule": 15,
            "options": {"expires": 90, "queue": "bulk"},
        },
    }

    def ready(self) -> None:
        import_module("incidents.collectors.tasks")  # connects its receivers
