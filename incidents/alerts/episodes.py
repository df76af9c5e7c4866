"""Storing alerts. It is safe to repeat and analyses nothing, so that the sender is answered quickly."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise
from operator import attrgetter

from django.db import IntegrityError, connection, transaction
from django.dispatch import Signal
from django.utils import timezone

from incidents.alerts.incoming import IncomingAlert, fingerprint_of, without_secrets
from incidents.alerts.models import Alert, AlertStatus, Lane
from incidents.alerts.tasks import announce_arrivals
from incidents.analysis.sanitising import web_link
from incidents.lessons.rules import IgnoreRules
from incidents.storage.bulk import insert_objects

# Webhooks with more alerts than this are matched on the bulk queue.
STORM_SIZE = 20
ALERTS_PER_TRANSACTION = 1000
INSERT_ATTEMPTS = 4
# How long after a lone resolution a firing report still counts as having been overtaken by it.
OVERTAKING_TIME = timedelta(minutes=10)
# Replicas of Prometheus evaluate a rule up to an interval apart, so each has its own start for one episode.
REPLICA_LAG = timedelta(minutes=1)
CLOCK_SKEW = timedelta(minutes=10)

# Sent with `alerts`, not yet stored, so that collectors can set the `collection` of those that they serve.
alerts_arriving = Signal()

_STATE = ("starts_at", "status", "ends_at", "seen_firing")
_REWORDING = ("annotations", "pending", "lane", "claim", "leased_until")


def receive(sender: str, alerts: Sequence[IncomingAlert], group: Mapping[str, object] | None = None) -> int:
    """Store the alerts and have them matched. Returns how many episodes are new."""
    lane = Lane.BULK if len(alerts) > STORM_SIZE else Lane.SINGLE
    now = timezone.now()
    shared = {"sender": sender, "group": group or {}, "lane": lane, "received": now, "last_seen": now}
    reports = sorted(
        (_report(alert, shared) for alert in without_secrets(alerts)), key=attrgetter("fingerprint")
    )
    noise = IgnoreRules.load()
    for report in reports:
        report.ignored = noise.covers(report.labels)
    alerts_arriving.send(Alert, alerts=reports)
    new = pending = 0
    for start in range(0, len(reports), ALERTS_PER_TRANSACTION):
        changes = _store(sender, reports[start : start + ALERTS_PER_TRANSACTION], now)
        new += len(changes.new)
        pending += len(changes.new) + len(changes.reworded)
    announce_arrivals(lane, pending)
    return new


def _report(alert: IncomingAlert, shared: Mapping[str, object]) -> Alert:
    return Alert(
        fingerprint=alert.fingerprint or fingerprint_of(alert.labels),
        starts_at=alert.starts_at,  # type: ignore[misc]  # `_Changes.apply` fills in a missing one.
        ends_at=None if alert.firing else alert.ends_at or timezone.now(),
        status=AlertStatus.FIRING if alert.firing else AlertStatus.RESOLVED,
        seen_firing=alert.firing,
        name=alert.labels.get("alertname", "")[:255],
        labels=dict(alert.labels),
        annotations=dict(alert.annotations),
        generator_url=web_link(alert.generator_url),
        **shared,
    )


def _store(sender: str, reports: list[Alert], now: datetime, attempts: int = INSERT_ATTEMPTS) -> "_Changes":
    try:
        with transaction.atomic():
            changes = _Changes(_relevant_episodes(sender, reports), now)
            for report in reports:
                changes.apply(report)
            changes.save()
    except IntegrityError:
        # The other Alertmanager of a pair inserted the same episode first.
        if attempts == 1:
            raise
        return _store(sender, reports, now, attempts - 1)
    return changes


def _relevant_episodes(sender: str, reports: list[Alert]) -> list[Alert]:
    """Those that are open, and those no older than a report: not the whole history of a flapping alert."""
    fingerprints = {report.fingerprint for report in reports}
    earliest = min(report.starts_at or report.received for report in reports) - REPLICA_LAG
    # Written out, as building it would take a sixth of a small webhook's time. It locks as `locked` does.
    sql = f"""
        SELECT id, fingerprint, received, {", ".join((*_STATE, *_REWORDING))} FROM alerts_alert
        WHERE sender = %s AND fingerprint IN ({", ".join(["%s"] * len(fingerprints))})
        AND (starts_at >= %s OR ends_at IS NULL)
        ORDER BY id {"FOR UPDATE" if connection.features.has_select_for_update else ""}"""
    return list(Alert.objects.raw(sql, [sender, *fingerprints, earliest]))


class _Changes:
    """What a batch of reports does to the stored episodes."""

    def __init__(self, stored: list[Alert], now: datetime) -> None:
        self.now = now
        self.stored = [(episode, attrgetter(*_STATE)(episode)) for episode in stored]
        self.episodes: dict[str, dict[datetime, Alert]] = defaultdict(dict)
        for episode in stored:
            self.episodes[episode.fingerprint][episode.starts_at] = episode
        self.new: list[Alert] = []
        self.seen: set[Alert] = set()
        self.reworded: set[Alert] = set()

    def apply(self, report: Alert) -> None:
        episodes = self.episodes[report.fingerprint]
        if not report.starts_at:
            report.starts_at = next((start for start, e in episodes.items() if e.is_firing), self.now)
        episode = episodes.get(report.starts_at) or self._restated_episode(episodes, report)
        if episode is None:
            episodes[report.starts_at] = report
            self.new.append(report)
            return
        if report.starts_at < episode.starts_at:
            episodes[report.starts_at] = episodes.pop(episode.starts_at)
            episode.starts_at = report.starts_at
        self._update_status(episode, report)
        if episode.pk is None:
            return
        self.seen.add(episode)
        if report.is_firing and report.annotations != episode.annotations:
            episode.annotations, episode.lane = report.annotations, report.lane
            episode.pending, episode.claim, episode.leased_until = True, "", None
            self.reworded.add(episode)

    def _restated_episode(self, episodes: dict[datetime, Alert], report: Alert) -> Alert | None:
        """The episode that the report is about although it gives another start."""
        start = report.starts_at
        before = episodes.get(max((other for other in episodes if other < start), default=start))
        after = episodes.get(min((other for other in episodes if other > start), default=start))
        if before and before.is_firing and start > self.now + CLOCK_SKEW:
            return before
        if (
            before
            and start - before.starts_at < REPLICA_LAG
            and (not before.ends_at or start < before.ends_at)
        ):
            return before
        # Of the replicas that report one alert, Alertmanager keeps the earliest start.
        if (
            after
            and after.is_firing
            and (not report.ends_at or report.ends_at > min(after.starts_at, after.received))
        ):
            return after
        return None

    def _update_status(self, episode: Alert, report: Alert) -> None:
        was_overtaken = not episode.seen_firing and self.now - episode.received < OVERTAKING_TIME
        if not (report.is_firing and was_overtaken):
            episode.status, episode.ends_at = report.status, report.ends_at
        episode.seen_firing |= report.is_firing

    def _close_superseded(self) -> None:
        for episodes in self.episodes.values():
            for start, next_start in pairwise(sorted(episodes)):
                if episodes[start].is_firing:
                    episodes[start].status, episodes[start].ends_at = AlertStatus.RESOLVED, next_start

    def save(self) -> None:
        self._close_superseded()
        insert_objects(Alert, self.new)
        if not self.stored:
            return
        Alert.objects.filter(pk__in=[episode.pk for episode in self.seen]).update(last_seen=self.now)
        changed = [episode for episode, before in self.stored if attrgetter(*_STATE)(episode) != before]
        Alert.objects.bulk_update(changed, _STATE)
        Alert.objects.bulk_update(self.reworded, _REWORDING)
