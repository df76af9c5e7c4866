"""Forgetting old alerts and messages. Lessons point at neither, so what people taught stays."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from incidents.alerts.models import Alert
from incidents.digests.models import Mailing, MailingState
from incidents.notifications.models import Delivery, DeliveryState
from seenbefore.operations.models import Submission

# Few enough that the webhook hardly waits for SQLite's one lock.
STEP_SIZE = 500


def forget_some() -> bool:
    """Returns whether more may be left."""
    return max(_delete_step(rows) for rows in _outdated()) == STEP_SIZE


def _outdated() -> list[QuerySet[Any]]:
    now = timezone.now()
    outdated: list[QuerySet[Any]] = [
        Session.objects.filter(expire_date__lt=now),
        Submission.objects.filter(created__lt=now - timedelta(days=1)),
    ]
    if settings.RETENTION_DAYS > 0:
        cutoff = now - timedelta(days=settings.RETENTION_DAYS)
        outdated += [
            # What a person pasted into an alert is stored nowhere else.
            Alert.objects.filter(last_seen__lt=cutoff, pending=False, pasted=""),
            Delivery.objects.filter(created__lt=cutoff).exclude(state=DeliveryState.PENDING),
            Mailing.objects.filter(created__lt=cutoff).exclude(state=MailingState.PENDING),
        ]
    return outdated


@transaction.atomic
def _delete_step(rows: QuerySet[Any]) -> int:
    """Locked, so that an alert which is firing again at this moment stays."""
    ids = list(rows.select_for_update(skip_locked=True).values_list("pk", flat=True)[:STEP_SIZE])
    rows.filter(pk__in=ids).delete()
    return len(ids)
