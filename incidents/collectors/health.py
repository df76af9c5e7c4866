"""Whether a collector works: how its recent readings went, and a trial on a recent alert."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count
from django.utils import timezone

from incidents.alerts.models import Alert
from incidents.collectors.kinds.base import Collected
from incidents.collectors.models import Collector, Excerpt, ExcerptState

PERIOD = timedelta(days=1)
ALERTS_TRIED = 500


@dataclass(frozen=True)
class Health:
    collector: Collector
    latest: Excerpt | None  # that has ended
    counts: dict[str, int]  # of the last day's excerpts, by state

    @property
    def is_failing(self) -> bool:
        return self.collector.enabled and self.latest is not None and self.latest.state == ExcerptState.FAILED

    @property
    def error(self) -> str:
        return self.latest.note if self.latest and self.is_failing else ""


@dataclass(frozen=True)
class Trial:
    summary: str
    alert: Alert | None = None
    collected: Collected | None = None

    @property
    def new_text(self) -> str:
        return "\n".join(line.text for line in self.collected.new) if self.collected else ""

    @property
    def routine_text(self) -> str:
        return "\n".join(line.text for line in self.collected.routine) if self.collected else ""


def health_of(collector: Collector) -> Health:
    ended = collector.excerpts.exclude(state=ExcerptState.WAITING).defer("new", "routine")
    recent = collector.excerpts.filter(asked__gt=timezone.now() - PERIOD)
    counts = dict(recent.values_list("state").annotate(Count("pk")).order_by())
    return Health(collector, ended.order_by("asked").last(), dict.fromkeys(ExcerptState.values, 0) | counts)


def collector_health() -> list[Health]:
    """From stored rows alone: no service is asked."""
    return [health_of(collector) for collector in Collector.objects.all()]


def try_collector(collector: Collector, alert: Alert | None = None) -> Trial:
    """What that alert, or the latest that it serves, would get. Stores nothing; raises `CollectorError`."""
    summary = collector.check_connection()
    latest = Alert.objects.filter(ignored=False).order_by("-starts_at").defer("collected", "pasted")
    for candidate in [alert] if alert else latest[:ALERTS_TRIED]:
        if collector.serves(candidate, candidate.subject):
            return Trial(summary, candidate, collector.collect(candidate))
    unserved = "That alert lacks" if alert else "No recent alert has"
    return Trial(f"{summary} {unserved} the labels that this collector needs.")
