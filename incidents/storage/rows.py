"""Between a Document and its Incident and Entry rows."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from django.db.models import prefetch_related_objects

from incidents.documents import (
    Change,
    ChangeKind,
    Document,
    DocumentEntry,
    EntryKind,
    Status,
    TicketType,
    Tracker,
)
from incidents.models import Incident

ENTRY_FIELDS = tuple(field.name for field in fields(DocumentEntry))
_PLAIN_FIELDS = (
    *("key", "native_id", "title", "url", "resolution", "duplicate_of", "project", "reporter", "assignee"),
    *("created", "updated", "resolved", "restricted", "partial"),
)


def changes_as_json(changes: Iterable[Change]) -> list[dict[str, Any]]:
    return [vars(change).copy() for change in changes]


def incident_fields(document: Document) -> dict[str, Any]:
    dates = [
        document.created,
        document.updated,
        document.resolved,
        *(entry.created for entry in document.entries),
    ]
    return {name: getattr(document, name) for name in (*_PLAIN_FIELDS, "tracker", "type", "status")} | {
        "tags": list(document.tags),
        "fix_versions": list(document.fix_versions),
        "changes": changes_as_json(document.changes),
        "last_activity": max(filter(None, dates), default=None),
        "has_private_entries": any(entry.private for entry in document.entries),
    }


def load_documents(incidents: Iterable[Incident]) -> list[Document]:
    """The stored text, in the shape in which it came."""
    incidents = list(incidents)
    prefetch_related_objects(incidents, "source", "entries")
    return [_document(incident) for incident in incidents]


def _document(incident: Incident) -> Document:
    entries = ({name: getattr(entry, name) for name in ENTRY_FIELDS} for entry in incident.entries.all())
    return Document(
        **{name: getattr(incident, name) for name in _PLAIN_FIELDS},
        origin=incident.source.origin,
        tracker=Tracker(incident.tracker),
        type=TicketType(incident.type),
        status=Status(incident.status),
        tags=tuple(incident.tags),
        fix_versions=tuple(incident.fix_versions),
        changes=tuple(Change(**change | {"kind": ChangeKind(change["kind"])}) for change in incident.changes),
        entries=tuple(DocumentEntry(**entry | {"kind": EntryKind(entry["kind"])}) for entry in entries),
    )
