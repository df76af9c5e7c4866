"""Background upkeep of what is derived."""

from celery import shared_task

from incidents.analysis.pipeline import ANALYSER_VERSION
from incidents.models import Incident
from incidents.storage import reanalyse, refresh_statistics
from incidents.storage.statistics import statistics_are_stale
from seenbefore.base.queueing import enqueue

REANALYSIS_STEP = 200


@shared_task
def keep_statistics_fresh() -> None:
    if statistics_are_stale():
        refresh_statistics()


@shared_task
def reanalyse_outdated() -> None:
    """In short steps, so that syncs get their turn."""
    outdated = list(Incident.objects.filter(analyser_version__lt=ANALYSER_VERSION)[:REANALYSIS_STEP])
    reanalyse(outdated, skip_failures=True)
    if len(outdated) == REANALYSIS_STEP:
        enqueue(reanalyse_outdated)
