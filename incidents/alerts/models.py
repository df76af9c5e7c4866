"""Alerts as they were received, and the answers that they were given."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from functools import cached_property
from hashlib import blake2b
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from incidents.analysis.query import Query
from incidents.analysis.subject import Subject, subject_of
from incidents.matching.answer import (
    Answer,
    Candidate,
    Evidence,
    EvidenceKind,
    OtherError,
    Verdict,
    best_quotes,
)
from incidents.models import Incident, Problem
from incidents.models.fields import choices

VERDICT_RANKS: dict[str, int] = {Verdict.NEW: 0, Verdict.POSSIBLE: 1, Verdict.KNOWN: 2}
# Alerts that were seen this lately are matched again when tickets or lessons change.
RECENT = timedelta(days=3)


def line_digest(line: str) -> str:
    return blake2b(line.strip().encode(errors="replace"), digest_size=8).hexdigest()


class Match(models.Model):
    """An answer that like alerts share.

    It holds no quote and no log line. So withdrawn text vanishes from it, and each alert shows only
    lines that it has itself.
    """

    key = models.CharField(max_length=32, help_text="Alerts with this sharing key may take this answer.")
    likeness = models.CharField(max_length=40)
    alert_name = models.CharField(max_length=255, blank=True)
    verdict = models.CharField(max_length=10, choices=choices(Verdict))
    ambiguous = models.BooleanField(default=False)
    problem = models.ForeignKey(
        Problem,
        models.SET_NULL,
        null=True,
        related_name="led_matches",
        help_text="The first candidate, unless the verdict is new.",
    )
    had_quotes = models.BooleanField(default=False, help_text="Whether that problem had a cause or remedy.")
    runbook = models.ForeignKey(Incident, models.SET_NULL, null=True, related_name="+")
    deciding_lines = models.JSONField(default=list, help_text="The `line_digest` of each.")
    other_errors = models.JSONField(default=list, help_text="Pairs of a `line_digest` and an incident's id.")
    no_error_found = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now, db_index=True)
    outdated = models.BooleanField(default=False, help_text="Something was taught since.")

    class Meta:
        verbose_name_plural = "matches"
        indexes = [models.Index(fields=["key", "created"], name="match_key")]

    def __str__(self) -> str:
        return f"{self.verdict} for {self.alert_name}"

    def answer(self) -> Answer:
        """Without log lines, which `Alert.answer` has."""
        return answers([self])[self.pk]

    @property
    def lost_its_ticket(self) -> bool:
        return self.problem_id is None and self.verdict != Verdict.NEW

    @property
    def strength(self) -> int:
        return 2 * VERDICT_RANKS[self.verdict] + self.had_quotes

    def improves_on(self, earlier: "Match") -> bool:
        corrects = self.verdict == Verdict.KNOWN and self.problem_id != earlier.problem_id
        return corrects or self.strength > earlier.strength


class MatchCandidate(models.Model):
    match = models.ForeignKey(Match, models.CASCADE, related_name="candidates", db_index=False)
    problem = models.ForeignKey(Problem, models.CASCADE, related_name="candidacies")
    rank = models.PositiveSmallIntegerField(help_text="0 is the best.")
    confidence = models.FloatField()
    evidence = models.JSONField(default=list)

    class Meta:
        ordering = ["match_id", "rank"]
        constraints = [models.UniqueConstraint(fields=["match", "rank"], name="one_candidate_per_rank")]

    def __str__(self) -> str:
        return f"Candidate {self.rank} of match {self.match_id}"


class MatchSignature(models.Model):
    """A signature that the match's alerts carry."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="signatures")
    fingerprint = models.CharField(max_length=16, db_index=True)

    def __str__(self) -> str:
        return self.fingerprint


