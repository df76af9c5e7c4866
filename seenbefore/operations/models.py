from django.db import models
from django.utils import timezone


class Heartbeat(models.Model):
    """When a worker last took the task that the schedule sends down this queue."""

    queue = models.CharField(max_length=20, primary_key=True)
    seen = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue


class Submission(models.Model):
    """A form that was sent. It is kept for a day, to recognise a repeat."""

    key = models.CharField(max_length=64, primary_key=True)
    location = models.TextField(blank=True, help_text="Where it led; empty until its view has ended.")
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.key


class MaskedTable(models.Model):
    """How far a table has been masked with one version of the rules."""

    table = models.CharField(max_length=100)
    version = models.PositiveSmallIntegerField()
    last_key = models.CharField(max_length=100, blank=True)
    done = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["table", "version"], name="one_pass_per_table")]

    def __str__(self) -> str:
        return self.table
