from django.apps import AppConfig

from seenbefore.base.queueing import periodic


class SearchConfig(AppConfig):
    name = "incidents.search"
    beat_schedule = {"pastes": periodic("incidents.search.tasks.prune_pastes", 3600, expires=3600)}
