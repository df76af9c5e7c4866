"""All that a sync needs from a tracker."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Protocol

from incidents.documents import Document, Tracker
from ingest.remote.http import Http


@dataclass(frozen=True, slots=True, kw_only=True)
class Site:
    """Where a tracker is, who reads it, and which of its tickets are wanted."""

    origin: str
    username: str = ""
    token: str = field(default="", repr=False)
    projects: tuple[str, ...] = ()
    query: str = ""
    labels: tuple[str, ...] = ()
    postmortems: bool = False  # all its pages are


@dataclass(frozen=True, slots=True)
class Location:
    """What a pasted URL says to one kind of source."""

    origin: str
    settings: Mapping[str, object] = field(default_factory=dict)
    certain: bool = True  # that it is of this kind


@dataclass(frozen=True, slots=True)
class Account:
    name: str  # empty when reading anonymously
    server_time: datetime


@dataclass(frozen=True, slots=True)
class Window:
    """A stretch of times of last change. None leaves that end open."""

    start: datetime | None
    end: datetime | None


@dataclass(frozen=True, slots=True)
class Listing:
    updated: Mapping[str, datetime | None]  # by native id
    cursor: str  # empty after the last page


@dataclass(frozen=True, slots=True)
class Gone:
    """Deleted, or hidden from an account that is known to be signed in."""

    native_id: str


class TrackerClient(Protocol):
    def sign_in(self) -> Account:
        """Comes before the other calls, and proves that the credentials are honoured and the scope exists."""

    def list_changed(self, window: Window, cursor: str) -> Listing:
        """One page of the wanted tickets, starting with an empty cursor.

        A walk may repeat tickets or exceed the window, but it misses none that stays in the window.
        """

    def read(self, native_ids: Sequence[str], downloaded: Mapping[str, str]) -> Iterator[Document | Gone]:
        """One item for each id. `downloaded` has the text of known attachments, by entry id."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TrackerKind:
    """A tracker's client, its habits, and its words on the form that connects it."""

    name: str
    label: str
    tracker: Tracker
    client: Callable[[Http, Site], TrackerClient]
    overlap: timedelta  # how late a change can show in a search
    requests_per_minute: int
    first_rate_limit_wait: timedelta  # after a 429 that names no time
    token_help: str
    # Each of these two settings is offered if it has its words.
    projects_label: str = ""
    projects_help: str = ""
    labels_help: str = ""
    noun: str = "ticket"
    locate: Callable[[str], Location | None] | None = None  # Without it, `ingest.origins` knows its URLs.
    # Edits this close together can show the same time, so a ticket that was read sooner is read again.
    settling: timedelta = timedelta(seconds=1)
    reread_interval: timedelta = timedelta(weeks=1)  # of old tickets, for changes that move no timestamp
    lists_by_age: bool = True  # whether a search heeds a window's end
    needs_token: bool = False
    extra_fields: tuple[str, ...] = ()  # of `username`, `query` and `postmortems`
