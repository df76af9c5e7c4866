"""Queueing alerts to be matched again at once: someone taught something, or their log has changed."""

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from incidents.alerts.answers import SHARING_TIME
from incidents.alerts.episodes import STORM_SIZE
from incidents.alerts.models import Alert, AlertQuerySet, Lane, Match
from incidents.alerts.tasks import wake_workers


def rematch(*, likeness: str = "", name: str = "", also: AlertQuerySet | None = None) -> int:
    """Queue the recent alerts of that likeness or name, or all of them, and return how many.

    Older alerts keep their answer unless they are in `also`, and the next like alert gets a fresh one.
    """
    alerts, matches = Alert.objects.recent(), Match.objects.all()
    if likeness:
        alerts, matches = alerts.filter(likeness=likeness), matches.filter(likeness=likeness)
    if name:
        alerts, matches = alerts.filter(name=name), matches.filter(alert_name=name)
    if also is not None:
        alerts = Alert.objects.filter(Q(pk__in=alerts.values("pk")) | Q(pk__in=also.values("pk")))
        matches = Match.objects.filter(Q(pk__in=matches.values("pk")) | Q(pk__in=also.values("match")))
    with transaction.atomic():
        # What workers hold now was worked out before the lesson.
        in_progress = Alert.objects.filter(pending=True).exclude(claim="")
        Alert.objects.filter(pk__in=in_progress.locked().values("pk")).update(claim="", leased_until=None)
        shareable = Q(created__gt=timezone.now() - SHARING_TIME)
        matches.filter(shareable | Q(pk__in=alerts.values("match")), outdated=False).update(outdated=True)
        count = alerts.count()
        lane = Lane.BULK if count > STORM_SIZE else Lane.SINGLE
        Alert.objects.filter(pk__in=alerts.locked().values("pk")).update(pending=True, lane=lane)
        wake_workers(lane, count)
    return count


def rematch_with(alert_id: int, **changes: object) -> None:
    """Change the alert and queue it. What a worker makes of its former text is void."""
    Alert.objects.filter(pk=alert_id).update(
        pending=True, lane=Lane.SINGLE, claim="", leased_until=None, **changes
    )
    wake_workers(Lane.SINGLE, 1)
