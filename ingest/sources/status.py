"""What a source is doing, in the terms that the page, the API and the command show."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from functools import cached_property
from urllib.parse import urlencode

from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.utils import timezone

from incidents.models import Incident, Source
from ingest.kinds import FOLDER, LABELS, TRACKERS
from ingest.models import Connection, ListedTicket
from ingest.sync import git
from ingest.sync.changes import windows_of
from ingest.sync.folders import folder_path

SHOWN_PROBLEMS = 5
BETWEEN_STEPS = timedelta(minutes=2)


class State(StrEnum):
    IMPORTED = "imported"
    SYNCING = "syncing"
    CURRENT = "current"
    WAITING = "waiting"
    FAILING = "failing"
    PAUSED = "paused"
    REMOVING = "removing"


STATE_LABELS = {State.CURRENT: "Up to date", State.WAITING: "Rate limited", State.FAILING: "Sync failed"}
TONES = {State.CURRENT: "good", State.SYNCING: "info", State.WAITING: "warning", State.FAILING: "bad"}


def _duration(seconds: float) -> str:
    hours, minutes = divmod(max(1, round(seconds / 60)), 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


@dataclass(frozen=True, slots=True)
class Progress:
    read: int
    total: int
    is_counting: bool  # the total and the time left are still growing
    seconds_left: int | None

    def __str__(self) -> str:
        at_least = "at least " if self.is_counting else ""
        if self.total <= self.read:
            return f"{self.read:,} read" if self.read else "Looking for changes"
        text = f"{self.read:,} of {at_least}{self.total:,} read"
        if self.seconds_left is None:
            return text
        return f"{text}, {at_least or 'about '}{_duration(self.seconds_left)} left"


def sources_with_counts() -> QuerySet[Source]:
    counts = Incident.objects.filter(source=OuterRef("pk")).values("source").annotate(count=Count("pk"))
    sources: QuerySet[Source] = Source.objects.in_use().select_related("connection").order_by("name", "pk")
    return sources.annotate(incident_count=Subquery(counts.values("count")))


class SourceStatus:
    """Of a source from `sources_with_counts`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.connection: Connection | None = getattr(source, "connection", None)
        self.incident_count: int = getattr(source, "incident_count", None) or 0

    @property
    def kind_label(self) -> str:
        return LABELS[self.connection.kind] if self.connection else "Import"

    @property
    def address(self) -> str:
        """Empty for imports that do not say where they are from."""
        origin = self.source.origin
        if origin.startswith("file:"):
            return str(folder_path(origin))
        return origin.removeprefix(git.PREFIX) if "://" in origin or origin.startswith(git.PREFIX) else ""

    @property
    def noun(self) -> str:
        """For one of its incidents."""
        if self.connection and self.connection.kind in TRACKERS:
            return TRACKERS[self.connection.kind].noun
        return "document" if self.source.origin.startswith(("file:", git.PREFIX)) else "ticket"

    @property
    def scope(self) -> str:
        if not (connection := self.connection):
            return ""
        return ", ".join(
            filter(None, [*connection.projects, *connection.labels, connection.branch, *connection.paths])
        )

    @cached_property
    def state(self) -> State:
        connection, now = self.connection, timezone.now()
        if connection is None:
            return State.IMPORTED
        if connection.removing:
            return State.REMOVING
        if connection.paused:
            return State.PAUSED
        if connection.not_before and connection.not_before > now:
            return State.WAITING
        if connection.due and connection.due <= now:
            return State.SYNCING
        return State.FAILING if self.source.sync_error else State.CURRENT

    @property
    def state_label(self) -> str:
        connection, now = self.connection, timezone.now()
        if connection and connection.due and self.state is State.SYNCING:
            is_running = connection.leased_until is not None and connection.leased_until > now
            is_between_steps = connection.run_started is not None and now - connection.due < BETWEEN_STEPS
            if not (is_running or is_between_steps):
                return "Waiting for a worker"
        return STATE_LABELS.get(self.state, self.state.capitalize())

    @property
    def tone(self) -> str:
        return TONES.get(self.state, "")

    @property
    def connect_query(self) -> str:
        """For the page that connects an imported source, if it can be connected."""
        kinds = (kind.name for kind in TRACKERS.values() if kind.tracker == self.source.tracker)
        kind = FOLDER if self.source.origin.startswith("file:") else next(kinds, "")
        can_connect = kind and self.address and not self.source.is_example
        return urlencode({"url": self.source.origin, "kind": kind}) if can_connect else ""

    @property
    def next_sync_in(self) -> str:
        return _duration((self.next_sync - timezone.now()).total_seconds()) if self.next_sync else ""

    @cached_property
    def next_sync(self) -> datetime | None:
        if self.connection is None or self.state in {State.SYNCING, State.PAUSED, State.REMOVING}:
            return None
        return self.connection.not_before if self.state is State.WAITING else self.connection.due

    @cached_property
    def progress(self) -> Progress | None:
        connection = self.connection
        if connection is None or connection.run_started is None or self.state is State.REMOVING:
            return None
        read, started = connection.run_read, connection.survey_started
        left = connection.tickets.filter(due__isnull=False, problem="").count()
        if not (left or self.state is State.SYNCING):
            return None
        elapsed = max(timezone.now() - connection.run_started, timedelta()).total_seconds()
        listing = started is not None and connection.survey_window < len(windows_of(connection, started))
        is_counting = listing or bool(connection.follow_cursor)
        return Progress(
            read, read + left, is_counting, round(elapsed * left / read) if read and left else None
        )

    @property
    def unreadable(self) -> QuerySet[ListedTicket]:
        return ListedTicket.objects.filter(connection_id=self.source.pk, due__isnull=False).exclude(
            problem=""
        )

    @cached_property
    def problems(self) -> list[str]:
        """The first few tickets or files that cannot be read, and why."""
        if self.connection is None:
            return []
        prefix = f"{self.noun.capitalize()} id " if self.connection.kind in TRACKERS else ""
        return [f"{prefix}{row.native_id}: {row.problem}" for row in self.unreadable[:SHOWN_PROBLEMS]]
