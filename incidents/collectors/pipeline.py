"""From an alert's arrival to its excerpts: which alerts are collected for, and the threads that read.

Each collector has its own threads, so one that hangs holds up no other.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from functools import cached_property
from threading import Thread

from django.db import connection, transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from incidents.alerts.answers import alerts_answered
from incidents.alerts.episodes import STORM_SIZE
from incidents.alerts.models import Alert, AlertQuerySet, Collection, Lane
from incidents.alerts.pipeline import claimable, match_pending
from incidents.collectors.excerpts import ask, collectors_for, record
from incidents.collectors.kinds.base import Collected
from incidents.collectors.kinds.http import DEADLINE_SECONDS, CollectorError
from incidents.collectors.models import Collector, Excerpt, ExcerptState
from seenbefore.base.leases import Lease

logger = logging.getLogger(__name__)

PLAN_STEP = 500
READS_AT_ONCE = 4  # for each collector, over all workers
# So many alerts of one likeness stand for the rest of a storm, for this long.
SAMPLES = 3
SAMPLE_TIME = timedelta(minutes=10)
BUDGET_PERIOD = timedelta(minutes=1)
# This share of a budget is kept for lone alerts that are unlike the recent ones.
RESERVE = 1 / 6
# How long an alert waits for room in a budget, and an excerpt for a thread.
PATIENCE = timedelta(minutes=2)
LEASE = Lease("leased_until", timedelta(seconds=2 * DEADLINE_SECONDS))
# Every webhook asks this, and building the query would cost far more than running it.
_ENABLED = "SELECT kind, query, matchers FROM collectors_collector WHERE enabled"


def note_arrivals(alerts: Sequence[Alert]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(_ENABLED)
        collectors = [
            Collector(kind=kind, query=query, matchers=matchers) for kind, query, matchers in cursor
        ]
    for alert in alerts if collectors else ():
        if collectors_for(alert, collectors):
            alert.collection = Collection.DUE if alert.is_firing and not alert.ignored else Collection.SKIPPED


def due_alerts() -> AlertQuerySet:
    """They have their first verdict, and with it their likeness."""
    return Alert.objects.filter(collection=Collection.DUE, match__isnull=False)


def plan() -> bool:
    """One step: ask the collectors, skip, or leave waiting. Returns whether more may be ready."""
    if not due_alerts().exists():
        return False
    if claimable(Lane.SINGLE).filter(match=None).count() > STORM_SIZE:
        # Matching is behind, and reading logs would take its processor.
        return False
    with transaction.atomic():
        # Their locks make workers plan one after the other, so that none overspends a budget.
        collectors = list(Collector.objects.filter(enabled=True).select_for_update().order_by("pk"))
        step = _Plan(collectors)
        decided = step.skip_sampled_storms()
        first = list(due_alerts().order_by("lane", "pk").values_list("pk", flat=True)[:PLAN_STEP])
        alerts = due_alerts().filter(pk__in=first).only("labels", "likeness", "lane", "received").locked()
        decided += step.carry_out(list(alerts))
        if decided:
            alerts_answered.send(Alert)
    return decided > 0 and len(first) == PLAN_STEP


class _Plan:
    def __init__(self, collectors: list[Collector]) -> None:
        self.now = timezone.now()
        self.collectors = collectors
        recent = Excerpt.objects.filter(collector__in=collectors, asked__gt=self.now - SAMPLE_TIME)
        self.spent: Counter[int] = Counter()
        self.samples: dict[str, set[int]] = defaultdict(set)
        rows = recent.values_list("collector", "asked", "alert", "alert__likeness")
        for collector_id, asked, alert_id, likeness in rows:
            self.spent[collector_id] += asked > self.now - BUDGET_PERIOD
            self.samples[likeness].add(alert_id)
        self.skipped: dict[int | None, list[int]] = defaultdict(list)  # by the alert that they point to

    @cached_property
    def backlog(self) -> int:
        return Alert.objects.collecting().count()

    @cached_property
    def just_skipped(self) -> dict[str, int]:
        """They count too, so that a flood of small webhooks stays one storm."""
        lately = self.now - BUDGET_PERIOD
        skipped = Alert.objects.filter(last_seen__gt=lately, received__gt=lately, sample__isnull=False)
        return dict(skipped.values_list("likeness").annotate(Count("pk")).order_by())

    def skip_sampled_storms(self) -> int:
        """Most of a storm, without loading it: on SQLite, every other writer waits meanwhile."""
        storms = due_alerts().filter(lane=Lane.BULK)
        return sum(
            Alert.objects.filter(pk__in=storms.filter(likeness=likeness).locked().values("pk")).update(
                collection=Collection.SKIPPED, sample=max(self.samples[likeness])
            )
            for likeness in list(storms.values_list("likeness", flat=True).distinct())
            if len(self.samples[likeness]) >= SAMPLES
        )

    def carry_out(self, alerts: list[Alert]) -> int:
        """Returns how many alerts are no longer due."""
        decided = sum(map(self._decide, sorted(alerts, key=lambda alert: alert.lane)))
        for sample_id, ids in self.skipped.items():
            Alert.objects.filter(pk__in=ids).update(collection=Collection.SKIPPED, sample=sample_id)
        return decided

    def _decide(self, alert: Alert) -> bool:
        samples = self.samples[alert.likeness]
        is_bulk = alert.lane == Lane.BULK
        in_storm = is_bulk or self.backlog + self.just_skipped.get(alert.likeness, 0) > STORM_SIZE
        is_sampled = len(samples) >= SAMPLES
        if not (in_storm and is_sampled):
            serving = collectors_for(alert, self.collectors)
            share = 1 - RESERVE if is_bulk or is_sampled else 1
            affordable = [each for each in serving if self.spent[each.pk] < share * each.budget]
            if affordable or not serving:
                self._ask(alert, affordable, [each for each in serving if each not in affordable])
                return True
            if not is_bulk and self.now - alert.received < PATIENCE:
                return False
        self.skipped[max(samples, default=None)].append(alert.pk)
        return True

    def _ask(self, alert: Alert, collectors: list[Collector], exhausted: list[Collector]) -> None:
        ask(alert, collectors)
        self.spent.update(collector.pk for collector in collectors)
        if collectors:
            self.samples[alert.likeness].add(alert.pk)
        for collector in exhausted:
            note = f"It was not asked, as its budget of {collector.budget} alerts a minute was spent."
            alert.excerpts.create(name=collector.name, state=ExcerptState.FAILED, note=note)


def waiting_excerpts() -> QuerySet[Excerpt]:
    return Excerpt.objects.filter(LEASE.free(), state=ExcerptState.WAITING, collector__enabled=True)


def start_reading() -> None:
    """Returns at once. A thread that dies with its worker leaves a lease that runs out."""
    for collector_id, count in waiting_excerpts().values_list("collector").annotate(Count("pk")).order_by():
        for _ in range(count):
            if not (excerpt := _claim(collector_id)):
                break
            Thread(target=_read_in_thread, args=[excerpt], name="collect", daemon=True).start()


def collect_pending() -> None:
    """Do in this process and thread what the workers would."""
    match_pending()
    while plan():
        pass
    for collector_id in Collector.objects.values_list("pk", flat=True):
        _read_all(_claim(collector_id))
    match_pending()


def give_up_overdue() -> None:
    """So that no alert is collecting for ever, even if no worker serves the queue `collect`."""
    overdue = timezone.now() - 2 * PATIENCE
    with transaction.atomic():
        due = Alert.objects.filter(collection=Collection.DUE, received__lt=overdue).locked()
        if count := Alert.objects.filter(pk__in=due.values("pk")).update(collection=Collection.SKIPPED):
            logger.warning("No logs were collected for %d alerts. Does a worker serve `collect`?", count)
    unread = Excerpt.objects.filter(LEASE.free(), state=ExcerptState.WAITING)
    for excerpt in unread.filter(Q(collector=None) | Q(collector__enabled=False)):
        record(excerpt, "The collector was turned off or deleted before it was read.")
    for excerpt in unread.filter(asked__lt=timezone.now() - PATIENCE):
        record(
            excerpt, "Its turn did not come in time: the collector is slow, or no worker serves its queue."
        )


@transaction.atomic
def _claim(collector_id: int) -> Excerpt | None:
    list(Collector.objects.filter(pk=collector_id).select_for_update())
    own = Excerpt.objects.filter(collector=collector_id, state=ExcerptState.WAITING)
    if own.exclude(LEASE.free()).count() >= READS_AT_ONCE:
        return None
    # A lone alert overtakes a storm, and the newest is the one that someone waits for.
    first = waiting_excerpts().filter(collector=collector_id).order_by("alert__lane", "-asked").first()
    if first and LEASE.take(own.filter(pk=first.pk)):
        return own.select_related("alert", "collector").get(pk=first.pk)
    return None


def _read_in_thread(first: Excerpt) -> None:
    try:
        _read_all(first)
    except Exception:
        logger.exception("An excerpt could not be stored. It is read again once its lease has run out.")
    finally:
        connection.close()


def _read_all(excerpt: Excerpt | None) -> None:
    """That one, then the others of its collector."""
    while excerpt and (collector := excerpt.collector):
        record(excerpt, _read(collector, excerpt.alert))
        excerpt = _claim(collector.pk)


def _read(collector: Collector, alert: Alert) -> Collected | str:
    try:
        return collector.collect(alert)
    except CollectorError as error:
        return str(error)
    except Exception:
        logger.exception("The collector %s failed on alert %s.", collector, alert.pk)
        return "Reading it failed in Seenbefore itself. The server's log has the cause."
