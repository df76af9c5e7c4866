from importlib import import_module

from django.apps import AppConfig

from seenbefore.base.queueing import periodic


class NotificationsConfig(AppConfig):
    name = "incidents.notifications"
    # Finds retries that are due, and what the broker lost.
    beat_schedule = {"send_messages": periodic("incidents.notifications.tasks.send_messages", 3, expires=18)}

    def ready(self) -> None:
        import_module("incidents.notifications.tasks")  # connects its receiver
