"""Matching pending alerts. A lease gives each to one worker, and only its holder can record the answer."""

import logging
import secrets
import time
from collections import defaultdict
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import IntegrityError, transaction
from django.db.models import Case, F, Value, When
from django.utils import timezone

from incidents.alerts.answers import (
    MatchResult,
    alerts_answered,
    fresh_match,
    give,
    knowledge_changed,
    shared_match,
)
from incidents.alerts.models import Alert, AlertQuerySet, Collection, Lane
from incidents.alerts.sharing import SharingKeys
from seenbefore.base.leases import Lease

logger = logging.getLogger(__name__)

BATCH_SIZES = {Lane.SINGLE: 50, Lane.BULK: 250}
# Then a batch records what it has and frees the rest, so its lease is never close to running out.
BATCH_SECONDS = {Lane.SINGLE: 0.25, Lane.BULK: 1.0}
LEASE = Lease("leased_until", timedelta(seconds=20))
# In a backfill, tickets change before a match can be shared. A worker that is behind overlooks
# changes this recent, and `refresh_stale_answers` makes up for it.
OVERLOOKED_WHEN_BEHIND = timedelta(seconds=30)
PAUSE_AFTER_FAILURE = timedelta(minutes=5)
# A first verdict goes before a second one with collected logs.
_IN_TURN = (F("matched_at").asc(nulls_first=True), "pk")


def claimable(lane: Lane) -> AlertQuerySet:
    return Alert.objects.filter(LEASE.free(), pending=True, lane=lane)


def match_batch(lane: Lane) -> bool:
    """Returns whether there was anything to do."""
    batch = Batch.claim(lane)
    if batch is None:
        return False
    batch.work(BATCH_SECONDS[lane])
    batch.record()
    return True


def match_pending() -> None:
    """Do in this process what the workers would."""
    for lane in Lane:
        while match_batch(lane):
            pass


class Batch:
    def __init__(self, token: str, ids: list[int], *, is_full: bool = False) -> None:
        self.held = Alert.objects.filter(pk__in=ids, claim=token)
        self.knowledge = knowledge_changed()
        if is_full:
            self.knowledge = min(self.knowledge, timezone.now() - OVERLOOKED_WHEN_BEHIND)
        self.keys = SharingKeys()
        self.outcomes: dict[str, MatchResult] = {}
        self.kept: dict[int, MatchResult] = {}
        self.takers: dict[MatchResult, list[Alert]] = defaultdict(list)
        self.failed: list[int] = []

    @classmethod
    def claim(cls, lane: Lane) -> "Batch | None":
        # Looking first spares SQLite its write lock when there is nothing to do.
        if not claimable(lane).exists():
            return None
        token = secrets.token_hex(16)
        with transaction.atomic():
            free = claimable(lane).select_for_update(skip_locked=True).order_by(*_IN_TURN)
            ids = list(free.values_list("pk", flat=True)[: BATCH_SIZES[lane]])
            LEASE.take(Alert.objects.filter(pk__in=ids), claim=token)
        return cls(token, ids, is_full=len(ids) == BATCH_SIZES[lane]) if ids else None

    def work(self, seconds: float) -> None:
        alerts = list(self.held.select_related("match").order_by(*_IN_TURN))
        deadline = time.monotonic() + seconds
        for alert in alerts:
            try:
                self.takers[self._outcome(alert)].append(alert)
            except DatabaseError:
                raise
            except Exception:
                logger.exception("Alert %s could not be matched, and will be tried again later.", alert.pk)
                self.failed.append(alert.pk)
            if time.monotonic() > deadline:
                break

    def _outcome(self, alert: Alert) -> MatchResult:
        query = alert.query()
        key = self.keys.of(query)
        if alert.match and alert.match.key == key and not alert.match.outdated:
            # Nothing that matching reads has changed.
            return self.kept.setdefault(alert.match.pk, MatchResult(alert.match))
        if key not in self.outcomes:
            self.outcomes[key] = shared_match(key, self.knowledge) or fresh_match(alert, query, key)
        return self.outcomes[key]

    def record(self) -> None:
        try:
            with transaction.atomic():
                self._record(set(self.held.locked().values_list("pk", flat=True)))
        except IntegrityError:
            logger.info("A matched ticket was removed meanwhile, so the batch is matched again.")
            self.held.update(claim="", leased_until=None)

    def _record(self, held: set[int]) -> None:
        collection = Case(
            When(collection=Collection.MATCHING, then=Value(Collection.DONE)), default=F("collection")
        )
        for outcome, takers in self.takers.items():
            if ids := [alert.pk for alert in takers if alert.pk in held]:
                earlier = {alert.match for alert in takers}
                rows = Alert.objects.filter(pk__in=ids)
                give(
                    outcome, rows, earlier, pending=False, claim="", leased_until=None, collection=collection
                )
        self.held.filter(pk__in=self.failed).update(
            claim="", leased_until=timezone.now() + PAUSE_AFTER_FAILURE
        )
        self.held.update(claim="", leased_until=None)
        alerts_answered.send(Alert)
