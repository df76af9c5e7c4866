"""How a source is reached, and how far its sync has come."""

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from incidents.models import Source


class Connection(models.Model):
    """The last success and the last error are on the source, where other apps can see them."""

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="connection")
    kind = models.CharField(max_length=20)

    username = models.CharField(max_length=254, blank=True)
    token = models.TextField(blank=True, help_text="Sealed.")
    ca_certificate = models.TextField(blank=True)
    proxy = models.CharField(max_length=500, blank=True)

    projects = models.JSONField(default=list, blank=True)
    query = models.TextField(blank=True)
    labels = models.JSONField(default=list, blank=True)
    since = models.DateField(null=True, blank=True)
    branch = models.CharField(max_length=255, blank=True)
    paths = models.JSONField(default=list, blank=True)
    link_base = models.CharField(max_length=500, blank=True)
    postmortems = models.BooleanField(default=False)

    interval_minutes = models.PositiveIntegerField(
        default=5, validators=[MinValueValidator(1), MaxValueValidator(7 * 24 * 60)]
    )
    requests_per_minute = models.PositiveIntegerField(
        null=True, blank=True, validators=[MinValueValidator(10), MaxValueValidator(60_000)]
    )
    paused = models.BooleanField(default=False)
    removing = models.BooleanField(default=False)

    # When the next step may run, and who runs it.
    due = models.DateTimeField(null=True, default=timezone.now, help_text="Null: only when someone asks.")
    not_before = models.DateTimeField(null=True, help_text="The end of a pause that the tracker asked for.")
    failures = models.PositiveIntegerField(default=0, help_text="Steps in a row that achieved nothing.")
    leased_until = models.DateTimeField(null=True)
    turn = models.BigIntegerField(default=0, help_text="Raising it stops the running step and queued ones.")

    # Following: a walk over what changed since the last one. Its times are by the tracker's clock.
    follow_due = models.DateTimeField(default=timezone.now)
    followed_until = models.DateTimeField(null=True)
    follow_started = models.DateTimeField(null=True)
    follow_cursor = models.TextField(blank=True)

    # Surveying: a walk over everything, newest first. The first is the backfill; later ones reconcile.
    survey_due = models.DateTimeField(default=timezone.now)
    survey_number = models.PositiveIntegerField(default=0)
    survey_started = models.DateTimeField(null=True)
    survey_window = models.PositiveIntegerField(default=0)
    survey_cursor = models.TextField(blank=True)
    surveyed = models.DateTimeField(null=True)
    reread_before = models.DateTimeField(null=True, help_text="Tickets read before this are read again.")

    # Progress since the source was last up to date.
    run_started = models.DateTimeField(null=True)
    run_read = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.source)


class ListedTicket(models.Model):
    """A ticket that the tracker has listed as within the scope. Those that are due form the queue to read.

    For a folder it is a file that was read.
    """

    connection = models.ForeignKey(Connection, models.CASCADE, related_name="tickets", db_index=False)
    native_id = models.TextField()
    updated = models.DateTimeField()
    survey_number = models.PositiveIntegerField(help_text="The survey during which it was last listed.")
    read = models.DateTimeField(null=True)
    due = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    problem = models.TextField(blank=True, help_text="Why it was set aside.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["connection", "native_id"], name="one_listed_ticket")]
        indexes = [
            models.Index(
                fields=["connection", "failures", "-updated"],
                condition=models.Q(due__isnull=False),
                name="tickets_to_read",
            )
        ]

    def __str__(self) -> str:
        return self.native_id
