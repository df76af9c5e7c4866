"""Sending what is due. Each destination gets a thread, so one that hangs holds up no other."""

import logging
import re
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from datetime import timedelta

from django.db import Error as DatabaseError
from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import Min, Q, QuerySet
from django.utils import timezone

from incidents.alerts.models import Alert, News
from incidents.analysis.redaction import MASK, redact
from incidents.notifications.content import compose
from incidents.notifications.kinds import KINDS
from incidents.notifications.kinds.base import DeliveryFailed, Envelope, within_deadline
from incidents.notifications.message import Message, tidy
from incidents.notifications.models import Delivery, DeliveryState, Destination, Purpose
from incidents.notifications.outbox import REMINDER_TIME, plan_deliveries
from incidents.plain_text import one_line
from seenbefore.base.leases import Lease
from seenbefore.base.retries import backoff
from seenbefore.base.vault import SecretUnavailable, unseal

logger = logging.getLogger(__name__)

MAX_THREADS = 16
POLL_SECONDS = 0.25
# Then the worker is given back to the queue's other tasks.
TURN_SECONDS = 20
# Longer than any attempt takes. After a worker's death, this is how long its destination waits.
LEASE = Lease("busy_until", timedelta(seconds=90))
FIRST_PAUSE = timedelta(seconds=5)
MAX_PAUSE = timedelta(minutes=10)
# Then later messages may pass one that keeps failing, as the fault may be its own.
MAX_DESTINATION_PAUSE = timedelta(seconds=30)
MAX_RETRY_AFTER_SECONDS = 3600
# By then the answer has lost its use, and a backlog would only flood the channel.
GIVE_UP_AFTER = timedelta(hours=2)
MAX_ERROR_LENGTH = 300

_LONG_PIECE = re.compile(r"[^/:@?&=#.]{8,}")


@dataclass
class Attempt:
    """Prepared from the database, sent without it, then recorded."""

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
        envelope = Envelope(
            str(self.delivery.uuid), url, secret, destination.recipient, self.thread, self.delivery.reached
        )
        try:
            self.thread = within_deadline(lambda: KINDS[destination.kind].send(envelope, self.message)) or ""
        except DeliveryFailed as error:
            error.args = (_without_secrets(str(error), envelope),)
            self.failure = error
        except Exception as error:
            reason = _without_secrets(f"{type(error).__name__}: {error}", envelope)
            self.failure = DeliveryFailed(reason, permanent=True)

    @transaction.atomic
    def record(self) -> None:
        delivery, failure, now = self.delivery, self.failure, timezone.now()
        changes: dict[str, object]
        rest = timedelta(0)  # of the whole destination
        if failure is None:
            changes = {"state": DeliveryState.SENT, "sent": now, "error": "", "thread": self.thread[:100]}
        else:
            logger.warning("A message to %s failed: %s", delivery.destination, failure)
            reached = [*delivery.reached, *failure.reached]
            changes = {"error": str(failure), "reached": reached}
            if failure.permanent or delivery.purpose == Purpose.TEST:
                changes["state"] = DeliveryState.FAILED
            else:
                asked = min(failure.retry_after, MAX_RETRY_AFTER_SECONDS)
                pause = backoff(delivery.attempts, FIRST_PAUSE, MAX_PAUSE, asked)
                changes["due"] = now + pause
                if not reached:
                    rest = max(min(pause, MAX_DESTINATION_PAUSE), timedelta(seconds=asked))
        if delivery.purpose != Purpose.TEST:
            Destination.objects.filter(pk=delivery.destination_id).update(busy_until=now + rest)
        Delivery.objects.filter(pk=delivery.pk).update(attempts=delivery.attempts + 1, **changes)


def due_deliveries() -> QuerySet[Delivery]:
    now = timezone.now()
    return Delivery.objects.filter(
        state=DeliveryState.PENDING, due__lte=now, destination__enabled=True, destination__busy_until__lte=now
    )


def dispatch() -> None:
    """Plans and sends until nothing is due or its turn is over."""
    end_of_turn = time.monotonic() + TURN_SECONDS
    sending: dict[Future[None], Attempt] = {}
    with ThreadPoolExecutor(MAX_THREADS) as threads:
        while True:
            if time.monotonic() < end_of_turn:
                is_busy = _start(threads, sending, due_deliveries())
            else:
                # A slow send keeps the worker past its turn, and new messages must not wait for it.
                is_busy = bool(sending) and _start(threads, sending, due_deliveries().filter(attempts=0))
            if not (is_busy or sending):
                return
            for finished in wait(sending, 0 if is_busy else POLL_SECONDS, FIRST_COMPLETED).done:
                _record(sending.pop(finished))


def _start(
    threads: ThreadPoolExecutor, sending: dict[Future[None], Attempt], due: QuerySet[Delivery]
) -> bool:
    """Returns whether it found any work. It never raises, or what is being sent would go unrecorded."""
    try:
        had_news = plan_deliveries()
        firsts = due.values("destination").annotate(first=Min("pk")).order_by("first")
        ids = [row["first"] for row in firsts[: MAX_THREADS - len(sending)]]
        for delivery_id in ids:
            if attempt := _claim(delivery_id):
                sending[threads.submit(attempt.send)] = attempt
    except Exception:
        logger.exception("Messages could not be prepared. The next sweep tries again.")
        connection.close_if_unusable_or_obsolete()
        return False
    return had_news or bool(ids)


@transaction.atomic
def _claim(delivery_id: int) -> Attempt | None:
    """The lease is on the destination, so that its messages keep their order and its pauses hold."""
    destination = Destination.objects.filter(deliveries=delivery_id)
    # Locked first: the next statement then sees what the previous holder recorded.
    list(destination.select_for_update(of=["self"]))
    delivery = due_deliveries().select_related("destination").filter(pk=delivery_id).first()
    attempt = Attempt.prepare(delivery) if delivery else None
    if attempt:
        LEASE.take(destination)
    return attempt


def _record(attempt: Attempt) -> None:
    """Waits for a database that is restarting, as a message that is not recorded is sent again."""
    deadline = time.monotonic() + LEASE.duration.total_seconds()
    while True:
        try:
            return attempt.record()
        except (OperationalError, InterfaceError):
            if time.monotonic() > deadline:
                raise
            connection.close()
            time.sleep(POLL_SECONDS)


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
