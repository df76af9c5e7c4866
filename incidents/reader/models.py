from django.db import models

from incidents.models import Incident


class ReadingState(models.TextChoices):
    WAITING = "waiting"
    READ = "read"
    UNUSABLE = "unusable"  # the reply was not sentence numbers; it is asked again once the thread changes


class Reading(models.Model):
    """What the reader made of one version of a thread. It holds places in the text, and no text."""

    incident = models.OneToOneField(Incident, models.CASCADE, primary_key=True, related_name="reading")
    state = models.CharField(max_length=10, choices=ReadingState, default=ReadingState.WAITING)
    wanted = models.DateTimeField(null=True, help_text="When someone first matched or opened the ticket.")
    not_before = models.DateTimeField(null=True, help_text="A worker has it, or it waits after a failure.")
    failures = models.PositiveIntegerField(default=0)
    asked = models.DateTimeField(null=True, db_index=True)
    error = models.TextField(blank=True)

    model = models.TextField(blank=True)
    version = models.CharField(max_length=32, blank=True, help_text="A hash of the thread that was read.")
    picks = models.JSONField(default=dict, help_text="By problem's anchor and kind: entry, start and end.")

    class Meta:
        indexes = [models.Index(fields=["state", "wanted"], name="reading_due")]

    def __str__(self) -> str:
        return f"Reading of incident {self.pk}"
