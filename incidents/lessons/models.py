"""One row for each thing that someone taught. Undoing a lesson keeps it in the history."""

from typing import Self

from django.db import models
from django.utils import timezone

from incidents.analysis.findings.model import FindingKind
from incidents.analysis.query import Query
from incidents.models import Incident
from incidents.models.fields import choices


class InvalidLesson(ValueError):
    """Its message is for the person who is teaching."""


class LessonKind(models.TextChoices):
    CONFIRM = "confirm", "Confirmed a match"
    LINK = "link", "Linked an alert"
    REJECT = "reject", "Rejected a match"
    MARK = "mark", "Marked a passage"
    WRITE = "write", "Wrote a cause or remedy"
    OBSOLETE = "obsolete", "Marked as obsolete"
    RULE_OUT = "rule_out", "Marked as wrong or not working"
    AUTHOR = "author", "Wrote or edited an incident"
    PIN = "pin", "Pinned a rule"
    IGNORE = "ignore", "Ignored alerts"


# About the alerts of one likeness.
CONFIRMATIONS = (LessonKind.CONFIRM, LessonKind.LINK)
ON_ALERTS = (*CONFIRMATIONS, LessonKind.REJECT)
# About the findings of one incident.
QUOTING = (LessonKind.MARK, LessonKind.OBSOLETE, LessonKind.RULE_OUT)
CORRECTIONS = (*QUOTING, LessonKind.WRITE, LessonKind.AUTHOR)


class LessonQuerySet(models.QuerySet["Lesson"]):
    def standing(self) -> Self:
        return self.filter(undone=None)


class Lesson(models.Model):
    """It points at no alert and at no derived row, so it outlives retention and re-analysis."""

    kind = models.CharField(max_length=20, choices=LessonKind)
    author = models.TextField()
    created = models.DateTimeField(default=timezone.now)
    undone = models.DateTimeField(null=True)
    undone_by = models.TextField(blank=True)

    incident = models.ForeignKey(Incident, models.CASCADE, null=True, related_name="lessons")
    anchor = models.CharField(max_length=255, blank=True, help_text="Of the problem; empty for the main one.")

    # Confirmations and rejections: the alert that it was taught on, then what is derived from that.
    labels = models.JSONField(default=dict)
    annotations = models.JSONField(default=dict)
    pasted = models.TextField(blank=True, help_text="The errors of its log, pasted or collected.")
    alert_started = models.DateTimeField(null=True)
    alert_name = models.CharField(max_length=255, blank=True, db_index=True)
    scope = models.JSONField(default=dict, help_text="The labels that like alerts share.")
    telling = models.BooleanField(default=False, help_text="The evidence said more than a common symptom.")
    bare_likeness = models.CharField(
        max_length=64, blank=True, db_index=True, help_text="Of the alert as it arrived, with no log."
    )
    likeness = models.CharField(max_length=64, blank=True, help_text="Narrower: of its very wording.")
    faults = models.JSONField(default=list, help_text="Digests of its log's errors, the leading fault first.")
    likeness_version = models.CharField(max_length=20, blank=True)

    # Corrections.
    finding_kind = models.CharField(max_length=20, blank=True, choices=choices(FindingKind))
    entry_native_id = models.CharField(max_length=255, blank=True)
    text = models.TextField(blank=True, help_text="A quote is erased once the ticket no longer holds it.")
    erased = models.CharField(
        max_length=64, blank=True, help_text="An erased quote's length and digest, to know it if it returns."
    )
    draft = models.JSONField(default=dict, help_text="One revision of an incident that was written here.")

    # Rules.
    matchers = models.TextField(blank=True, help_text="Label matchers, as in Alertmanager.")
    pattern = models.TextField(blank=True, help_text="An RE2 expression, sought in the alert's text.")

    objects = LessonQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["kind", "undone"], name="lesson_kind")]

    def __str__(self) -> str:
        return f"{self.author}: {self.get_kind_display()}"

    @property
    def target_id(self) -> int:
        """The incident that a match shows for it: a duplicate leads to its original."""
        assert self.incident, "only ignore rules have no incident"
        return self.incident.original_id or self.incident.pk

    def query(self) -> Query:
        return Query.from_alert(self.labels, self.annotations, self.pasted)

    @property
    def readable_text(self) -> str:
        """Even a person's own words may retell a ticket that was withdrawn."""
        return "" if self.incident and self.incident.withdrawn else self.text
