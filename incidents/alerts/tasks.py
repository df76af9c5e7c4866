"""No task carries an alert: each looks at the rows, so losing or repeating one does no harm."""

import time

from celery import shared_task

from incidents.alerts import upkeep
from incidents.alerts.models import Lane
from incidents.alerts.pipeline import BATCH_SIZES, claimable, match_batch
from seenbefore.base.queueing import enqueue

# Each task queues its successor, so this many workers share a storm from its start. The sweep adds more.
MAX_WORKERS_WOKEN = 8
# In a flood of small webhooks, a few large batches cost far less than many small ones.
GATHERING_SECONDS = 0.1
_last_announced = 0.0


def announce_arrivals(lane: Lane, alert_count: int) -> None:
    """A worker that was woken a moment ago looks again after gathering, so it needs no second task."""
    global _last_announced
    if lane == Lane.SINGLE and alert_count:
        if time.monotonic() - _last_announced < GATHERING_SECONDS / 2:
            return
        _last_announced = time.monotonic()
    wake_workers(lane, alert_count)


def wake_workers(lane: Lane, alert_count: int) -> None:
    for _ in range(0, alert_count, BATCH_SIZES[lane])[:MAX_WORKERS_WOKEN]:
        enqueue(match_alerts, lane.value, queue=lane.value)


@shared_task
def match_alerts(lane_name: str) -> None:
    lane = Lane(lane_name)
    if match_batch(lane):
        if lane == Lane.SINGLE and claimable(lane).count() < BATCH_SIZES[lane]:
            time.sleep(GATHERING_SECONDS)
        if claimable(lane).exists():
            wake_workers(lane, 1)


@shared_task
def sweep_alerts() -> None:
    """Finds what the broker lost, and what a dead worker held."""
    for lane in Lane:
        if claimable(lane).exists():
            wake_workers(lane, 1)


@shared_task
def recheck_alerts() -> None:
    upkeep.refresh_stale_answers()


@shared_task
def tidy_alerts() -> None:
    upkeep.expire_silent_alerts()
    upkeep.retract_verdicts_without_ticket()
    upkeep.delete_unused_matches()
