"""Where answers are sent, and what became of each message."""

import uuid

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from incidents.alerts.models import VERDICT_RANKS, Alert
from incidents.label_matchers import parse_matchers, validate_matchers
from incidents.matching.answer import Verdict
from incidents.models import Problem, Source
from incidents.models.fields import choices
from incidents.notifications.kinds import KINDS


class Destination(models.Model):
    name = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=30, help_text="A name in `KINDS`.")
    enabled = models.BooleanField(default=True)
    url = models.TextField(blank=True, help_text="Sealed, as many such URLs hold a key.")
    secret = models.TextField(blank=True, help_text="Sealed.")
    recipient = models.TextField(blank=True)

    matchers = models.TextField(blank=True, validators=[validate_matchers])
    lowest_verdict = models.CharField(max_length=10, choices=choices(Verdict), default=Verdict.POSSIBLE.value)
    runbook_alerts = models.BooleanField(default=False, help_text="Also new alerts that have a runbook.")
    quote_logs = models.BooleanField(default=False)
    sources = models.ManyToManyField(Source, blank=True, related_name="+", help_text="Those it may quote.")
    message_limit = models.PositiveIntegerField(
        default=10, validators=[MinValueValidator(1), MaxValueValidator(100)], help_text="In ten minutes."
    )

    busy_until = models.DateTimeField(
        default=timezone.now, help_text="A worker is sending to it, or it failed and is left alone."
    )
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("destination", args=[self.pk])

    @property
    def kind_label(self) -> str:
        return KINDS[self.kind].label

    def wants(self, alert: Alert) -> bool:
        is_sure_enough = VERDICT_RANKS[alert.verdict] >= VERDICT_RANKS[self.lowest_verdict]
        has_wanted_runbook = self.runbook_alerts and alert.match and alert.match.runbook_id
        if not (is_sure_enough or has_wanted_runbook):
            return False
        return parse_matchers(self.matchers).matches(alert.labels)


class Purpose(models.TextChoices):
    ANSWER = "answer"
    FOLLOW_UP = "follow_up", "Follow-up"
    OVERFLOW = "overflow", "Limit reached"
    TEST = "test"


class DeliveryState(models.TextChoices):
    PENDING = "pending"
    SENT = "sent"
    FAILED = "failed"
    DROPPED = "dropped"  # it was no longer true when its turn came


class Delivery(models.Model):
    """One message. Its text is composed when it is sent, so no quote is kept here."""

    uuid = models.UUIDField(default=uuid.uuid4, help_text="Lets a receiver recognise a repeat.")
    destination = models.ForeignKey(Destination, models.CASCADE, related_name="deliveries", db_index=False)
    purpose = models.CharField(max_length=10, choices=Purpose)
    created = models.DateTimeField(default=timezone.now)

    alerts = models.ManyToManyField(Alert, related_name="deliveries", help_text="The first that it covers.")
    alert_count = models.PositiveIntegerField(default=0)
    alert_name = models.CharField(max_length=255, blank=True)
    last_joined = models.DateTimeField(default=timezone.now, help_text="When it last covered another alert.")
    group = models.CharField(max_length=32, blank=True, help_text="A digest of the sender's group labels.")
    likeness = models.CharField(max_length=40, blank=True)
    verdict = models.CharField(max_length=10, blank=True, choices=choices(Verdict))
    problem = models.ForeignKey(Problem, models.SET_NULL, null=True, related_name="+")
    strength = models.PositiveSmallIntegerField(default=0, help_text="Of the match that it tells of.")

    state = models.CharField(max_length=10, choices=DeliveryState, default=DeliveryState.PENDING)
    due = models.DateTimeField(default=timezone.now)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    sent = models.DateTimeField(null=True)
    thread = models.CharField(max_length=100, blank=True)
    reached = models.JSONField(default=list, help_text="The addresses that took it, if others did not.")

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [
            models.Index(fields=["destination", "created"], name="delivery_destination"),
            models.Index(fields=["state", "due"], name="delivery_due"),
        ]

    def __str__(self) -> str:
        return f"{self.purpose} to {self.destination_id}"
