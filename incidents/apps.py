from django.apps import AppConfig

from seenbefore.base.queueing import periodic


class IncidentsConfig(AppConfig):
    name = "incidents"
    beat_schedule = {
        "statistics": periodic("incidents.tasks.keep_statistics_fresh", 30, expires=30),
        "reanalysis": periodic("incidents.tasks.reanalyse_outdated", 300, expires=300),
    }
