"""Prometheus metrics. They are read from the database, so every web process gives the same figures."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta

import numpy as np
from django.conf import settings
from django.db.models import Count, Min
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from incidents.alerts.models import Alert
from incidents.collectors.health import collector_health
from incidents.matching.answer import Verdict
from incidents.models import Incident
from incidents.notifications.models import Delivery, DeliveryState
from incidents.reader.readings import reader_health
from seenbefore.operations.models import Heartbeat
from seenbefore.operations.vitals import (
    active_connections,
    failed_deliveries,
    oldest_unanswered_alert,
    undelivered_digests,
)

RECENT = timedelta(minutes=15)
QUANTILES = (0.5, 0.95, 0.99)
LATENCY_SAMPLE = 5000


class DatabaseCollector(Collector):
    """Gauges only: retention deletes rows, so a count of them is no counter."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield from _alerts()
        yield from _sources()
        yield from _collectors()
        yield from _reader()
        yield from _deliveries()
        yield _gauge("undelivered_digests", "Of the last week's mails.", undelivered_digests().count())
        ages = {queue: _age(seen) for queue, seen in Heartbeat.objects.values_list("queue", "seen")}
        yield _gauges(
            "heartbeat_age_seconds", "Since a worker last took the queue's heartbeat.", "queue", ages
        )


def _alerts() -> Iterator[GaugeMetricFamily]:
    counts = dict(Alert.objects.values_list("verdict").annotate(Count("pk")))
    by_verdict = {verdict.value: counts.get(verdict, 0) for verdict in Verdict}
    yield _gauges("alerts", "Stored alerts that have this verdict.", "verdict", by_verdict)
    yield _gauge(
        "pending_alerts", "Alerts that wait for a worker.", Alert.objects.filter(pending=True).count()
    )
    oldest = oldest_unanswered_alert()
    yield _gauge(
        "oldest_pending_alert_age_seconds", "0 if none lacks a verdict.", _age(oldest) if oldest else 0
    )
    yield _gauges(
        "match_latency_seconds", "From arrival to verdict, over 15 minutes.", "quantile", _latency()
    )


def _latency() -> dict[str, float]:
    latest = Alert.objects.order_by("-pk").values_list("received", "matched_at")[:LATENCY_SAMPLE]
    since = timezone.now() - RECENT
    waits = [
        (matched - received).total_seconds() for received, matched in latest if matched and matched > since
    ]
    return {str(share): float(np.quantile(waits, share)) for share in QUANTILES} if waits else {}


def _sources() -> Iterator[GaugeMetricFamily]:
    yield _gauge("incidents", "Searchable tickets and documents.", Incident.objects.count())
    # Names need not be unique.
    active = {f"{row.source} #{row.pk}": row for row in active_connections()}
    ages = {name: _age(row.source.last_synced or row.source.created) for name, row in active.items()}
    intervals = {name: 60 * row.interval_minutes for name, row in active.items()}
    failing = {name: bool(row.source.sync_error) for name, row in active.items()}
    yield _gauges("sync_age_seconds", "Since the last sync that worked.", "source", ages)
    yield _gauges("sync_interval_seconds", "Between syncs, as configured.", "source", intervals)
    yield _gauges("sync_failing", "1 if the last sync failed.", "source", failing)


def _collectors() -> Iterator[GaugeMetricFamily]:
    yield _gauge("collecting_alerts", "Alerts that wait for a collector.", Alert.objects.collecting().count())
    by_name = {health.collector.name: health for health in collector_health()}
    failing = {name: health.is_failing for name, health in by_name.items()}
    yield _gauges("collector_failing", "1 if its last reading failed.", "collector", failing)
    readings = GaugeMetricFamily(
        "seenbefore_collector_readings", "Of the last day.", labels=["collector", "state"]
    )
    for name, health in by_name.items():
        for state, count in health.counts.items():
            readings.add_metric([name, state], count)
    yield readings


def _reader() -> Iterator[GaugeMetricFamily]:
    if settings.READER_URL:
        health = reader_health()
        threads = {"read": health.read, "unusable": health.unusable, "unread": health.unread}
        yield _gauges("reader_threads", "Threads that the reader may read.", "state", threads)
        yield _gauge("reader_failing", "1 if its last request failed.", bool(health.error))


def _deliveries() -> Iterator[GaugeMetricFamily]:
    yield _gauges("failed_deliveries", "Of the last day's messages.", "destination", failed_deliveries())
    oldest = Delivery.objects.filter(state=DeliveryState.PENDING).aggregate(at=Min("created"))["at"]
    yield _gauge(
        "oldest_pending_delivery_age_seconds", "0 if no message waits.", _age(oldest) if oldest else 0
    )


def _age(moment: datetime) -> float:
    return (timezone.now() - moment).total_seconds()


def _gauge(name: str, description: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"seenbefore_{name}", description, value)


def _gauges(name: str, description: str, label: str, values: Mapping[str, float]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"seenbefore_{name}", description, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
