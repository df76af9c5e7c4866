"""No task carries a ticket: each looks at the rows, so losing or repeating one does no harm."""

import time
from collections.abc import Mapping

from celery import shared_task
from django.conf import settings
from django.dispatch import receiver

from incidents.analysis.pipeline import Analysis
from incidents.models import Problem
from incidents.reader import readings
from incidents.storage.derived import findings_written
from incidents.storage.quotes import quotes_shown

# As long as the schedule's period, so that a backlog is read without a pause and runs do not multiply.
RUN_SECONDS = 15


@shared_task
def read_threads() -> None:
    deadline = time.monotonic() + RUN_SECONDS
    while time.monotonic() < deadline and readings.read_next():
        pass


@receiver(quotes_shown)
def read_these_first(problem_ids: list[int], **_: object) -> None:
    if settings.READER_URL:
        readings.want(Problem.objects.filter(pk__in=problem_ids).values_list("incident_id", flat=True))


@receiver(findings_written)
def apply_readings(analysed: Mapping[int, Analysis], **_: object) -> None:
    readings.apply_readings(analysed)