def answers(matches: Iterable[Match]) -> dict[int, Answer]:
    """The answer of each match by its id, with today's quotes, in at most three queries."""
    by_id = {match.pk: match for match in matches}
    rows = MatchCandidate.objects.filter(match_id__in=by_id).select_related("problem__incident__source")
    quotes = best_quotes({row.problem_id for row in rows})
    runbook_ids = {match.runbook_id for match in by_id.values() if match.runbook_id}
    runbooks = Incident.objects.select_related("source").in_bulk(runbook_ids)
    candidates: dict[int, list[Candidate]] = defaultdict(list)
    for row in rows:
        evidence = [Evidence(**item | {"kind": EvidenceKind(item["kind"])}) for item in row.evidence]
        candidates[row.match_id].append(
            Candidate(row.problem, row.confidence, quotes[row.problem_id], evidence)
        )
    # The verdict was about the first candidate: a runner-up must not inherit it.
    led = {row.match_id for row in rows if row.rank == 0}
    return {
        pk: Answer(
            Verdict(match.verdict) if pk in led else Verdict.NEW,
            candidates[pk],
            runbooks.get(match.runbook_id),
            match.ambiguous and pk in led,
            no_error_found=match.no_error_found,
        )
        for pk, match in by_id.items()
    }


class AlertStatus(models.TextChoices):
    FIRING = "firing"
    RESOLVED = "resolved"
    EXPIRED = "expired"  # its sender fell silent


class Lane(models.TextChoices):
    """The queue that matches an alert."""

    SINGLE = "alerts"
    BULK = "bulk"


class News(models.TextChoices):
    FIRST_ANSWER = "first"
    BETTER_ANSWER = "better"


class Collection(models.TextChoices):
    """How far the collectors are with an alert. It is empty if none serves the alert."""

    DUE = "due"
    READING = "reading"
    MATCHING = "matching"  # they have ended, and what they brought waits for a worker
    DONE = "done"
    SKIPPED = "skipped"  # in a storm or past the budget: they run when someone opens the alert


COLLECTING = (Collection.DUE, Collection.READING, Collection.MATCHING)


class AlertQuerySet(models.QuerySet["Alert"]):
    def recent(self) -> "AlertQuerySet":
        return self.filter(last_seen__gte=timezone.now() - RECENT)

    def collecting(self) -> "AlertQuerySet":
        return self.filter(collection__in=COLLECTING)

    def firing(self) -> "AlertQuerySet":
        return self.filter(status=AlertStatus.FIRING)

    def locked(self) -> "AlertQuerySet":
        """Everyone locks in the same order, so that writers of many rows cannot deadlock."""
        return self.select_for_update(of=["self"]).order_by("pk")


