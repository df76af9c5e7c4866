from importlib import import_module

from django.apps import AppConfig

from seenbefore.base.queueing import periodic


class CollectorsConfig(AppConfig):
    name = "incidents.collectors"
    beat_schedule = {
        # Finds what waited for a budget, what the broker lost, and what a dead worker held.
        "collect": periodic("incidents.collectors.tasks.collect", 3, expires=18),
        # On another queue, as it must also run where no worker serves `collect`.
        "give_up_overdue": periodic(
            "incidents.collectors.tasks.give_up_overdue", 15, expires=90, queue="bulk"
        ),
    }

    def ready(self) -> None:
        import_module("incidents.collectors.tasks")  # connects its receivers
