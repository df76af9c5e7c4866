"""Deciding which answers become messages: one per group and answer, and never a flood."""

import json
from collections import defaultdict
from datetime import datetime, timedelta
from hashlib import blake2b

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from incidents.alerts.models import VERDICT_RANKS, Alert, AlertQuerySet, AlertStatus, Lane, Match, News
from incidents.notifications.models import Delivery, DeliveryState, Destination, Purpose

STEP_SIZE = 250
ALERTS_PER_MESSAGE = 50
# An answer is said again once its alerts have been quiet this long, or a day has passed.
QUIET_TIME = timedelta(hours=4)
REMINDER_TIME = timedelta(days=1)
LIMIT_PERIOD = timedelta(minutes=10)
# Lets more of a storm join its message.
GATHERING_TIME = timedelta(seconds=3)
# How long a first answer waits for collectors, so that people get one good message.
COLLECTING_TIME = timedelta(seconds=10)


def alerts_with_news() -> AlertQuerySet:
    """Without those whose answer may yet improve by their own logs, or by those of a like alert."""
    collecting = Alert.objects.collecting()
    awaits_logs = Q(likeness__in=collecting.values("likeness")) | Q(sample__in=collecting)
    return Alert.objects.exclude(news="").exclude(
        awaits_logs, matched_at__gt=timezone.now() - COLLECTING_TIME
    )


def plan_deliveries() -> bool:
    """One step. Returns whether there was any news."""
    if not alerts_with_news().exists():
        return False
    with transaction.atomic():
        # Their locks make workers plan one after the other, so that each sees the other's messages.
        destinations = list(Destination.objects.filter(enabled=True).select_for_update().order_by("pk"))
        step = Alert.objects.filter(
            pk__in=list(alerts_with_news().locked().values_list("pk", flat=True)[:STEP_SIZE])
        )
        heeded = _heeded(step) if destinations else []
        for destination in destinations:
            plan = _Plan(destination, timezone.now())
            for alert in filter(destination.wants, heeded):
                if alert.match and not alert.match.lost_its_ticket:
                    plan.cover(alert, alert.match)
            plan.save()
        step.update(news="")
    return True


def _heeded(alerts: AlertQuerySet) -> list[Alert]:
    """Samples and better answers first, so that they can speak for like alerts."""
    firing = alerts.firing().filter(ignored=False).defer("annotations", "pasted", "collected")
    return sorted(
        firing.prefetch_related("match"),
        key=lambda alert: (bool(alert.sample_id), -alert.match.strength if alert.match else 0, alert.pk),
    )


def unsent(destination: Destination) -> QuerySet[Delivery]:
    """The failed messages that still matter: an alert of theirs is firing, and nothing was said since."""
    firing = Alert.objects.filter(deliveries=OuterRef("pk"), status=AlertStatus.FIRING, ignored=False)
    later = destination.deliveries.filter(pk__gt=OuterRef("pk"), likeness=OuterRef("likeness"))
    return destination.deliveries.filter(
        Exists(firing),
        ~Exists(later.exclude(state=DeliveryState.DROPPED)),
        state=DeliveryState.FAILED,
        purpose__in=(Purpose.ANSWER, Purpose.FOLLOW_UP),
    )


@transaction.atomic
def resend(destination: Destination) -> int:
    """For a destination that was mended. Returns how many failed messages wait again, within its limit."""
    now = timezone.now()
    destination.deliveries.filter(state=DeliveryState.PENDING, attempts__gt=0).update(due=now)
    newest = list(
        unsent(destination).order_by("-pk").values_list("pk", flat=True)[: destination.message_limit]
    )
    return Delivery.objects.filter(pk__in=newest, state=DeliveryState.FAILED).update(
        state=DeliveryState.PENDING, attempts=0, created=now, last_joined=now, due=now
    )


def group_digest(alert: Alert) -> str:
    """Without sender and route, so that both Alertmanagers of a pair fall into the same group."""
    labels = alert.group.get("groupLabels") or {"alertname": alert.name}
    return blake2b(json.dumps(labels, sort_keys=True).encode(), digest_size=16).hexdigest()


class _Plan:
    """The messages of one destination."""

    def __init__(self, destination: Destination, now: datetime) -> None:
        self.destination = destination
        self.now = now
        self.recent = list(
            destination.deliveries.filter(
                Q(state__in=(DeliveryState.PENDING, DeliveryState.SENT)) | ~Q(reached=[]),
                created__gt=now - REMINDER_TIME,
                last_joined__gt=now - QUIET_TIME,
            ).exclude(purpose=Purpose.TEST)
        )
        self.joined: dict[Delivery, list[Alert]] = defaultdict(list)

    def cover(self, alert: Alert, match: Match) -> None:
        group = group_digest(alert)
        said = next((d for d in self.recent if _says(d, group, match) or self._outdoes(d, alert)), None)
        self.joined[said or self._overflow() or self._announce(alert, group, match)].append(alert)

    def _outdoes(self, delivery: Delivery, alert: Alert) -> bool:
        """In a storm only a few alerts get their logs read, and the others have less to go on."""
        if delivery.likeness != alert.likeness or delivery.created <= self.now - LIMIT_PERIOD:
            return False
        said, own = VERDICT_RANKS.get(delivery.verdict, 0), VERDICT_RANKS[alert.verdict]
        return said > own or (said == own and alert.sample_id is not None)

    def _overflow(self) -> Delivery | None:
        """Past the limit, one notice stands for all further answers."""
        period = [delivery for delivery in self.recent if delivery.created > self.now - LIMIT_PERIOD]
        notices = [delivery for delivery in period if delivery.purpose == Purpose.OVERFLOW]
        if len(period) - len(notices) < self.destination.message_limit:
            return None
        return notices[0] if notices else self._create(purpose=Purpose.OVERFLOW)

    def _announce(self, alert: Alert, group: str, match: Match) -> Delivery:
        # A destination that was not told of the first answer has nothing to update.
        is_update = alert.news == News.BETTER_ANSWER and self._has_heard_of(alert, group, match)
        return self._create(
            purpose=Purpose.FOLLOW_UP if is_update else Purpose.ANSWER,
            due=self.now + GATHERING_TIME if alert.lane == Lane.BULK else self.now,
            alert_name=alert.name,
            group=group,
            likeness=match.likeness,
            verdict=match.verdict,
            problem_id=match.problem_id,
            strength=match.strength,
        )

    def _has_heard_of(self, alert: Alert, group: str, match: Match) -> bool:
        about_it = Q(alerts=alert) | Q(
            Q(group=group) | Q(likeness=match.likeness), last_joined__gte=alert.received
        )
        return self.destination.deliveries.filter(about_it, state=DeliveryState.SENT).exists()

    def _create(self, **fields: object) -> Delivery:
        self.recent.append(self.destination.deliveries.create(**fields))
        return self.recent[-1]

    def save(self) -> None:
        for delivery, alerts in self.joined.items():
            delivery.alerts.add(*alerts[: max(ALERTS_PER_MESSAGE - delivery.alert_count, 0)])
            delivery.alert_count += len(alerts)
            delivery.last_joined = self.now
            delivery.save(update_fields=["alert_count", "last_joined"])


def _says(delivery: Delivery, group: str, match: Match) -> bool:
    if delivery.group != group and delivery.likeness != match.likeness:
        return False
    if match.problem_id is None:
        return delivery.verdict == match.verdict and delivery.alert_name == match.alert_name
    return delivery.problem_id == match.problem_id and delivery.strength >= match.strength
