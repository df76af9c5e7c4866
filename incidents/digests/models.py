"""Who gets a digest and when, and what became of each mail. No row holds text from a ticket."""

import uuid
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models.signals import pre_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone

from incidents.digests.schedule import Schedule, Week
from incidents.label_matchers import validate_matchers
from incidents.models import Source


class Weekday(models.IntegerChoices):
    MONDAY = 0
    TUESDAY = 1
    WEDNESDAY = 2
    THURSDAY = 3
    FRIDAY = 4
    SATURDAY = 5
    SUNDAY = 6


class Subscription(models.Model):
    """With an owner it goes to that person's address; without, it is a team list."""

    name = models.CharField(max_length=100)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="subscriptions"
    )
    addresses = models.JSONField(default=list, help_text="Of a team list.")
    enabled = models.BooleanField(default=True)

    sources = models.ManyToManyField(Source, blank=True, related_name="+", help_text="None means all.")
    projects = models.JSONField(default=list, blank=True)
    matchers = models.TextField(blank=True, validators=[validate_matchers])
    removed_source = models.CharField(
        max_length=200, blank=True, help_text="The name of its last source, whose removal turned it off."
    )
    quoted_sources = models.ManyToManyField(Source, blank=True, related_name="+")

    weekday = models.PositiveSmallIntegerField(choices=Weekday, default=Weekday.MONDAY.value)
    hour = models.PositiveSmallIntegerField(default=8, validators=[MaxValueValidator(23)])
    time_zone = models.CharField(max_length=64, default="UTC")
    next_due = models.DateTimeField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(owner=None), name="one_team_list_per_name"
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("digest", args=[self.pk])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def schedule(self) -> Schedule:
        return Schedule(self.weekday, self.hour, self.zone)

    @property
    def schedule_label(self) -> str:
        return f"{self.get_weekday_display()}s at {self.hour:02}:00 {self.time_zone}"

    def listed_addresses(self) -> list[str]:
        if self.owner is None:
            return list(self.addresses)
        return [self.owner.email] if self.owner.email and self.owner.is_active else []

    def recipients(self) -> list[str]:
        left = {opt_out.address for opt_out in self.opt_outs.all()}
        return [address for address in self.listed_addresses() if self.enabled and address not in left]

    def latest_mailings(self) -> "models.QuerySet[Mailing]":
        return self.mailings.filter(covers_until=models.Subquery(self.mailings.values("covers_until")[:1]))


@receiver(pre_delete, sender=Source)
def pause_without_sources(instance: Source, **_: object) -> None:
    """No sources means all, so a digest that loses its last one would widen by itself."""
    for subscription in Subscription.objects.filter(sources=instance):
        subscription.sources.remove(instance)
        if not subscription.sources.exists():
            subscription.enabled, subscription.removed_source = False, instance.name
            subscription.save(update_fields=["enabled", "removed_source"])


class OptOut(models.Model):
    """Apart from the list, so that neither an edit nor `apply` subscribes the address again."""

    subscription = models.ForeignKey(Subscription, models.CASCADE, related_name="opt_outs", db_index=False)
    address = models.EmailField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subscription", "address"], name="one_opt_out")]

    def __str__(self) -> str:
        return self.address


class MailingState(models.TextChoices):
    PENDING = "pending", "Waiting"
    SENT = "sent"
    FILED = "filed", "Written to the data folder"
    FAILED = "failed"
    QUIET = "quiet", "Quiet week"
    DROPPED = "dropped"  # the address had left when its turn came


class Mailing(models.Model):
    """One week's digest to one address. It is composed when it is sent."""

    uuid = models.UUIDField(default=uuid.uuid4, help_text="Its Message-ID, the same at every attempt.")
    subscription = models.ForeignKey(Subscription, models.CASCADE, related_name="mailings", db_index=False)
    address = models.EmailField()
    week = models.DateField(help_text="The day on which it was due, by the subscriber's clock.")
    covers_until = models.DateTimeField()
    created = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=10, choices=MailingState, default=MailingState.PENDING)
    due = models.DateTimeField(default=timezone.now, help_text="A worker claims it by moving this on.")
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    sent = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-covers_until", "address"]
        constraints = [
            models.UniqueConstraint(fields=["subscription", "week", "address"], name="one_mailing_a_week")
        ]
        indexes = [models.Index(fields=["state", "due"], name="mailing_due")]

    def __str__(self) -> str:
        return f"Week until {self.week} to {self.address}"

    @property
    def period(self) -> Week:
        """From the time that was due before it, unless the schedule has changed since."""
        scheduled = self.subscription.schedule.last_week(self.covers_until)
        is_same = scheduled.end == self.covers_until
        return scheduled if is_same else Week.ending(self.covers_until, self.subscription.zone)
