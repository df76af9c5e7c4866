"""Places to read logs and events from, what they brought for each alert, and lines marked as routine."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import asdict
from datetime import datetime
from typing import Any

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from incidents.alerts.models import Alert
from incidents.analysis.routine import Line
from incidents.analysis.subject import Subject
from incidents.collectors.kinds import KINDS
from incidents.collectors.kinds.base import Collected, Kind, Target
from incidents.collectors.kinds.http import CollectorError
from incidents.label_matchers import parse_matchers, validate_matchers
from seenbefore.base.vault import SecretUnavailable, unseal


class Collector(models.Model):
    name = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=30, help_text="A name in `KINDS`.")
    enabled = models.BooleanField(default=True)
    url = models.CharField(max_length=2000, blank=True)
    username = models.CharField(max_length=255, blank=True)
    secret = models.TextField(blank=True, help_text="Sealed.")
    ca_certificate = models.TextField(blank=True)
    options = models.JSONField(default=dict, help_text="The settings of its kind, such as a tenant.")

    query = models.TextField(blank=True, max_length=4000)
    matchers = models.TextField(blank=True, validators=[validate_matchers])
    budget = models.PositiveIntegerField(
        default=120, validators=[MinValueValidator(1), MaxValueValidator(6000)], help_text="Alerts a minute."
    )
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("collector", args=[self.pk])

    @property
    def kind_label(self) -> str:
        return KINDS[self.kind].label

    def serves(self, alert: Alert, subject: Subject) -> bool:
        return parse_matchers(self.matchers).matches(alert.labels) and KINDS[self.kind].serves(
            self.query, subject
        )

    def check_connection(self) -> str:
        """Says what it found, or raises `CollectorError`."""
        service = self._service()
        with closing(service.client):
            return service.check()

    def collect(self, alert: Alert) -> Collected:
        """Stores nothing. Raises `CollectorError`."""
        service = self._service()
        with closing(service.client):
            # The sender's clock may be ahead.
            return service.collect(alert.subject, min(alert.starts_at, alert.received))

    def _service(self) -> Kind:
        try:
            secret = unseal(self.secret)
        except SecretUnavailable as error:
            raise CollectorError(str(error)) from None
        return KINDS[self.kind](
            Target(self.url, self.query, self.username, secret, self.ca_certificate, self.options)
        )


class ExcerptState(models.TextChoices):
    WAITING = "waiting"
    COMPLETE = "complete"
    PARTIAL = "partial"
    FAILED = "failed"


class Excerpt(models.Model):
    """What one collector or script brought for one alert, masked and bounded. It goes when the alert does."""

    alert = models.ForeignKey(Alert, models.CASCADE, related_name="excerpts", db_index=False)
    collector = models.ForeignKey(
        Collector, models.SET_NULL, null=True, related_name="excerpts", db_index=False
    )
    name = models.CharField(max_length=100, help_text="Of the collector or the script.")
    is_attached = models.BooleanField(default=False, help_text="A script sent it.")
    asked = models.DateTimeField(default=timezone.now)
    leased_until = models.DateTimeField(null=True)

    state = models.CharField(max_length=10, choices=ExcerptState, default=ExcerptState.WAITING)
    note = models.TextField(blank=True, help_text="Why it failed, or what to keep in mind.")
    read_at = models.DateTimeField(null=True)
    place = models.TextField(blank=True, help_text="The query as it was asked, or the object that was read.")
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)
    lines_read = models.PositiveIntegerField(default=0)
    new = models.JSONField(default=list, help_text="Lines, with those that people marked as routine.")
    routine = models.JSONField(default=list)

    class Meta:
        ordering = ["alert_id", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["alert", "name", "is_attached"], name="one_excerpt_per_name")
        ]
        indexes = [
            models.Index(fields=["collector", "asked"], name="excerpt_collector"),
            models.Index(fields=["id"], condition=models.Q(state="waiting"), name="excerpt_waiting"),
        ]

    def __str__(self) -> str:
        return f"{self.name} for alert {self.alert_id}"

    @property
    def new_lines(self) -> list[Line]:
        return [line for line in lines_from_json(self.new) if not line.mark_id]

    @property
    def routine_lines(self) -> list[Line]:
        return [line for line in lines_from_json(self.new) if line.mark_id] + lines_from_json(self.routine)


class RoutineMark(models.Model):
    """A message that a person called routine. Only its template is kept, as the line expires."""

    place = models.CharField(max_length=300, help_text="The workload or host family that it holds for.")
    template = models.TextField()
    author = models.CharField(max_length=255, blank=True)
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["place"], name="routine_mark_place")]

    def __str__(self) -> str:
        return self.template


def lines_as_json(lines: Iterable[Line]) -> list[dict[str, Any]]:
    return [
        {name: value for name, value in asdict(line).items() if value}
        | {"text": line.text, "at": line.at and line.at.isoformat()}
        for line in lines
    ]


def lines_from_json(rows: Iterable[dict[str, Any]]) -> list[Line]:
    return [Line(**row | {"at": row["at"] and datetime.fromisoformat(row["at"])}) for row in rows]
