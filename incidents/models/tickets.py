"""What the trackers said, with secrets masked. Everything in `derived` can be rebuilt from this."""

from typing import ClassVar

from django.db import models
from django.urls import reverse
from django.utils import timezone

from incidents.documents import EntryKind, Status, TicketType, Tracker, cited
from incidents.models.fields import choices

# How the origin begins for copies that do not say which installation they are from.
UNPLACED = "import:"


class Sources(models.QuerySet["Source"]):
    def in_use(self) -> "Sources":
        """For lists and forms: without the imports whose tickets have all joined their trackers."""
        held = Incident.objects.filter(source=models.OuterRef("pk"))
        return self.filter(~models.Q(origin__startswith=UNPLACED) | models.Exists(held))


class Source(models.Model):
    """A tracker installation, a wiki, a repository or a folder."""

    origin = models.CharField(max_length=500, unique=True)
    name = models.CharField(max_length=200)
    tracker = models.CharField(max_length=20, choices=choices(Tracker), default=Tracker.OTHER.value)
    include_restricted = models.BooleanField(
        default=False,
        help_text="Also keep restricted tickets and private comments. Everyone who can log in sees them.",
    )
    is_example = models.BooleanField(default=False)
    last_synced = models.DateTimeField(
        null=True, blank=True, help_text="The end of the last sync that worked."
    )
    sync_error = models.TextField(blank=True, help_text="Why the last sync failed; empty if it worked.")
    created = models.DateTimeField(default=timezone.now)

    objects = Sources.as_manager()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class PresentIncidents(models.Manager["Incident"]):
    def get_queryset(self) -> models.QuerySet["Incident"]:
        return super().get_queryset().filter(withdrawn=None)


class Incident(models.Model):
    """One ticket or document. A withdrawn one keeps only its identity, and `objects` leaves it out."""

    source = models.ForeignKey(Source, models.CASCADE, related_name="incidents")
    native_id = models.CharField(max_length=500, blank=True)
    key = models.CharField(max_length=255, db_index=True)
    title = models.TextField(blank=True)
    url = models.TextField(blank=True)
    tracker = models.CharField(max_length=20, choices=choices(Tracker))
    type = models.CharField(max_length=20, choices=choices(TicketType), db_index=True)
    status = models.CharField(max_length=20, choices=choices(Status))
    resolution = models.TextField(blank=True)
    project = models.CharField(max_length=255, blank=True)
    tags = models.JSONField(default=list)
    fix_versions = models.JSONField(default=list)
    changes = models.JSONField(default=list)
    reporter = models.TextField(blank=True)
    assignee = models.TextField(blank=True)
    created = models.DateTimeField(null=True)
    updated = models.DateTimeField(null=True)
    resolved = models.DateTimeField(null=True)
    last_activity = models.DateTimeField(null=True, db_index=True, help_text="The latest date in the ticket.")

    duplicate_of = models.CharField(
        max_length=255, blank=True, db_index=True, help_text="A key, which may be absent."
    )
    original = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        related_name="duplicates",
        help_text="Where the chain of duplicates ends.",
    )

    restricted = models.BooleanField(default=False)
    has_private_entries = models.BooleanField(default=False)
    private_marks = models.JSONField(default=list, help_text="Hashes of the entries that were private.")
    partial = models.BooleanField(default=False, help_text="Known only from mail, CSV or a saved page.")
    withdrawn = models.DateTimeField(null=True)
    upload_id = models.BigIntegerField(null=True, help_text="The upload that brought it, until a sync does.")

    checksum = models.CharField(max_length=32, blank=True, help_text="Of the last whole copy.")
    analyser_version = models.PositiveIntegerField(default=0, db_index=True)
    stored = models.DateTimeField(default=timezone.now, db_index=True, help_text="When it last changed here.")

    objects: ClassVar[PresentIncidents] = PresentIncidents()
    with_withdrawn: ClassVar[models.Manager["Incident"]] = models.Manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["native_id", "source"],
                condition=~models.Q(native_id=""),
                name="one_incident_per_native_id",
            ),
            models.UniqueConstraint(
                fields=["key", "source"], condition=models.Q(native_id=""), name="one_incident_per_bare_key"
            ),
        ]
        indexes = [models.Index(fields=["native_id"], name="incident_native_id")]

    def __str__(self) -> str:
        return f"{self.cited_key} {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("incident", args=[self.pk])

    @property
    def cited_key(self) -> str:
        return cited(self.key)

    @property
    def is_imported(self) -> bool:
        """It came from a file or the API, so it can be removed by itself and no sync brings it back."""
        if self.upload_id is not None:
            return True
        return self.source.last_synced is None and not self.source.origin.startswith("seenbefore:")

    @property
    def is_confidential(self) -> bool:
        """Its text must not be quoted outside the application."""
        return self.restricted or self.has_private_entries


class FormerKey(models.Model):
    """What an incident was called before it moved."""

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="former_keys")
    key = models.CharField(max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "incident"], name="one_former_key")]

    def __str__(self) -> str:
        return self.key


class Entry(models.Model):
    incident = models.ForeignKey(Incident, models.CASCADE, related_name="entries", db_index=False)
    native_id = models.CharField(max_length=255)
    position = models.PositiveIntegerField()
    kind = models.CharField(max_length=20, choices=choices(EntryKind))
    title = models.TextField(blank=True)
    text = models.TextField(blank=True)
    author = models.TextField(blank=True)
    is_bot = models.BooleanField(default=False)
    created = models.DateTimeField(null=True)
    url = models.TextField(blank=True)
    private = models.BooleanField(default=False)

    class Meta:
        ordering = ["incident_id", "position"]
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["incident", "native_id"], name="one_entry_per_native_id")
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.native_id}"
