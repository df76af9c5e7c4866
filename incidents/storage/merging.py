"""Adding a partial copy (mail, CSV, a saved page) to what is stored, without losing any of it."""

from dataclasses import replace
from typing import Any

from incidents.documents import Document, DocumentEntry, EntryKind, Status

_FACTS = (
    *(
        "native_id",
        "title",
        "url",
        "resolution",
        "duplicate_of",
        "project",
        "tags",
        "fix_versions",
        "changes",
    ),
    *("reporter", "assignee", "created", "updated", "resolved"),
)


def merge(stored: Document, copy: Document) -> Document:
    newer = _is_newer(copy, stored)
    first, second = (copy, stored) if newer else (stored, copy)
    facts: dict[str, Any] = {name: getattr(first, name) or getattr(second, name) for name in _FACTS}
    if copy.title == copy.key:  # A mail saved without its subject has no better title.
        facts["title"] = stored.title
    facts["created"] = stored.created or copy.created
    # Mail says nothing of the status, which then reads as open; a dated row that says "open" means it.
    if newer and (copy.status != Status.OPEN or (copy.created and copy.native_id)):
        facts |= {"status": copy.status, "resolution": copy.resolution}
    return replace(stored, **facts, entries=_merge_entries(stored, copy, newer))


def _is_newer(copy: Document, stored: Document) -> bool:
    if copy.updated and stored.updated and copy.updated != stored.updated:
        return copy.updated > stored.updated
    return stored.partial


def _merge_entries(stored: Document, copy: Document, newer: bool) -> tuple[DocumentEntry, ...]:
    entries = {entry.native_id: entry for entry in stored.entries}
    known_texts = {_bare(entry.text) for entry in stored.entries}
    for entry in copy.entries:
        if _bare(entry.text) not in known_texts and (newer or entry.native_id not in entries):
            entries[entry.native_id] = entry
    merged = list(entries.values())
    if merged == list(stored.entries):
        return stored.entries
    dated = all(entry.created for entry in merged if entry.kind != EntryKind.DESCRIPTION)
    merged.sort(
        key=lambda e: (e.kind != EntryKind.DESCRIPTION, e.created.timestamp() if dated and e.created else 0)
    )
    return tuple(merged)


def _bare(text: str) -> str:
    """CSV has no comment ids, mail wraps lines anew, and a copied page loses the marks around code."""
    return "".join(text.replace("`", "").split())
