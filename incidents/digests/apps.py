from django.apps import AppConfig

from seenbefore.base.queueing import periodic


class DigestsConfig(AppConfig):
    name = "incidents.digests"
    # Rows say what is due, so a tick that is missed or doubled changes nothing.
    beat_schedule = {"send_digests": periodic("incidents.digests.tasks.send_digests", 15, expires=900)}
