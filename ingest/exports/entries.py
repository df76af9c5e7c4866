"""Ids for entries that their copy does not number."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from hashlib import blake2b

from incidents.documents import DocumentEntry, EntryKind
from ingest.bots import is_bot


def description(text: str, author: str = "", created: datetime | None = None, url: str = "") -> DocumentEntry:
    return DocumentEntry(
        native_id="description",
        kind=EntryKind.DESCRIPTION,
        text=text,
        author=author,
        created=created,
        url=url,
    )


def comment(
    text: str, author: str = "", created: datetime | None = None, url: str = "", native_id: str = ""
) -> DocumentEntry:
    """Without an id it is known by author and minute, which an edit keeps, or else by its words."""
    mark = f"{author}\n{created:%Y-%m-%d %H:%M}" if created else " ".join(text.split())
    return DocumentEntry(
        native_id=native_id or blake2b(mark.encode(), digest_size=8).hexdigest(),
        kind=EntryKind.COMMENT,
        text=text,
        author=author,
        is_bot=is_bot(author, text),
        created=created,
        url=url,
    )


def mailed_comment(
    text: str, author: str, sent: datetime | None, url: str, native_id: str = ""
) -> DocumentEntry:
    """Known by its words. A mail shows one comment, so `distinct` cannot tell two of one minute apart."""
    return replace(comment(text, author, url=url, native_id=native_id), created=sent)


def distinct(entries: Iterable[DocumentEntry]) -> tuple[DocumentEntry, ...]:
    """Drop empty entries, and number those that share an id."""
    seen: Counter[str] = Counter()
    kept = []
    for entry in entries:
        if entry.text or entry.kind is EntryKind.SECTION:
            repeats = seen[entry.native_id]
            seen[entry.native_id] += 1
            kept.append(replace(entry, native_id=f"{entry.native_id}~{repeats}") if repeats else entry)
    return tuple(kept)
