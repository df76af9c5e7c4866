"""The one shape that every tracker, export and runbook is turned into before it is stored."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum


def cited(key: str) -> str:
    """A key as it is written for people. A bare number would read as part of the words around it."""
    return f"#{key}" if key.isdecimal() else key


class Tracker(StrEnum):
    PHABRICATOR = "phabricator"
    JIRA = "jira"
    BUGZILLA = "bugzilla"
    GITHUB = "github"  # also Gitea and Forgejo
    GITLAB = "gitlab"
    CONFLUENCE = "confluence"
    OTHER = "other"


class TicketType(StrEnum):
    INCIDENT = "incident"  # also any type that the tracker does not name
    FEATURE = "feature"  # searchable, but never the ground of a verdict
    RUNBOOK = "runbook"
    POSTMORTEM = "postmortem"  # a document, but about something that happened: it counts like a ticket


class Status(StrEnum):
    OPEN = "open"
    FIXED = "fixed"
    DUPLICATE = "duplicate"
    WONTFIX = "wontfix"  # closed in any other way: declined, invalid, cannot reproduce


class EntryKind(StrEnum):
    DESCRIPTION = "description"
    COMMENT = "comment"
    ATTACHMENT = "attachment"
    SECTION = "section"


class ChangeKind(StrEnum):
    COMMIT = "commit"
    PATCH = "patch"
    VERSION = "version"


# No slots here or in an Analysis: they are slow to pickle, and all of it travels between processes.
@dataclass(frozen=True, kw_only=True)
class Change:
    """A commit, patch or release that carries a fix."""

    kind: ChangeKind
    name: str
    title: str = ""
    url: str = ""
    merged: bool = True


@dataclass(frozen=True, kw_only=True)
class DocumentEntry:
    """A description, comment, text attachment or section.

    `text` is *entry text*, the one form that every markup is converted to: plain lines with
    fenced code blocks, `> ` quoted replies, `# ` headings, `- ` lists, pipe tables, `inline code`
    and bare URLs. It has no emphasis and no escapes, so any stretch of it reads as it was written.
    """

    native_id: str
    kind: EntryKind
    text: str
    title: str = ""  # a section's heading, a field's name or an attachment's file name
    author: str = ""
    is_bot: bool = False
    created: datetime | None = None
    url: str = ""
    private: bool = False


@dataclass(frozen=True, kw_only=True)
class Document:
    """One ticket or runbook, with its entries oldest first."""

    key: str  # what people call it: T42, OPS-7, 10089, or a file's name without its extension
    title: str
    origin: str = ""  # base URL of the tracker or URI of the folder; empty if the copy does not say
    native_id: str = ""  # the origin's unchanging id; empty if the copy does not say
    tracker: Tracker = Tracker.OTHER
    type: TicketType = TicketType.INCIDENT
    status: Status = Status.OPEN
    resolution: str = ""  # in the tracker's own words
    duplicate_of: str = ""  # a key of the same origin
    url: str = ""
    project: str = ""
    tags: tuple[str, ...] = ()
    fix_versions: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()
    reporter: str = ""
    assignee: str = ""
    created: datetime | None = None
    updated: datetime | None = None
    resolved: datetime | None = None
    restricted: bool = False
    partial: bool = False  # mail and CSV may lack entries and fields, so they never remove any
    entries: tuple[DocumentEntry, ...] = ()

    @property
    def cited_key(self) -> str:
        return cited(self.key)
