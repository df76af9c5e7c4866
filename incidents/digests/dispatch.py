"""Sending each digest once. Rows say what is due, and conditional updates decide who does it."""

import logging
import math
import time
from collections.abc import Callable
from datetime import timedelta
from functools import lru_cache, partial

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from incidents.analysis.redaction import redact
from incidents.digests.content import compose, past_seven_days
from incidents.digests.digest import Digest
from incidents.digests.mail import as_mail
from incidents.digests.models import Mailing, MailingState, Subscription
from incidents.digests.queries import DigestScope
from incidents.digests.schedule import Week
from incidents.notifications.kinds.base import DeliveryFailed, within_deadline
from incidents.notifications.kinds.mail import hand_over
from incidents.notifications.message import short
from seenbefore.base.leases import Lease
from seenbefore.base.retries import backoff

logger = logging.getLogger(__name__)

# Longer than any attempt takes. After a worker's death, this is how long its mail waits.
LEASE = Lease("due", timedelta(minutes=15))
FIRST_PAUSE = timedelta(minutes=1)
MAX_PAUSE = timedelta(hours=2)
# About three days.
MAX_ATTEMPTS = 42
MAX_ERROR_LENGTH = 300


def plan_mailings() -> None:
    """After any downtime there is one digest, of the latest week that is over."""
    now = timezone.now()
    for subscription in Subscription.objects.filter(enabled=True, next_due__lte=now):
        with transaction.atomic():
            unchanged = Subscription.objects.filter(pk=subscription.pk, next_due=subscription.next_due)
            if unchanged.update(next_due=subscription.schedule.first_after(now)):
                _plan(subscription, subscription.schedule.last_week(now))


def _plan(subscription: Subscription, week: Week) -> None:
    overtaken = subscription.mailings.filter(state=MailingState.PENDING, covers_until__lt=week.end)
    overtaken.update(state=MailingState.FAILED, error="The next digest fell due before it could be sent.")
    day = week.end.astimezone(week.zone).date()
    mailings = [
        Mailing(subscription=subscription, address=address, week=day, covers_until=week.end)
        for address in subscription.recipients()
    ]
    Mailing.objects.bulk_create(mailings, ignore_conflicts=True)


def send_due(seconds: float = math.inf) -> bool:
    """Tries each mail that is due, until the time is up. Returns whether some are left."""
    end_of_turn = time.monotonic() + seconds
    # The addresses of a list follow each other, and share the work.
    digest_of = lru_cache(maxsize=1)(_digest)
    for pk in list(_due().order_by("subscription_id", "pk").values_list("pk", flat=True)):
        if mailing := _claim(pk):
            _attempt(mailing, digest_of)
        if time.monotonic() >= end_of_turn:
            return _due().exists()
    return False


def retry_failed(subscription: Subscription) -> int:
    """Of its latest digest. Returns how many mails wait again."""
    unsent = subscription.latest_mailings().filter(state=MailingState.FAILED)
    return unsent.update(state=MailingState.PENDING, attempts=0, due=timezone.now())


def send_sample(subscription: Subscription, address: str) -> None:
    """At once and unrecorded, even of a quiet week. Raises DeliveryFailed."""
    within_deadline(partial(hand_over, as_mail(past_seven_days(subscription), subscription, address)))


def _due() -> QuerySet[Mailing]:
    return Mailing.objects.filter(state=MailingState.PENDING, due__lte=timezone.now())


def _claim(pk: int) -> Mailing | None:
    if not LEASE.take(_due().filter(pk=pk), attempts=F("attempts") + 1):
        return None
    return Mailing.objects.select_related("subscription__owner").filter(pk=pk).first()


def _digest(subscription: Subscription, week: Week) -> Digest:
    return compose(subscription.name, DigestScope.of(subscription), week)


def _attempt(mailing: Mailing, digest_of: Callable[[Subscription, Week], Digest]) -> None:
    row = Mailing.objects.filter(pk=mailing.pk)
    try:
        state = _send(mailing, digest_of)
    except DatabaseError:
        raise
    except DeliveryFailed as failure:
        reason = short(redact(str(failure)), MAX_ERROR_LENGTH)
        logger.warning("The digest %s was not delivered: %s", mailing.subscription, reason)
        if failure.permanent or mailing.attempts >= MAX_ATTEMPTS:
            row.update(state=MailingState.FAILED, error=reason)
        else:
            pause = backoff(mailing.attempts - 1, FIRST_PAUSE, MAX_PAUSE)
            row.update(due=timezone.now() + pause, error=reason)
    except Exception:
        logger.exception("Mailing %s could not be composed.", mailing.pk)
        row.update(state=MailingState.FAILED, error="It could not be composed. The log says why.")
    else:
        has_left = state in (MailingState.SENT, MailingState.FILED)
        row.update(state=state, error="", sent=timezone.now() if has_left else None)


def _send(mailing: Mailing, digest_of: Callable[[Subscription, Week], Digest]) -> MailingState:
    subscription = mailing.subscription
    if mailing.address not in subscription.recipients():
        return MailingState.DROPPED
    digest = digest_of(subscription, mailing.period)
    if digest.is_quiet:
        return MailingState.QUIET
    within_deadline(partial(hand_over, as_mail(digest, subscription, mailing.address, mailing.uuid)))
    return MailingState.SENT if settings.SMTP_URL else MailingState.FILED
