"""Periodic work: refreshing the answers that newer tickets made stale, and tidying what time leaves."""

import logging
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import IntegrityError, transaction
from django.db.models import Case, F, When
from django.utils import timezone

from incidents.alerts.answers import (
    SHARING_TIME,
    MatchResult,
    alerts_answered,
    fresh_match,
    give,
    knowledge_changed,
    shared_match,
)
from incidents.alerts.models import Alert, AlertQuerySet, AlertStatus, Match
from incidents.alerts.pipeline import LEASE, PAUSE_AFTER_FAILURE
from incidents.alerts.sharing import SharingKeys
from incidents.matching.answer import Verdict
from seenbefore.settings.environment import env

logger = logging.getLogger(__name__)

# Three of Alertmanager's default repeat intervals, and an hour.
EXPIRY = timedelta(hours=env.float("SEENBEFORE_ALERT_EXPIRY_HOURS", 13))
# Tickets count as settled after this long without a change, which also covers a late commit.
SETTLING_TIME = timedelta(seconds=5)
# While they keep changing, as in a backfill, a firing alert is matched this often and the others wait.
BACKFILL_INTERVAL = timedelta(minutes=5)
REFRESH_SECONDS = 1.5
REFRESH_STEP = 1000
TIDY_STEP = 2000


def refresh_stale_answers() -> None:
    """One short step, firing alerts first, so that it never takes more than a share of one worker."""
    deadline = time.monotonic() + REFRESH_SECONDS
    now, settled = timezone.now(), knowledge_changed() + SETTLING_TIME
    alerts = Alert.objects.recent().filter(LEASE.free(), pending=False, ignored=False)
    if now < settled:
        alerts, settled = alerts.firing(), now - BACKFILL_INTERVAL
    stale = alerts.filter(match__created__lt=settled)
    in_turn = stale.order_by(Case(When(status=AlertStatus.FIRING, then=0), default=1), "match__created")
    # A new ticket can tell apart alerts that shared an answer, so each gets its key anew.
    for key, alike in _by_sharing_key(in_turn[:REFRESH_STEP]).items():
        with _left_alone_on_failure(alike):
            outcome = shared_match(key, settled) or fresh_match(alike[0], alike[0].query(), key)
            _replace_answers(outcome, stale.filter(pk__in=[alert.pk for alert in alike]))
        if time.monotonic() > deadline:
            break


def _by_sharing_key(alerts: Iterable[Alert]) -> dict[str, list[Alert]]:
    keys, groups = SharingKeys(), defaultdict(list)
    for alert in alerts:
        with _left_alone_on_failure([alert]):
            groups[keys.of(alert.query())].append(alert)
    return groups


@contextmanager
def _left_alone_on_failure(alerts: list[Alert]) -> Iterator[None]:
    try:
        yield
    except DatabaseError:
        raise
    except Exception:
        logger.exception("Alert %s could not be matched again, and keeps its answer.", alerts[0].pk)
        failed = Alert.objects.filter(pk__in=[alert.pk for alert in alerts], pending=False)
        failed.update(leased_until=timezone.now() + PAUSE_AFTER_FAILURE)


def _replace_answers(outcome: MatchResult, stale: AlertQuerySet) -> None:
    # A ticket that is removed meanwhile leaves them stale for the next step.
    with suppress(IntegrityError), transaction.atomic():
        if match_ids := dict(stale.locked().values_list("pk", "match_id")):
            earlier = Match.objects.filter(pk__in=set(match_ids.values()))
            give(outcome, Alert.objects.filter(pk__in=match_ids), earlier)
            alerts_answered.send(Alert)


@transaction.atomic
def expire_silent_alerts() -> None:
    """A silenced or inhibited alert never reports that it resolved."""
    silent = Alert.objects.firing().filter(last_seen__lt=timezone.now() - EXPIRY)
    Alert.objects.filter(pk__in=silent.locked().values("pk")).update(
        status=AlertStatus.EXPIRED, ends_at=F("last_seen")
    )


@transaction.atomic
def retract_verdicts_without_ticket() -> None:
    baseless = Match.objects.filter(problem=None).exclude(verdict=Verdict.NEW)
    ids = list(baseless.values_list("pk", flat=True)[:TIDY_STEP])
    alerts = Alert.objects.filter(match__in=ids)
    Alert.objects.filter(pk__in=alerts.locked().values("pk")).update(verdict=Verdict.NEW)
    Match.objects.filter(pk__in=ids).update(
        verdict=Verdict.NEW, ambiguous=False, had_quotes=False, outdated=True
    )


def delete_unused_matches() -> None:
    # Well past the time in which a worker could still hand one out.
    unused = Match.objects.filter(alerts=None, created__lt=timezone.now() - 2 * SHARING_TIME)
    Match.objects.filter(pk__in=list(unused.values_list("pk", flat=True)[:TIDY_STEP])).delete()
