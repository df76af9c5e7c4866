"""One attempt at one delivery: prepared from the database, sent without it, then recorded."""

import logging
import re
from dataclasses import dataclass
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from incidents.alerts.models import Alert, News
from incidents.analysis.redaction import MASK, redact
from incidents.notifications.composing import compose
from incidents.notifications.kinds import KINDS
from incidents.notifications.kinds.base import DeliveryFailed, Envelope
from incidents.notifications.message import Message, one_line, tidy
from incidents.notifications.models import Delivery, DeliveryState, Destination, Purpose
from incidents.notifications.planning import REMINDER_TIME
from seenbefore.base.vault import SecretUnavailable, unseal

logger = logging.getLogger(__name__)

FIRST_PAUSE_SECONDS = 5
MAX_PAUSE_SECONDS = 600
MAX_RETRY_AFTER_SECONDS = 3600
# By then the answer has lost its use, and a backlog would only flood the channel.
GIVE_UP_AFTER = timedelta(hours=2)
MAX_ERROR_LENGTH = 300

_LONG_PIECE = re.compile(r"[^/:@?&=#.]{8,}")


@dataclass
class Attempt:
    delivery: Delivery
    message: Message
    thread: str = ""
    failure: DeliveryFailed | None = None

    @classmethod
    def prepare(cls, delivery: Delivery) -> "Attempt | None":
        """None if it is not to be sent after all, which the delivery then records."""
        if timezone.now() - delivery.created > GIVE_UP_AFTER:
            _close(delivery, DeliveryState.FAILED, delivery.error or "It waited too long for its turn.")
            return None
        try:
            return cls._composed(delivery)
        except DatabaseError:
            raise
        except Exception:
            # Left pending, it would stand in the way of every later message.
            logger.exception("Delivery %s could not be composed.", delivery.pk)
            _close(delivery, DeliveryState.FAILED, "It could not be composed. The log says why.")
            return None

    @classmethod
    def _composed(cls, delivery: Delivery) -> "Attempt | None":
        alerts = list(delivery.alerts.select_related("match").order_by("status", "pk"))
        if delivery.purpose not in (Purpose.ANSWER, Purpose.FOLLOW_UP):
            return cls(delivery, compose(delivery, alerts))
        unchanged = [alert for alert in alerts if _has_answer_of(alert, delivery)]
        if not unchanged:
            _drop(delivery)
            return None
        return cls(delivery, compose(delivery, unchanged), _thread(delivery))

    def send(self) -> None:
        """Never raises, and needs no database."""
        destination = self.delivery.destination
        try:
            url, secret = unseal(destination.url), unseal(destination.secret)
        except SecretUnavailable as error:
            self.failure = DeliveryFailed(str(error), permanent=True)
            return
        envelope = Envelope(str(self.delivery.uuid), url, secret, destination.recipient, self.thread)
        try:
            self.thread = KINDS[destination.kind].send(envelope, self.message) or ""
        except DeliveryFailed as error:
            reason = _without_secrets(str(error), envelope)
            self.failure = DeliveryFailed(reason, permanent=error.permanent, retry_after=error.retry_after)
        except Exception as error:
            reason = _without_secrets(f"{type(error).__name__}: {error}", envelope)
            self.failure = DeliveryFailed(reason, permanent=True)

    @transaction.atomic
    def record(self) -> None:
        delivery, now = self.delivery, timezone.now()
        changes: dict[str, object]
        if self.failure is None:
            changes = {"state": DeliveryState.SENT, "sent": now, "error": "", "thread": self.thread[:100]}
        elif self.failure.permanent or delivery.purpose == Purpose.TEST:
            changes = {"state": DeliveryState.FAILED, "error": str(self.failure)}
        else:
            backoff = min(FIRST_PAUSE_SECONDS * 2 ** min(delivery.attempts, 10), MAX_PAUSE_SECONDS)
            now += timedelta(seconds=max(backoff, min(self.failure.retry_after, MAX_RETRY_AFTER_SECONDS)))
            changes = {"due": now, "error": str(self.failure)}
        if delivery.purpose != Purpose.TEST:
            Destination.objects.filter(pk=delivery.destination_id).update(busy_until=now)
        Delivery.objects.filter(pk=delivery.pk).update(attempts=delivery.attempts + 1, **changes)
        if self.failure:
            logger.warning("A message to %s failed: %s", delivery.destination, self.failure)


def send_test(destination: Destination) -> DeliveryFailed | None:
    """At once and only once, as someone is waiting for the outcome."""
    delivery = destination.deliveries.create(purpose=Purpose.TEST, state=DeliveryState.FAILED)
    attempt = Attempt(delivery, compose(delivery, []))
    attempt.send()
    attempt.record()
    return attempt.failure


def _has_answer_of(alert: Alert, delivery: Delivery) -> bool:
    if alert.match is None or alert.match.lost_its_ticket or alert.ignored:
        return False
    return (alert.match.verdict, alert.match.problem_id) == (delivery.verdict, delivery.problem_id)


def _drop(delivery: Delivery) -> None:
    """Its alerts are planned again with the answer that they have now."""
    _close(delivery, DeliveryState.DROPPED, "The answer changed before it was sent.")
    delivery.alerts.filter(news="").update(news=News.FIRST_ANSWER)


def _close(delivery: Delivery, state: DeliveryState, reason: str) -> None:
    Delivery.objects.filter(pk=delivery.pk).update(state=state, error=reason)


def _thread(delivery: Delivery) -> str:
    if delivery.purpose != Purpose.FOLLOW_UP:
        return ""
    earlier = delivery.destination.deliveries.filter(
        Q(group=delivery.group) | Q(likeness=delivery.likeness),
        created__gte=min(alert.received for alert in delivery.alerts.all()) - REMINDER_TIME,
    )
    return earlier.exclude(thread="").order_by("created").values_list("thread", flat=True).last() or ""


def _without_secrets(reason: str, envelope: Envelope) -> str:
    """A service may echo what it was sent, and any long piece of a URL may be a key."""
    for secret in (envelope.secret, *_LONG_PIECE.findall(envelope.url)):
        reason = reason.replace(secret, MASK) if secret else reason
    return tidy(one_line(redact(reason)), MAX_ERROR_LENGTH)
