from django.apps import AppConfig

from seenbefore.base.queueing import periodic


class AlertsConfig(AppConfig):
    name = "incidents.alerts"
    beat_schedule = {
        task: periodic(f"incidents.alerts.tasks.{task}", seconds, expires=6 * seconds)
        for task, seconds in {"sweep_alerts": 3, "recheck_alerts": 10, "tidy_alerts": 60}.items()
    }
