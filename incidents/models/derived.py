"""What analysis makes of the tickets. Only a Problem keeps its id when it is rebuilt."""

from django.db import models
from django.utils import timezone

from incidents.analysis.findings.model import FindingKind, FindingState
from incidents.analysis.signatures.model import Signature
from incidents.models.fields import choices
from incidents.models.tickets import Entry, Incident


class Problem(models.Model):
    """What matching ranks. Most incidents have one; a runbook or a long thread can have several."""

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="problems", db_index=False)
    anchor = models.CharField(max_length=255, blank=True, help_text="Empty for the main problem.")
    title = models.TextField(blank=True, help_text="Empty for the main problem.")
    unanswered = models.BooleanField(
        default=False, help_text="Filed by a bot, and no person has written since."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["incident", "anchor"], name="one_problem_per_anchor")]

    def __str__(self) -> str:
        return self.title or self.incident.title


class Occurrence(models.Model):
    """A signature in a problem. With no entry, it stands in the title."""

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="occurrences")
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="occurrences")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    fingerprint = models.CharField(max_length=16, db_index=True)
    kind = models.CharField(max_length=50)
    symptom = models.TextField()
    detail = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.signature.text

    @property
    def signature(self) -> Signature:
        return Signature(self.kind, self.symptom, self.detail)


class Finding(models.Model):
    """A cause or a remedy: a quote from an entry, or what a person wrote in its place."""

    problem = models.ForeignKey(Problem, models.CASCADE, related_name="findings", db_index=False)
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="findings")
    start = models.PositiveIntegerField(default=0)
    end = models.PositiveIntegerField(default=0)
    kind = models.CharField(max_length=20, choices=choices(FindingKind))
    state = models.CharField(max_length=20, choices=choices(FindingState))
    confidence = models.FloatField()
    text = models.TextField()
    author = models.TextField(blank=True)
    created = models.DateTimeField(null=True)
    url = models.TextField(blank=True)
    changes = models.JSONField(default=list)
    taught_by = models.TextField(
        blank=True, help_text="Who marked, wrote or retired it; empty if analysis did."
    )
    reader = models.TextField(
        blank=True, db_default="", help_text="The language model that picked it; empty if none did."
    )
    template = models.BigIntegerField(
        null=True, help_text="Checksum of its leading sentence, less names and numbers."
    )

    class Meta:
        ordering = ["-confidence", "id"]
        indexes = [
            models.Index(fields=["problem", "kind", "state"], name="finding_problem"),
            models.Index(fields=["template"], name="finding_template"),
        ]

    def __str__(self) -> str:
        return self.text

    @property
    def is_proposal(self) -> bool:
        return self.state == FindingState.PROPOSED

    proposed = is_proposal  # its name in the API

    @property
    def picked_by(self) -> str:
        """Who chose it, in words that can follow a quote. Empty for the built-in analysis."""
        if self.taught_by:
            return f"Taught by {self.taught_by}"
        return f"Picked by {self.reader}" if self.reader else ""


class Boilerplate(models.Model):
    """A sentence that stands in so many tickets that a machine or a form must have written it."""

    template = models.BigIntegerField(primary_key=True)

    def __str__(self) -> str:
        return f"Template {self.template}"


class ProblemTerms(models.Model):
    """A packed `TermProfile`, apart from its problem so that only ranking loads it."""

    problem = models.OneToOneField(Problem, models.CASCADE, primary_key=True, related_name="terms")
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"Terms of problem {self.problem_id}"


class TermSnapshot(models.Model):
    """Packed `TermStatistics`. One task writes a new row, so writers never fight over counters."""

    taken = models.DateTimeField(default=timezone.now)
    problems = models.PositiveIntegerField()
    packed = models.BinaryField()

    def __str__(self) -> str:
        return f"Statistics of {self.problems} problems"