class Alert(models.Model):
    """One episode of an alert, from its start until it resolves."""

    sender = models.CharField(max_length=100, help_text="The name of the token that it came with.")
    fingerprint = models.CharField(max_length=64)
    starts_at = models.DateTimeField()
    ends_at = models.DateTimeField(null=True)
    status = models.CharField(max_length=10, choices=AlertStatus, default=AlertStatus.FIRING)
    seen_firing = models.BooleanField(default=True, help_text="False while only its resolution has arrived.")
    received = models.DateTimeField(default=timezone.now)
    last_seen = models.DateTimeField(default=timezone.now, db_index=True)

    name = models.CharField(max_length=255, blank=True)
    labels = models.JSONField(default=dict)
    annotations = models.JSONField(default=dict)
    generator_url = models.TextField(blank=True)
    group = models.JSONField(default=dict, help_text="receiver, groupKey, groupLabels and externalURL.")
    pasted = models.TextField(blank=True, help_text="Output that a person added to help decide.")
    collected = models.TextField(blank=True, help_text="What collectors brought, less the routine lines.")
    collection = models.CharField(max_length=10, blank=True, choices=Collection)
    sample = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        related_name="+",
        db_index=False,
        help_text="The like alert of its storm whose logs were collected instead of its own.",
    )

    likeness = models.CharField(max_length=40, blank=True, help_text="Without its log.")
    ignored = models.BooleanField(default=False, help_text="Noise: matched, but never announced.")
    match = models.ForeignKey(Match, models.PROTECT, null=True, related_name="alerts", db_index=False)
    verdict = models.CharField(
        max_length=10, blank=True, choices=choices(Verdict), help_text="Its match's, for quick lists."
    )
    matched_at = models.DateTimeField(null=True, help_text="When it got its first answer.")

    pending = models.BooleanField(default=True, help_text="It waits for a worker.")
    lane = models.CharField(max_length=10, choices=Lane, default=Lane.SINGLE)
    claim = models.CharField(max_length=32, blank=True)
    leased_until = models.DateTimeField(null=True)
    news = models.CharField(
        max_length=10, blank=True, choices=News, help_text="What destinations have yet to hear."
    )

    objects = AlertQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["fingerprint", "sender", "starts_at"], name="one_alert_per_episode"
            )
        ]
        indexes = [
            models.Index(fields=["starts_at"], name="alert_start"),
            models.Index(fields=["name", "starts_at", "status", "verdict", "ignored"], name="alert_name"),
            models.Index(fields=["status", "starts_at"], name="alert_status"),
            # Wide, so that digests, gaps and the inbox's filters need not read the rows.
            models.Index(
                fields=["verdict", "starts_at", "status", "ignored", "name", "match", "likeness", "id"],
                name="alert_verdict",
            ),
            models.Index(fields=["likeness", "starts_at"], name="alert_likeness"),
            models.Index(fields=["match", "starts_at", "id"], name="alert_match"),
            models.Index(fields=["lane", "id"], condition=models.Q(pending=True), name="alert_pending"),
            models.Index(fields=["id"], condition=~models.Q(news=""), name="alert_news"),
            models.Index(fields=["collection", "id"], name="alert_collection"),
            models.Index(fields=["sample"], condition=models.Q(sample__isnull=False), name="alert_sample"),
        ]

    def __str__(self) -> str:
        return self.name or self.fingerprint

    def get_absolute_url(self) -> str:
        return reverse("alert", args=[self.pk])

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        vars(self).pop("answer", None)
        super().refresh_from_db(*args, **kwargs)

    @property
    def is_firing(self) -> bool:
        return self.status == AlertStatus.FIRING

    @property
    def collecting(self) -> bool:
        return self.collection in COLLECTING

    @property
    def subject(self) -> Subject:
        return subject_of(self.labels)

    @property
    def log(self) -> str:
        """The evidence besides its own words. What a person pasted is the latest word, so it comes last."""
        return "\n".join(part for part in (self.collected, self.pasted) if part)

    def query(self) -> Query:
        return Query.from_alert(self.labels, self.annotations, self.log)

    @cached_property
    def answer(self) -> Answer | None:
        """Read once per instance. For many alerts, call `load_answers` first."""
        return _own_answers([self])[0]


def load_answers(alerts: Sequence[Alert]) -> None:
    for alert, answer in zip(alerts, _own_answers(alerts), strict=True):
        alert.answer = answer


def _own_answers(alerts: Sequence[Alert]) -> list[Answer | None]:
    matches = [alert.match for alert in alerts if alert.match]
    shared = answers(matches)
    explaining = {pk for match in matches for _, pk in match.other_errors if pk}
    incidents = Incident.objects.select_related("source").in_bulk(explaining)
    return [
        _with_lines(shared[alert.match.pk], alert.match, alert, incidents) if alert.match else None
        for alert in alerts
    ]


def _with_lines(answer: Answer, match: Match, alert: Alert, incidents: dict[int, Incident]) -> Answer:
    if not (match.deciding_lines or match.other_errors):
        return answer
    text = "\n".join([*alert.annotations.values(), alert.log])
    lines = {line_digest(line): line.strip() for line in text.splitlines()}
    return replace(
        answer,
        deciding_lines=tuple(lines[digest] for digest in match.deciding_lines if digest in lines),
        other_errors=tuple(
            OtherError(lines[digest], incidents.get(pk))
            for digest, pk in match.other_errors
            if digest in lines
        ),
    )
